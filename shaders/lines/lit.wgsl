// The edges of a binary picture: the centroid of each cell's light.
fn pixel(light: vec4f) -> vec4f {
    let total = dot(light, vec4f(1.0));
    let offset = vec2f(dot(light, vec4f(-0.5, 0.5, -0.5, 0.5)), dot(light, vec4f(-0.5, -0.5, 0.5, 0.5)));
    return pack_edge(vec2f(0.25 * step(params.min_light, total)), offset / max(total, params.min_light));
}
