// The lowest and highest levels that are left when `clipped` pixels are dropped from each end.
fn shade(at: vec2f) -> vec4f {
    var dropped = vec2u(0u);
    var ends = vec2f(0.0, 255.0);
    for (var level = 0; level < 255; level++) {
        dropped += vec2u(counts_at(vec2i(level, 0)).r, counts_at(vec2i(255 - level, 0)).r);
        ends += vec2f(1.0, -1.0) * vec2f(dropped <= vec2u(params.clipped));
    }
    return vec4f(ends / 255.0, 0.0, 0.0);
}
