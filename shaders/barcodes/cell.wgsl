// A cell's eight channels in one texel, as 16-bit numbers with ten fractional bits, two to a word. The
// lowest bit says that the cell lies in a picture: around each scale is a border whose channels are zero.

// Ando's epsilon, in squared grey levels: gradients under 0.7 levels a pixel are rounding and JPEG noise.
const NOISE_ENERGY = 0.5;

fn pack(low: vec4f, high: vec4f) -> vec4u {
    let even = vec4i(round(clamp(1024.0 * vec4f(low.xz, high.xz), vec4f(-32767.0), vec4f(32767.0))));
    let odd = vec4i(round(clamp(1024.0 * vec4f(low.yw, high.yw), vec4f(-32767.0), vec4f(32767.0))));
    return vec4u((even & vec4i(65535)) | (odd << vec4u(16u))) | vec4u(1u, 0u, 0u, 0u);
}

// The first four channels, and the last four.
fn unpack(texel: vec4u) -> mat2x4f {
    let words = vec4i(texel & vec4u(0xfffffffeu, vec3u(0xffffffffu)));
    let even = vec4f((words << vec4u(16u)) >> vec4u(16u)) * (1.0 / 1024.0);
    let odd = vec4f(words >> vec4u(16u)) * (1.0 / 1024.0);
    return mat2x4f(vec4f(even.x, odd.x, even.y, odd.y), vec4f(even.z, odd.z, even.w, odd.w));
}

// `texel`, or zeros if `cell` lies in the border.
fn zero_in_border(cell: vec4u, texel: vec4u) -> vec4u {
    return texel * (cell.x & 1u);
}

// The squared lengths of two harmonics.
fn powers(harmonics: vec4f) -> vec2f {
    return vec2f(dot(harmonics.xy, harmonics.xy), dot(harmonics.zw, harmonics.zw));
}
