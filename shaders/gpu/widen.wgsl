// One integer to a texel becomes four, the only integer format that WebGL2 reads back.
fn shade(at: vec2f) -> vec4u {
    return source_at(vec2i(at));
}
