// What a patch can use. People store patches, so `Voice` and these functions only ever grow.

struct Voice {
    // Seconds since the note began. Good for envelopes; too coarse for pitch after a minute.
    time: f32,
    // Samples since the note began.
    sample: u32,
    // Seconds since the note was released, 0 while it is held.
    released: f32,
    // Pitch in hertz, smoothed.
    frequency: f32,
    // Position in the cycle of that pitch, in turns from 0 to 1, exact however long the note lasts.
    phase: f32,
    // The player's tone control, from 0 to 1, smoothed.
    timbre: f32,
    // The note's gain, from 0 to 1. It is applied after the patch: use it only to colour the tone.
    gain: f32,
    sample_rate: f32,
}

// The note's clocks. They are kept out of `Voice` because some Adreno drivers cut struct members to
// 16 bits. Cycles played = coarse / 65536 + fine, where coarse wraps and fine stays near zero.
var<private> synth_coarse_cycles: u32;
var<private> synth_fine_cycles: f32;
var<private> synth_age: u32;

const SYNTH_TURNS_PER_UNIT = 1.0 / 4294967296.0;

// sin(2 pi turns) to within 2e-7, a minimax fit. WGSL's own `sin` may be off by 5e-4.
fn sine(turns: f32) -> f32 {
    let x = turns - round(turns);
    let xx = x * x;
    let fit = 25.13273038 + xx * (-64.83468112 + xx * (67.04389815 + xx * (-38.1231978 + xx * 12.23330382)));
    return x * (0.25 - xx) * fit;
}

// The phase, in turns, of an oscillator at `ratio` times the note's pitch. It follows glides.
// `ratio` counts in steps of 1/65536 and must not change during a note.
fn partial(ratio: f32) -> f32 {
    let wrapped = synth_coarse_cycles * bitcast<u32>(i32(ratio * 65536.0));
    return f32(bitcast<i32>(wrapped)) * SYNTH_TURNS_PER_UNIT + synth_fine_cycles * ratio;
}

// The phase, in turns, of an oscillator at a constant frequency: for tremolo, vibrato and sweeps.
fn clock(hz: f32) -> f32 {
    let wrapped = synth_age * bitcast<u32>(i32(hz / params.sample_rate / SYNTH_TURNS_PER_UNIT));
    return f32(bitcast<i32>(wrapped)) * SYNTH_TURNS_PER_UNIT;
}

// 1 for a frequency that can be played, fading to 0 before it would alias.
fn audible(hz: f32) -> f32 {
    return saturate(10.0 - hz * (20.0 / min(params.sample_rate, 48000.0)));
}

// White noise from -1 to 1, the same for the same `index` (Jarzynski and Olano's PCG hash).
fn noise(index: u32) -> f32 {
    let state = index * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return f32(bitcast<i32>((word >> 22u) ^ word)) * (2.0 * SYNTH_TURNS_PER_UNIT);
}
