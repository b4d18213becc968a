// Grey at the working size, 2x2 pixels to a texel in reading order. `source` is `params.scale` (1 or 2)
// times finer, and texel (0, 0) starts at the pixel `params.origin`.
fn grey(at: vec2f) -> f32 {
    return luma(source_sample(params.scale * at));
}

fn shade(at: vec2f) -> vec4f {
    let centre = 2.0 * at + params.origin;
    return vec4f(
        grey(centre + vec2f(-0.5, -0.5)),
        grey(centre + vec2f(0.5, -0.5)),
        grey(centre + vec2f(-0.5, 0.5)),
        grey(centre + vec2f(0.5, 0.5)),
    );
}
