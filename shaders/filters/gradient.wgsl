// Whole levels up to 1020, which half floats hold exactly.
fn shade(at: vec2f) -> vec4f {
    let slopes = derivatives(vec2i(at), SOBEL);
    return levels(vec4f(slopes[0].r, slopes[1].r, 0.0, 0.0));
}
