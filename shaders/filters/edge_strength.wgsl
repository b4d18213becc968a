fn shade(at: vec2f) -> vec4f {
    let slopes = derivatives(vec2i(at), params.middle);
    return vec4f(sqrt(slopes[0] * slopes[0] + slopes[1] * slopes[1]).rgb, source_at(vec2i(at)).a);
}
