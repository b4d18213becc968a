fn shade(at: vec2f) -> vec4f {
    let p = vec2i(at);
    let color = source_at(p);
    let beside = source_at(border(p - vec2i(1, 0))) + source_at(border(p + vec2i(1, 0)));
    let above = source_at(border(p - vec2i(0, 1))) + source_at(border(p + vec2i(0, 1)));
    let gain = params.amount * min(edge_at(p) / params.full_at, 1.0);
    return vec4f((color + gain * (4.0 * color - beside - above)).rgb, color.a);
}
