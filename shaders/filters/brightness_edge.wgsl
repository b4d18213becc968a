// The length of Sobel's gradient of the brightness.
fn edge_at(p: vec2i) -> f32 {
    let slopes = derivatives(p, SOBEL);
    return length(vec2f(luma(slopes[0]), luma(slopes[1])));
}
