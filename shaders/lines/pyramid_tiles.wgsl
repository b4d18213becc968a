// The base of a histogram pyramid: (count, mask) of the marked texels in each tile of 8x4.
fn shade(at: vec2f) -> vec4u {
    let corner = vec2i(at) * vec2i(8, 4);
    var count = 0u;
    var mask = 0u;
    for (var bit = 0; bit < 32; bit++) {
        let texel = corner + vec2i(bit & 7, bit >> 3);
        let marked = u32((dot(source_at(texel), params.weights) >= params.threshold) & all(texel < vec2i(source_size())));
        count += marked;
        mask |= marked << u32(bit);
    }
    return vec4u(count, mask, 0u, 0u);
}
