// Canvases hold colours that are multiplied by their alpha.
fn pixel(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}
