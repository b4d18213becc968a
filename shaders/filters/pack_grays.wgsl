fn gray_at(x: i32, y: i32) -> f32 {
    return dot(source_at(vec2i(x, y)), params.channel);
}

// Four pixels of one channel to a texel, as `lib/unpack.wgsl` takes them.
fn shade(at: vec2f) -> vec4f {
    let p = vec2i(at) * vec2i(4, 1);
    return vec4f(gray_at(p.x, p.y), gray_at(p.x + 1, p.y), gray_at(p.x + 2, p.y), gray_at(p.x + 3, p.y));
}
