// A pure tone. Timbre adds the octave.
fn voice(v: Voice) -> vec2f {
    let octave = 0.5 * v.timbre * audible(2.0 * v.frequency) * sine(partial(2.0));
    return vec2f(sine(v.phase) + octave);
}
