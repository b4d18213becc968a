// The cells of a picture at half its size: one bilinear tap between four pixels is their mean.
fn color_at(p: vec2i) -> vec4f {
    return source_sample(vec2f(2 * p + 1));
}
