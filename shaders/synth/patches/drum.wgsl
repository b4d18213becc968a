// Noise percussion: low notes are kicks, middle ones snares, high ones hats. Timbre lets it ring.
// envelope attack_ms=1 release_ms=600
fn voice(v: Voice) -> vec2f {
    let t = v.time / (1.0 + 3.0 * v.timbre);
    let height = saturate(log2(v.frequency / 110.0) / 3.0);
    let body = sine(partial(0.5) + 2.5 * (1.0 - exp(-50.0 * v.time))) * exp(-14.0 * t);
    let hiss = 0.5 * (noise(v.sample) + (1.0 - 2.0 * height) * noise(v.sample + 1u));
    return vec2f(mix(body, hiss * exp(-mix(12.0, 40.0, height) * t), mix(0.05, 1.0, height)));
}
