// Black has no colour to keep, and stays black.
fn pixel(color: vec4f) -> vec4f {
    return vec4f(color.rgb / max(color.r + color.g + color.b, 1.0 / 255.0), color.a);
}
