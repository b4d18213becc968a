// The two channels that vote_atomics.wgsl packed.
fn shade(at: vec2f) -> vec4f {
    let word = counts_at(vec2i(at)).x;
    return vec4f(f32(word & 0xffffu), f32(word >> 16u), 0.0, 0.0);
}
