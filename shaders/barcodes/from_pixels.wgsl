// Greys for structure.wgsl from a picture, whose colours `color_at` gives at the scale in hand.

fn four_grays(p: vec2i) -> vec4f {
    let first = vec2f(luma(color_at(p)), luma(color_at(p + vec2i(1, 0))));
    return vec4f(first, luma(color_at(p + vec2i(2, 0))), luma(color_at(p + vec2i(3, 0))));
}

fn gray_block(p: vec2i) -> mat4x4f {
    return mat4x4f(four_grays(p), four_grays(p + vec2i(0, 1)), four_grays(p + vec2i(0, 2)), four_grays(p + vec2i(0, 3)));
}

fn chroma_at(p: vec2i) -> f32 {
    let color = (color_at(p - 2).rgb + color_at(p + 1).rgb) / 2.0;
    return max(color.r, max(color.g, color.b)) - min(color.r, min(color.g, color.b));
}
