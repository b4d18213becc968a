fn pixel(color: vec4f) -> vec4f {
    return vec4f(params.matrix * color.rgb + params.offset, color.a);
}
