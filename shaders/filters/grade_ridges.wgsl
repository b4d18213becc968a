// 0 for no edge, a half for a weak one, 1 for a strong one.
fn pixel(strength: vec4f) -> vec4f {
    return vec4f(0.5 * (f32(strength.r > params.low) + f32(strength.r > params.high)));
}
