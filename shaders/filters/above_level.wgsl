fn shade(at: vec2f) -> vec4f {
    return vec4f(f32(levels(source_at(vec2i(at))).r > level_at(vec2i(0)).r));
}
