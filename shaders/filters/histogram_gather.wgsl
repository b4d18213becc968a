// Texel (x, y) counts levels 8x to 8x + 7 in row y of `pack_grays.wgsl`, two levels to a channel.

fn vote(level: u32, pairs: vec4u) -> vec4u {
    return vec4u(vec4u(level >> 1u) == pairs) * (1u + 65535u * (level & 1u));
}

fn shade(at: vec2f) -> vec4u {
    let pairs = 4u * u32(at.x) + vec4u(0u, 1u, 2u, 3u);
    var counts = vec4u(0u);
    for (var x = 0; 4 * x < params.width; x++) {
        let is_padding = 4 * x + vec4i(0, 1, 2, 3) >= vec4i(params.width);
        let four = vec4u(levels(packed_at(vec2i(x, i32(at.y)))) + 256.0 * vec4f(is_padding));
        counts += vote(four.x, pairs) + vote(four.y, pairs) + vote(four.z, pairs) + vote(four.w, pairs);
    }
    return counts;
}
