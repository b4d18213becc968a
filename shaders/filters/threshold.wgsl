fn pixel(color: vec4f) -> vec4f {
    return vec4f(vec3f(levels(color).rgb > vec3f(params.level)), color.a);
}
