// The cells of a picture at its own size.
fn color_at(p: vec2i) -> vec4f {
    return source_at(p);
}
