fn shade(at: vec2f) -> vec4f {
    return source_at(vec2i(at) + params.origin);
}
