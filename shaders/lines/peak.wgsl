// A peak is a texel of the tally, which holds four bins of one row.

fn peak_of(bin: vec2f) -> vec2f {
    return floor(bin / vec2f(4.0, 1.0));
}

// Never zero, and exact in a float.
fn peak_id(peak: vec2f) -> f32 {
    return 1.0 + peak.x + 256.0 * peak.y;
}
