// Adds one patch's voices to the patches mixed so far. Each row of the result is a tick.

fn shade(at: vec2f) -> vec4f {
    let texel = vec2i(at);
    let first = vec2i(texel.y * SYNTH_TILE + texel.x % SYNTH_TILE, texel.x / SYNTH_TILE);
    var sum = earlier_at(texel);
    for (var row = 0; row < params.voice_count; row++) {
        sum += voices_at(first + vec2i(0, row * SYNTH_TILE));
    }
    return sum;
}
