// A flat picture has nothing to stretch, and stays as it is.
fn pixel(color: vec4f) -> vec4f {
    let ends = ends_at(vec2i(0)).xy;
    return vec4f(select(color.rgb, (color.rgb - ends.x) / (ends.y - ends.x), ends.y > ends.x), color.a);
}
