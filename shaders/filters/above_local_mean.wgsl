fn shade(at: vec2f) -> vec4f {
    let p = vec2i(at);
    return vec4f(f32(levels(source_at(p)).r > levels(mean_at(p)).r - params.offset));
}
