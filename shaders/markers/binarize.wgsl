// Packs 32 by 4 pixels into a texel: a row in each channel, the leftmost pixel lowest, 1 for dark.
// STEP is the distance between those pixels in the source, and CUT the channel of `thresholds` to compare with.

fn column_of_levels(top: vec2i) -> vec4f {
    return vec4f(
        luma(source_at(top * STEP)),
        luma(source_at((top + vec2i(0, 1)) * STEP)),
        luma(source_at((top + vec2i(0, 2)) * STEP)),
        luma(source_at((top + vec2i(0, 3)) * STEP)),
    );
}

// The thresholds of four rows from `top`, which lies on a column of tile centres, and whether there is
// contrast. Interpolating by hand takes two loads for what would be four filtered samples.
fn column_of_cuts(top: vec2i) -> mat2x4f {
    let tile = top * STEP / 8;
    let above = thresholds_at(tile);
    let below = thresholds_at(tile + vec2i(0, 1));
    let down = (f32(top.y * STEP % 8) + 0.5 + vec4f(0.0, 1.0, 2.0, 3.0) * f32(STEP)) / 8.0;
    return mat2x4f(mix(vec4f(above[CUT]), vec4f(below[CUT]), down), mix(vec4f(above[CUT + 2]), vec4f(below[CUT + 2]), down));
}

fn shade(at: vec2f) -> vec4u {
    let origin = vec2i(at) * vec2i(32, 4);
    var words = vec4u(0u);
    var start = column_of_cuts(origin);
    for (var left = 0; left < 32; left += 8) {
        let end = column_of_cuts(origin + vec2i(left + 8, 0));
        var byte = vec4f(0.0);
        for (var x = 7; x >= 0; x--) {
            let cuts = mix(start[0], end[0], (f32(x) + 0.5) / 8.0);
            byte = 2.0 * byte + step(column_of_levels(origin + vec2i(left + x, 0)), cuts);
        }
        let has_contrast = step(vec4f(0.9), start[1] + end[1]);
        words |= vec4u(byte * has_contrast) << vec4u(u32(left));
        start = end;
    }
    return words;
}
