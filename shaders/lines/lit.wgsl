// The edges of a binary picture: the centroid of each cell's light, in the layout of ridges.wgsl.
fn shade(at: vec2f) -> vec4f {
    let corner = 2 * vec2i(at);
    let light = vec4f(
        luma(source_at(corner)),
        luma(source_at(corner + vec2i(1, 0))),
        luma(source_at(corner + vec2i(0, 1))),
        luma(source_at(corner + vec2i(1, 1))),
    );
    let total = dot(light, vec4f(1.0));
    if total < params.min_light {
        return vec4f(0.0);
    }
    let offset = vec2f(dot(light, vec4f(-0.5, 0.5, -0.5, 0.5)), dot(light, vec4f(-0.5, -0.5, 0.5, 0.5)));
    return vec4f(1.0, 1.0, offset / total);
}
