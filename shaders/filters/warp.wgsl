// OpenCV's matrices put pixel centres at whole numbers. Past its edge, the source fades to black
// over one pixel.
fn shade(at: vec2f) -> vec4f {
    let projected = params.to_source * vec3f(at - 0.5, 1.0);
    let unbounded = projected.xy / select(projected.z, 1e-20, projected.z == 0.0) + 0.5;
    let point = clamp(unbounded, vec2f(-1.0), source_size() + 1.0);
    let inside = saturate(min(point, source_size() - point) + 0.5);
    return mix(vec4f(0.0, 0.0, 0.0, 1.0), blend_around(point), inside.x * inside.y);
}
