// Sums up one cell of 8×8 pixels: the structure matrix of its 4×4 central gradients, and its greys.
// Each pixel is loaded once and one fragment is written for 64, which is what makes the search cheap.
//
// A gradient g is taken as a complex number. The mean of |g|² and of g² are the structure matrix's
// trace and (Cxx - Cyy, 2 Cxy); g⁴ / |g|² also folds perpendicular edges together, so its mean points
// along a 2D code's grid. The result, in 8-bit levels:
//   x: g² as two halves             y: g⁴ / |g|² as two halves
//   z: |g|² and the greys' standard deviation as halves
//   w: the least, greatest and mean grey, and the chroma, as bytes

// Farid and Simoncelli's 5-tap pair, from the centre outwards.
const PREFILTER = vec3f(0.426375, 0.249153, 0.037659);
const DERIVATIVE = vec2f(0.276691, 0.109604);

fn prefilter(a: vec4f, b: vec4f, c: vec4f, d: vec4f, e: vec4f) -> vec4f {
    return PREFILTER.x * c + PREFILTER.y * (b + d) + PREFILTER.z * (a + e);
}

fn derivative(a: vec4f, b: vec4f, d: vec4f, e: vec4f) -> vec4f {
    return DERIVATIVE.x * (d - b) + DERIVATIVE.y * (e - a);
}

fn four_grays(p: vec2i) -> vec4f {
    let first = vec2f(luma(source_at(p)), luma(source_at(p + vec2i(1, 0))));
    return vec4f(first, luma(source_at(p + vec2i(2, 0))), luma(source_at(p + vec2i(3, 0))));
}

fn mean_of(v: vec4f) -> f32 {
    return dot(v, vec4f(0.25));
}

// A row's four prefiltered greys, its four derivatives, and (-least, greatest, mean, mean square).
fn filter_row(corner: vec2i, y: i32) -> mat3x4f {
    let a = four_grays(corner + vec2i(0, y));
    let e = four_grays(corner + vec2i(4, y));
    let b = vec4f(a.yzw, e.x);
    let d = vec4f(a.w, e.xyz);
    let pairs = max(vec4f(-min(a.xy, a.zw), max(a.xy, a.zw)), vec4f(-min(e.xy, e.zw), max(e.xy, e.zw)));
    let grays = vec4f(max(pairs.xz, pairs.yw), mean_of(a + e) / 2.0, mean_of(a * a + e * e) / 2.0);
    return mat3x4f(prefilter(a, b, vec4f(a.zw, e.xy), d, e), derivative(a, b, d, e), grays);
}

// The means of g² and g⁴ / |g|² over one row of gradients, then that of |g|².
fn moments(a: mat3x4f, b: mat3x4f, c: mat3x4f, d: mat3x4f, e: mat3x4f) -> mat2x4f {
    let gx = prefilter(a[1], b[1], c[1], d[1], e[1]);
    let gy = derivative(a[0], b[0], d[0], e[0]);
    let energy = gx * gx + gy * gy;
    let real = gx * gx - gy * gy;
    let imaginary = 2.0 * gx * gy;
    let cosine = real / (energy + 1e-9);
    let fourth = vec2f(mean_of(2.0 * real * cosine - energy), mean_of(2.0 * imaginary * cosine));
    return mat2x4f(vec4f(mean_of(real), mean_of(imaginary), fourth), vec4f(mean_of(energy)));
}

fn combine(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(max(a.xy, b.xy), (a.zw + b.zw) / 2.0);
}

fn chroma(corner: vec2i) -> f32 {
    let color = (source_at(corner + vec2i(1, 2)).rgb + source_at(corner + vec2i(6, 5)).rgb) / 2.0;
    return max(color.r, max(color.g, color.b)) - min(color.r, min(color.g, color.b));
}

fn shade(at: vec2f) -> vec4u {
    let corner = 8 * vec2i(at);
    let r0 = filter_row(corner, 0);
    let r1 = filter_row(corner, 1);
    let r2 = filter_row(corner, 2);
    let r3 = filter_row(corner, 3);
    let r4 = filter_row(corner, 4);
    let r5 = filter_row(corner, 5);
    let r6 = filter_row(corner, 6);
    let r7 = filter_row(corner, 7);

    let upper = moments(r0, r1, r2, r3, r4) + moments(r1, r2, r3, r4, r5);
    let lower = moments(r2, r3, r4, r5, r6) + moments(r3, r4, r5, r6, r7);
    let gradients = (upper + lower) * (255.0 * 255.0 / 4.0);
    let top = combine(combine(r0[2], r1[2]), combine(r2[2], r3[2]));
    let grays = combine(top, combine(combine(r4[2], r5[2]), combine(r6[2], r7[2])));
    let deviation = 255.0 * sqrt(max(grays.w - grays.z * grays.z, 0.0));
    let bytes = vec4u(255.0 * vec4f(-grays.x, grays.yz, chroma(corner)) + 0.5) << vec4u(0u, 8u, 16u, 24u);
    return vec4u(
        pack2x16float(gradients[0].xy),
        pack2x16float(gradients[0].zw),
        pack2x16float(vec2f(gradients[1].x, deviation)),
        bytes.x | bytes.y | bytes.z | bytes.w,
    );
}
