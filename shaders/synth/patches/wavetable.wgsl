// Two drawn cycles, read through a cubic B-spline. Timbre morphs from the first to the second.
// envelope attack_ms=10 release_ms=200
fn cycle(index: u32, morph: f32) -> f32 {
    const organ = array(0.0, 1.0, 0.9, 0.4, 0.7, 0.8, 0.1, -0.1, 0.0, 0.1, -0.1, -0.8, -0.7, -0.4, -0.9, -1.0);
    const reed = array(0.0, 1.3, 1.0, -0.4, 0.7, 0.5, -0.2, 0.3, 0.0, -0.3, 0.2, -0.5, -0.7, 0.4, -1.0, -1.3);
    return mix(organ[index % 16u], reed[index % 16u], morph);
}

fn voice(v: Voice) -> vec2f {
    let i = u32(v.phase * 16.0);
    let t = fract(v.phase * 16.0);
    let s = 1.0 - t;
    let weights = vec4f(s * s * s, 4.0 + t * t * (3.0 * t - 6.0), 4.0 + s * s * (3.0 * s - 6.0), t * t * t);
    let points = vec4f(cycle(i + 15u, v.timbre), cycle(i, v.timbre), cycle(i + 1u, v.timbre), cycle(i + 2u, v.timbre));
    // The tables hold 7 harmonics. Notes too high for them turn into a sine.
    return vec2f(mix(0.7 * sine(v.phase), dot(weights, points) / 6.0, audible(9.0 * v.frequency)));
}
