// As in OpenCV, a pixel takes the one under its top-left corner. Integers keep exact ratios exact.
fn shade(at: vec2f) -> vec4f {
    return source_at(vec2i(vec2u(at) * vec2u(source_size()) / vec2u(target_size())));
}
