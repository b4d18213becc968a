// One bilinear tap between four pixels is their mean.
fn shade(at: vec2f) -> vec4f {
    return source_sample(2.0 * at);
}
