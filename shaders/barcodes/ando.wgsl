// The structure matrix under a Gaussian window of 3×3 cells (see structure.wgsl). The channels:
//   0, 1: Ando's edge and corner measures
//   2, 3: how well the window's cells agree on the direction of bars, and of a grid
//   4 to 7: those directions, as the cells' mean harmonics

// A Gaussian of 1.3 cells: a neighbour's weight, then the centre's.
const WINDOW = vec2f(0.3, 0.4);

// A cell's structure matrix, and its harmonics.
fn terms(p: vec2i) -> mat2x4f {
    let texel = cells_at(p);
    let cell = unpack(texel);
    // The inverse of `rough_log2`.
    let energy = bitcast<f32>(i32((4.0 * cell[1].x + 131.0) * 8388608.0)) * f32(texel.x & 1u);
    return mat2x4f(vec4f(cell[0].xy, 1.0, 0.0) * energy, cell[0]);
}

fn row(p: vec2i) -> mat2x4f {
    return WINDOW.x * (terms(p - vec2i(1, 0)) + terms(p + vec2i(1, 0))) + WINDOW.y * terms(p);
}

fn shade(at: vec2f) -> vec4u {
    let p = vec2i(at);
    let sums = WINDOW.x * (row(p - vec2i(0, 1)) + row(p + vec2i(0, 1))) + WINDOW.y * row(p);
    let energy = max(sums[0].z, 1e-6);
    let signal = max(energy - NOISE_ENERGY, 0.0);
    let edges = dot(sums[0].xy, sums[0].xy);
    let measures = vec2f(edges, max(signal * signal - edges, 0.0)) / (energy * energy);
    return zero_in_border(cells_at(p), pack(vec4f(measures, powers(sums[1])), sums[1]));
}
