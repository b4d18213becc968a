fn shade(at: vec2f) -> vec4f {
    return vec4f(counts_at(vec2i(at)));
}
