fn pixel(color: vec4f) -> vec4f {
    return vec4f(mix(params.dark, params.light, luma(color)), color.a);
}
