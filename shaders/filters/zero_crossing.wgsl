fn crosses(p: vec2i, towards: vec2i) -> bool {
    let own = source_at(p).r;
    let next = source_at(p + towards).r;
    return (own < 0.0) != (next < 0.0) && abs(own - next) > params.jump;
}

fn shade(at: vec2f) -> vec4f {
    return vec4f(f32(crosses(vec2i(at), vec2i(1, 0)) || crosses(vec2i(at), vec2i(0, 1))));
}
