// A struck bar, short and clear in pitch. Timbre adds its overtone.
// envelope attack_ms=2 decay_ms=700 sustain_percent=0 release_ms=400
fn voice(v: Voice) -> vec2f {
    let overtone = mix(0.15, 0.6, v.timbre) * exp(-18.0 * v.time) * audible(4.0 * v.frequency);
    return vec2f(0.8 * sine(v.phase) + overtone * sine(partial(4.0)));
}
