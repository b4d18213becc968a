// The strongest thin edge in each cell: Sobel's gradient under a 3x3 binomial window, non-maximum
// suppression and Devernay's sub-pixel step, for four pixels at once.
// `quads` start one pixel up and left of the cells.

// What the filters give for a slope of 1.
const GAIN = 128.0;
// How far a ridge stands above both neighbours together. Rounding puts lower ripples on smooth shading.
const MIN_CREST = 0.4 / 255.0;

fn smoothed(a: vec4f, b: vec4f, c: vec4f, d: vec4f, e: vec4f) -> vec4f {
    return a + e + 4.0 * (b + d) + 6.0 * c;
}

fn differenced(a: vec4f, b: vec4f, d: vec4f, e: vec4f) -> vec4f {
    return e - a + 2.0 * (d - b);
}

// Of a row of 8 pixels, the middle 4: differenced along the row, and smoothed along it.
fn filter_row(left: vec4f, right: vec4f) -> mat2x4f {
    let before = vec4f(left.yzw, right.x);
    let after = vec4f(left.w, right.xyz);
    let centre = vec4f(left.zw, right.xy);
    return mat2x4f(differenced(left, before, after, right), smoothed(left, before, centre, after, right));
}

// Both rows of four quads: (upper differenced, lower differenced, upper smoothed, lower smoothed).
fn filter_rows(first: vec2i) -> mat4x4f {
    let a = quads_at(first);
    let b = quads_at(first + vec2i(1, 0));
    let c = quads_at(first + vec2i(2, 0));
    let d = quads_at(first + vec2i(3, 0));
    let upper = filter_row(vec4f(a.xy, b.xy), vec4f(c.xy, d.xy));
    let lower = filter_row(vec4f(a.zw, b.zw), vec4f(c.zw, d.zw));
    return mat4x4f(upper[0], lower[0], upper[1], lower[1]);
}

fn magnitudes(x: vec4f, y: vec4f) -> vec4f {
    return sqrt(x * x + y * y);
}

fn shade(at: vec2f) -> vec4f {
    let a = filter_rows(vec2i(at) + vec2i(-1, -1));
    let b = filter_rows(vec2i(at) + vec2i(-1, 0));
    let c = filter_rows(vec2i(at) + vec2i(-1, 1));
    let d = filter_rows(vec2i(at) + vec2i(-1, 2));

    // Gradients of the 4x4 pixels around the cell, a row to a column of the matrix.
    let x = mat4x4f(
        smoothed(a[0], a[1], b[0], b[1], c[0]),
        smoothed(a[1], b[0], b[1], c[0], c[1]),
        smoothed(b[0], b[1], c[0], c[1], d[0]),
        smoothed(b[1], c[0], c[1], d[0], d[1]),
    );
    let y = mat4x4f(
        differenced(a[2], a[3], b[3], c[2]),
        differenced(a[3], b[2], c[2], c[3]),
        differenced(b[2], b[3], c[3], d[2]),
        differenced(b[3], c[2], d[2], d[3]),
    );
    let above = magnitudes(x[0], y[0]);
    let upper = magnitudes(x[1], y[1]);
    let lower = magnitudes(x[2], y[2]);
    let below = magnitudes(x[3], y[3]);

    // From here on each vector holds the cell's own four pixels.
    let own_x = vec4f(x[1].yz, x[2].yz);
    let own_y = vec4f(y[1].yz, y[2].yz);
    let own = vec4f(upper.yz, lower.yz);
    let sideways = abs(own_x) > abs(own_y);
    let rise = own - select(vec4f(above.yz, upper.yz), vec4f(upper.xy, lower.xy), sideways);
    let fall = own - select(vec4f(lower.yz, below.yz), vec4f(upper.zw, lower.zw), sideways);
    let ridge = own * step(vec4f(0.0), min(rise, fall)) * step(vec4f(GAIN * MIN_CREST), rise + fall);
    let shift = 0.5 * (rise - fall) / max(rise + fall, vec4f(1e-4));
    let offset_x = vec4f(-0.5, 0.5, -0.5, 0.5) + select(vec4f(0.0), shift, sideways);
    let offset_y = vec4f(-0.5, -0.5, 0.5, 0.5) + select(shift, vec4f(0.0), sideways);

    let strongest = max(max(ridge.x, ridge.y), max(ridge.z, ridge.w));
    let tied = step(vec4f(max(strongest, GAIN * params.min_gradient)), ridge);
    let chosen = tied / max(dot(tied, vec4f(1.0)), 1.0);
    let edge = chosen * mat4x4f(own_x, own_y, offset_x, offset_y);
    return pack_edge(edge.xy / GAIN, edge.zw);
}
