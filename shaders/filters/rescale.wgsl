fn pixel(color: vec4f) -> vec4f {
    return vec4f(params.gain * color.rgb + params.offset, color.a);
}
