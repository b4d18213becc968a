// The packed binary image as a picture, for the inspector.
fn shade(at: vec2f) -> vec4f {
    let pixel = vec2i(at);
    let word = packed_at(pixel / vec2i(24, 4))[pixel.y % 4];
    return vec4f(vec3f(1.0 - f32((word >> u32(pixel.x % 24)) & 1u)), 1.0);
}
