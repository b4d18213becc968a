// 64 partials: four detuned copies of 16 harmonics, spread left and right. Timbre brightens it.
// envelope attack_ms=300 release_ms=1200
fn detuned(harmonic: f32, k: u32) -> f32 {
    let detune = (f32((k * 37u) & 63u) - 31.5) / 4096.0;
    let head_start = f32((k * k * 23u) & 63u) / 64.0;
    return sine(partial(harmonic * (1.0 + detune)) + head_start);
}

fn voice(v: Voice) -> vec2f {
    var sum = vec2f(0.0);
    var level = 0.2;
    for (var n = 0u; n < 16u; n++) {
        let harmonic = f32(n + 1u);
        let left = detuned(harmonic, 4u * n) + detuned(harmonic, 4u * n + 1u);
        let right = detuned(harmonic, 4u * n + 2u) + detuned(harmonic, 4u * n + 3u);
        sum += vec2f(left, right) * level * audible(harmonic * v.frequency);
        level *= mix(0.7, 0.88, v.timbre);
    }
    return sum;
}
