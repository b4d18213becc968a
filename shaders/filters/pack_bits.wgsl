// A texel holds 32 by 4 pixels: one row to a channel, the leftmost pixel in the lowest bit.
fn shade(at: vec2f) -> vec4u {
    let first = vec2i(at) * vec2i(32, 4);
    let size = vec2i(source_size());
    var rows = vec4u(0u);
    for (var bit = 0; bit < min(32, size.x - first.x); bit++) {
        let p = first + vec2i(bit, 0);
        let column = vec4f(
            source_at(p).r,
            source_at(p + vec2i(0, 1)).r,
            source_at(p + vec2i(0, 2)).r,
            source_at(p + vec2i(0, 3)).r,
        );
        rows |= vec4u(column > vec4f(params.above)) << vec4u(u32(bit));
    }
    return rows * vec4u(first.y + vec4i(0, 1, 2, 3) < vec4i(size.y));
}
