fn pixel(color: vec4f) -> vec4f {
    let turns = color.x * (255.0 / 180.0);
    let pure = saturate(abs(6.0 * fract(turns + vec3f(3.0, 2.0, 1.0) / 3.0) - 3.0) - 1.0);
    return vec4f(color.z * mix(vec3f(1.0), pure, color.y), color.a);
}
