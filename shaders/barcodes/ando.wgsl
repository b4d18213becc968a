// Ando's edge and corner measures under a Gaussian window of 3×3 cells (see cell.wgsl), each
// weighted by how densely the window is printed. The result:
//   r: likeness to bars     g: likeness to a grid of modules
//   b: the bars' normal in half turns where r > g, else the grid's direction in quarter turns
//   a: a weight for the score of a region, which does not move its outline

const TAU = 6.2831853;
// A Gaussian of 1.3 cells: the centre's weight, then a neighbour's.
const WINDOW = vec2f(0.4, 0.3);
// Added to a window's range of greys, so that a flat window is not dense.
const RANGE_FLOOR = 4.0 / 255.0;
// Shading stays near the first density; bars that are blurred over a module reach the second.
const BAR_DENSITY = vec2f(0.035, 0.105);
// Print stays under the first edge measure; bars three cells high pass the second.
const BAR_EDGES = vec2f(0.15, 0.6);
// The density of random modules two to five pixels wide.
const GRID_DENSITY = 0.25;
// Ink takes at least this share of the paper's brightness; a grid of no depth keeps the second share
// of its likeness. This parts a dim code from the sensor noise around it.
const INK_DEPTH = 0.4;
const FAINT_GRID = 0.65;
// The range of greys that earns bars half their weight.
const HALF_CONTRAST = 20.0 / 255.0;
// What a fully saturated colour loses. The paper cuts at a chroma of 0.25, which loses coloured codes.
const CHROMA_PENALTY = 0.4;

// One cell's share of the window's sums, and in the last column the extremes of its greys.
fn share(p: vec2i, weight: f32) -> mat4x4f {
    let texel = cells_at(p);
    let directions = cell_directions(texel);
    let grays = cell_grays(texel);
    let spreads = cell_spreads(texel);
    let energy = spreads.x * spreads.x;
    return mat4x4f(
        weight * (energy + EPSILON) * directions,
        weight * vec4f(energy, spreads.y, grays.zw),
        weight * vec4f(directions.xy, spreads.x, 0.0),
        vec4f(-grays.x, grays.y, 0.0, 0.0),
    );
}

fn gather(a: mat4x4f, b: mat4x4f, c: mat4x4f) -> mat4x4f {
    return mat4x4f(a[0] + b[0] + c[0], a[1] + b[1] + c[1], a[2] + b[2] + c[2], max(a[3], max(b[3], c[3])));
}

fn window_row(p: vec2i, weight: f32) -> mat4x4f {
    let side = weight * WINDOW.y;
    return gather(share(p - vec2i(1, 0), side), share(p, weight * WINDOW.x), share(p + vec2i(1, 0), side));
}

fn ramp(ends: vec2f, value: f32) -> f32 {
    return saturate((value - ends.x) / (ends.y - ends.x));
}

fn shade(at: vec2f) -> vec4f {
    let p = vec2i(at);
    let above = window_row(p - vec2i(0, 1), WINDOW.y);
    let sums = gather(above, window_row(p, WINDOW.x), window_row(p + vec2i(0, 1), WINDOW.y));
    let second = sums[0].xy;
    let fourth = sums[0].zw;
    let energy = sums[1].x;
    let range = sums[3].x + sums[3].y + RANGE_FLOOR;

    let scale = 1.0 / (energy * energy + EPSILON * EPSILON);
    let edges = dot(second, second) * scale;
    let corners = max(energy * energy * scale - edges, 0.0);

    // Both of these are ratios to the window's own contrast, so dim codes score like bright ones.
    // Noise, lone edges and thin print are less dense than a code, and print has less ink than paper.
    let density = sqrt(sums[1].y * sums[2].z) / range;
    let balance = saturate(1.0 - abs(2.0 * sums[1].z + sums[3].x - sums[3].y) / range);
    // One strong edge makes the whole matrix edge-like; bars make every cell agree. So the edge
    // measure is only a gate, which the ends of low bars can pass.
    let agreement = length(sums[2].xy);
    let bars = agreement * sqrt(agreement) * ramp(BAR_EDGES, edges) * ramp(BAR_DENSITY, density);
    let depth = mix(FAINT_GRID, 1.0, saturate(range / (INK_DEPTH * (sums[3].y + RANGE_FLOOR))));
    let grid = sqrt(corners * balance) * depth * density / GRID_DENSITY;

    let is_bars = bars > grid;
    let direction = select(fourth, second, is_bars);
    let likeness = select(corners * balance, range / (range + HALF_CONTRAST), is_bars);
    let weight = likeness * (1.0 - CHROMA_PENALTY * sums[1].w);
    return vec4f(bars, grid, fract(atan2(direction.y, direction.x + 1e-12) / TAU), weight);
}
