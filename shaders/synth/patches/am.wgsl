// One sine sets the level of another, under a stereo tremolo. Timbre deepens the modulation.
// envelope attack_ms=20 release_ms=300
fn voice(v: Voice) -> vec2f {
    let depth = mix(0.5, 1.5, v.timbre) * audible(4.0 * v.frequency);
    let tone = sine(v.phase) * (1.0 + depth * sine(partial(3.0))) / (1.0 + depth);
    return tone * (0.8 + vec2f(0.2, -0.2) * sine(clock(5.0)));
}
