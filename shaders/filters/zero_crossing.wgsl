fn crosses(own: f32, next: f32) -> bool {
    return (own < 0.0) != (next < 0.0) && abs(own - next) > params.jump;
}

fn shade(at: vec2f) -> vec4f {
    let p = vec2i(at);
    let own = source_at(p).r;
    return vec4f(f32(crosses(own, source_at(p + vec2i(1, 0)).r) || crosses(own, source_at(p + vec2i(0, 1)).r)));
}
