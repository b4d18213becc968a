// The strongest thin edge in each cell: Sobel's gradient, non-maximum suppression and Devernay's
// sub-pixel step, for four pixels at once. Writes (gradient, offset from the cell's centre), or zeros.

const SOBEL_GAIN = 8.0;

// For the 4 pixels from one left of `cell`: differences along x (upper row, lower row), then sums.
fn filter_rows(cell: vec2i) -> mat4x4f {
    let left = cells_at(cell - vec2i(1, 0));
    let middle = cells_at(cell);
    let right = cells_at(cell + vec2i(1, 0));
    let before = mat2x4f(vec4f(left.xy, middle.xy), vec4f(left.zw, middle.zw));
    let centre = mat2x4f(vec4f(left.y, middle.xy, right.x), vec4f(left.w, middle.zw, right.z));
    let after = mat2x4f(vec4f(middle.xy, right.xy), vec4f(middle.zw, right.zw));
    let difference = after - before;
    let sum = before + 2.0 * centre + after;
    return mat4x4f(difference[0], difference[1], sum[0], sum[1]);
}

fn magnitudes(x: vec4f, y: vec4f) -> vec4f {
    return sqrt(x * x + y * y);
}

fn shade(at: vec2f) -> vec4f {
    let cell = vec2i(at);
    let top = filter_rows(cell - vec2i(0, 1));
    let middle = filter_rows(cell);
    let bottom = filter_rows(cell + vec2i(0, 1));

    // Gradients of the 4x4 pixels around the cell, a row to a column of the matrix.
    let x = mat4x4f(
        top[0] + 2.0 * top[1] + middle[0],
        top[1] + 2.0 * middle[0] + middle[1],
        middle[0] + 2.0 * middle[1] + bottom[0],
        middle[1] + 2.0 * bottom[0] + bottom[1],
    );
    let y = mat4x4f(middle[2] - top[2], middle[3] - top[3], bottom[2] - middle[2], bottom[3] - middle[3]);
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
    let ridge = own * step(vec4f(0.0), min(rise, fall)) * step(vec4f(1e-4), rise + fall);
    let shift = 0.5 * (rise - fall) / max(rise + fall, vec4f(1e-4));
    let offset_x = vec4f(-0.5, 0.5, -0.5, 0.5) + select(vec4f(0.0), shift, sideways);
    let offset_y = vec4f(-0.5, -0.5, 0.5, 0.5) + select(shift, vec4f(0.0), sideways);

    let strongest = max(max(ridge.x, ridge.y), max(ridge.z, ridge.w));
    let tied = step(vec4f(max(strongest, SOBEL_GAIN * params.min_gradient)), ridge);
    let chosen = tied / max(dot(tied, vec4f(1.0)), 1.0);
    return chosen * mat4x4f(own_x / SOBEL_GAIN, own_y / SOBEL_GAIN, offset_x, offset_y);
}
