// The power of zero is not defined on every GPU.
fn pixel(color: vec4f) -> vec4f {
    return vec4f(sign(color.rgb) * pow(max(color.rgb, vec3f(1e-6)), vec3f(params.exponent)), color.a);
}
