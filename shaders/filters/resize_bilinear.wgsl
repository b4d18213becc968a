fn shade(at: vec2f) -> vec4f {
    return blend_around(at * params.scale);
}
