// Sums up a cell of 8×8 greys from its 6×6 inner gradients. One fragment is written for 64 pixels, after
// eight loads, which is what makes the search cheap. The channels:
//   0, 1: the structure matrix's (Cxx - Cyy, 2 Cxy) over its trace: the second harmonic of the gradients'
//         direction, which points across bars
//   2, 3: the fourth harmonic, which folds perpendicular edges together and so points along a grid. Its
//         cosine and sine are taken as straight between multiples of 22.5°, which needs no division.
//   4, 5, 6: the logarithms of the trace, and of the greys' variance and mean
//   7: where the mean lies between the least and the greatest grey. Print has less ink than paper.

// Farid and Simoncelli's three-tap pair.
const DERIVATIVE = 0.425287;
const PREFILTER = vec2f(3.0, 7.0) / 13.0;
// The gradient, in grey levels a pixel, whose square is NOISE_ENERGY.
const NOISE_SIZE = 0.7;
// A cell whose greys span less than this has no gradients worth measuring.
const FLAT_RANGE = 6.0;

fn levels(word: u32) -> vec4f {
    return vec4f((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u));
}

fn prefilter(a: vec3f, b: vec3f, c: vec3f) -> vec3f {
    return PREFILTER.x * (a + c) + PREFILTER.y * b;
}

// The six inner greys of a row, in threes: prefiltered, then as derivatives.
fn filter_row(left: vec4f, right: vec4f) -> mat4x3f {
    let third = vec3f(left.zw, right.x);
    let fourth = vec3f(left.w, right.xy);
    return mat4x3f(
        prefilter(left.xyz, left.yzw, third),
        prefilter(fourth, right.xyz, right.yzw),
        third - left.xyz,
        right.yzw - fourth,
    );
}

// The sums over three gradients: Cxx, Cyy and Cxy; then their larger and smaller components, which give the
// fourth harmonic's cosine, and `twist`, which is its sine times their length.
fn moments(gx: vec3f, gy: vec3f) -> mat2x3f {
    let large = max(abs(gx), abs(gy));
    let small = min(abs(gx), abs(gy));
    let twist = sign(gx * gy * (abs(gx) - abs(gy))) * min(3.0 * small, 2.0 * (large - small));
    return mat2x3f(vec3f(dot(gx, gx), dot(gy, gy), dot(gx, gy)), vec3f(1.0) * mat3x3f(large, small, twist));
}

// A float's bits, read as an integer, are its logarithm with straight lines between the powers of two.
fn rough_log2(values: vec3f) -> vec3f {
    return vec3f(bitcast<vec3i>(values)) * (1.0 / 8388608.0) - 127.0;
}

fn shade(at: vec2f) -> vec4u {
    let cell = vec2i(at) - params.border;
    if any(cell < vec2i(0)) || any(cell >= vec2i(target_size()) - 2 * params.border) {
        return vec4u(0u);
    }
    var least = vec4f(255.0);
    var greatest = vec4f(0.0);
    var greys = vec2f(0.0);
    var sums = mat2x3f();
    var above = mat4x3f();
    var own = mat4x3f();
    for (var y = 0; y < 8; y++) {
        let texel = grays_at(vec2i(cell.x >> 1u, 8 * cell.y + y));
        let words = select(texel.xy, texel.zw, (cell.x & 1) == 1);
        let left = levels(words.x);
        let right = levels(words.y);
        least = min(least, min(left, right));
        greatest = max(greatest, max(left, right));
        greys += vec2f(dot(left + right, vec4f(1.0)), dot(left, left) + dot(right, right));
        let below = filter_row(left, right);
        if y >= 2 {
            sums += moments(prefilter(above[2], own[2], below[2]), below[0] - above[0]);
            sums += moments(prefilter(above[3], own[3], below[3]), below[1] - above[1]);
        }
        above = own;
        own = below;
    }
    let darkest = min(min(least.x, least.y), min(least.z, least.w));
    let range = max(max(greatest.x, greatest.y), max(greatest.z, greatest.w)) - darkest;
    sums *= step(FLAT_RANGE, range) * DERIVATIVE / 36.0;
    let matrix = sums[0] * DERIVATIVE;
    let energy = matrix.x + matrix.y + NOISE_ENERGY;
    let size = sums[1].x + 0.414 * sums[1].y + NOISE_SIZE;
    let second = vec2f(matrix.x - matrix.y, 2.0 * matrix.z) / energy;
    let fourth = vec2f(sums[1].x - 2.414 * sums[1].y, sums[1].z) / size;
    let mean = greys.x / 64.0;
    let logarithms = rough_log2(vec3f(energy, greys.y / 64.0 - mean * mean + 1.0, mean + 8.0));
    let skew = (2.0 * (mean - darkest) - range) / (range + 4.0);
    return pack(vec4f(second, fourth), vec4f(logarithms * vec3f(0.25, 0.25, 0.5) - vec3f(1.0, 1.5, 3.5), skew));
}
