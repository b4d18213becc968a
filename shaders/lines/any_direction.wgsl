// Lets every edge vote for all directions, in the layout of straight.wgsl.
fn pixel(edge: vec4f) -> vec4f {
    return vec4f(f32(is_edge(unpack_edge(edge))) * radians(90.0), 0.0, 0.0, 0.0);
}
