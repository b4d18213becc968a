fn shade(at: vec2f) -> vec4f {
    let color = source_at(vec2i(at));
    return vec4f(mix(backdrop_at(vec2i(0)).rgb, color.rgb, color.a), 1.0);
}
