// The border that repeats the outermost pixels, which `source_at` does by itself.
fn border(p: vec2i) -> vec2i {
    return p;
}
