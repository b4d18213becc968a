fn shade(at: vec2f) -> vec4f {
    let color = source_at(vec2i(at));
    let ink = saturate(params.strength * (edge_at(vec2i(at)) - params.weakest));
    return vec4f(color.rgb * (1.0 - ink), color.a);
}
