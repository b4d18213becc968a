// The first rectangle copies `outside`. Each later one, a texel of `spans`, copies `inside`.

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) is_inside: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let number = i32(index / 6u);
    let columns = i32(spans_size().x);
    let span = spans_at(vec2i(number % columns, number / columns));
    // Two triangles: corners 0, 1, 2 and 1, 2, 3.
    let corner = index % 3u + index / 3u % 2u;
    let tip = vec2f(f32(corner & 1u), f32(corner >> 1u));
    return Corner(clip(span.xy + tip * span.zw), f32(number > 0));
}

@fragment
fn fragment(@builtin(position) at: vec4f, @location(0) is_inside: f32) -> @location(0) vec4f {
    if is_inside > 0.5 {
        return inside_at(vec2i(at.xy) - params.origin);
    }
    return outside_at(vec2i(at.xy));
}
