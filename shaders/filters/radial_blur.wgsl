const SAMPLES = 16;

fn shade(at: vec2f) -> vec4f {
    let stride = (params.centre - at) * params.strength / f32(SAMPLES - 1);
    var sum = vec4f(0.0);
    for (var index = 0; index < SAMPLES; index++) {
        sum += source_sample(at + f32(index) * stride);
    }
    return sum / f32(SAMPLES);
}
