// Each pixel is a point that lands in its level's column. Half floats count only to 2048, so the
// points are dealt out over rows and channels, at most `params.capacity` to each.

struct Vote {
    @builtin(position) position: vec4f,
    @location(0) channel: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) x: u32, @builtin(instance_index) y: u32) -> Vote {
    let level = dot(levels(source_at(vec2i(vec2u(x, y)))), params.channel);
    let slot = (y * u32(source_size().x) + x) / params.capacity;
    let channel = vec4f(vec4u(slot & 3u) == vec4u(0u, 1u, 2u, 3u));
    return Vote(clip(vec2f(level, f32(slot >> 2u)) + 0.5), channel);
}

@fragment
fn fragment(@location(0) channel: vec4f) -> @location(0) vec4f {
    return channel;
}
