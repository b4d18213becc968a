// Runs a patch for every voice and frame: ticks run along x and voices along y, a tile each.
// `grains` has the same layout, with the four texels of `Grain` (src/synth/voice.rs) for each tile.

// No sane patch is this loud, and a sum of voices this loud stays finite.
const SYNTH_VOICE_CEILING = 16.0;

fn synth_envelope(time: f32, released: f32) -> f32 {
    let attack = smoothstep(0.0, 1.0, time / params.attack_s);
    let decay = 1.0 - saturate((time - params.attack_s) / params.decay_s);
    let release = 1.0 - saturate(released / params.release_s);
    return attack * mix(params.sustain, 1.0, decay * decay * decay) * release * release * release;
}

// Silences NaN and infinity by their bits, since compilers may assume that floats are finite.
fn synth_guard(sound: vec2f) -> vec2f {
    let exponent = vec2u(0x7f800000u);
    let broken = (bitcast<vec2u>(sound) & exponent) == exponent;
    return clamp(select(sound, vec2f(0.0), broken), vec2f(-SYNTH_VOICE_CEILING), vec2f(SYNTH_VOICE_CEILING));
}

fn synth_join_halves(halves: vec2f) -> u32 {
    return (u32(halves.x) << 16u) + u32(halves.y);
}

fn synth_frame(offset: u32, pitch: vec4f, clocks: vec4f, gains: vec4f, tone: vec4f) -> vec2f {
    let frames = f32(offset);
    let ramp = frames / SYNTH_TICK_FRAMES;
    let coarse_step = floor(pitch.z);
    let fine_step = pitch.z - coarse_step + pitch.w;
    synth_coarse_cycles = synth_join_halves(pitch.xy) + u32(coarse_step) * offset;
    synth_fine_cycles = (fract(pitch.y) + frames * (fine_step + 0.5 * ramp * clocks.z)) / 65536.0;
    // The high half is negative in the tick where the note begins.
    let age = max(clocks.x * 65536.0 + clocks.y + frames, 0.0);
    synth_age = (bitcast<u32>(i32(clocks.x)) << 16u) + u32(clocks.y) + offset;

    let time = age / params.sample_rate;
    let released = max(clocks.w + frames, 0.0) / params.sample_rate;
    let frequency = (pitch.z + ramp * clocks.z) * params.sample_rate / 65536.0;
    let tones = mix(tone.xy, tone.zw, ramp);
    let sound = voice(
        Voice(time, synth_age, released, frequency, fract(partial(1.0)), tones.x, tones.y, params.sample_rate)
    );
    return synth_guard(sound) * (gains.xy + ramp * (gains.zw - gains.xy)) * synth_envelope(time, released);
}

fn shade(at: vec2f) -> vec4f {
    let grain = vec2i(at) / SYNTH_TILE * vec2i(4, 1);
    let gains = grains_at(grain + vec2i(2, 0));
    if all(gains == vec4f(0.0)) {
        return vec4f(0.0);
    }
    let pitch = grains_at(grain);
    let clocks = grains_at(grain + vec2i(1, 0));
    let tone = grains_at(grain + vec2i(3, 0));
    let within = vec2i(at) % SYNTH_TILE;
    let offset = u32(2 * (within.y * SYNTH_TILE + within.x));
    return vec4f(
        synth_frame(offset, pitch, clocks, gains, tone),
        synth_frame(offset + 1u, pitch, clocks, gains, tone),
    );
}
