// Brightness by Rec. 601, as in JPEG and OpenCV.
fn luma(color: vec4f) -> f32 {
    return dot(color.rgb, vec3f(0.299, 0.587, 0.114));
}
