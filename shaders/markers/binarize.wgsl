// Packs both binary images of 24 by 4 pixels into a texel, the leftmost pixel lowest and 1 for dark.
// The low three bytes of each channel are a row at the middle cut. The high bytes are two rows of 12
// pixels at the deep cut: the first in x and y, the second in z and w.

// What `thresholds` holds, for four rows.
struct Cuts {
    middle: vec4f,
    deep: vec4f,
    middle_contrast: vec4f,
    deep_contrast: vec4f,
}

fn column_of_levels(top: vec2i) -> vec4f {
    return vec4f(
        luma(source_at(top)),
        luma(source_at(top + vec2i(0, 1))),
        luma(source_at(top + vec2i(0, 2))),
        luma(source_at(top + vec2i(0, 3))),
    );
}

// `top` lies on a column of tile centres. Interpolating by hand takes two loads for what would be four
// filtered samples.
fn column_of_cuts(top: vec2i) -> Cuts {
    let above = thresholds_at(top / 8);
    let change = thresholds_at(top / 8 + vec2i(0, 1)) - above;
    let down = (f32(top.y % 8) + vec4f(0.5, 1.5, 2.5, 3.5)) / 8.0;
    return Cuts(above.r + change.r * down, above.g + change.g * down, above.b + change.b * down, above.a + change.a * down);
}

fn shade(at: vec2f) -> vec4u {
    let origin = vec2i(at) * vec2i(24, 4);
    var middle_rows = vec4u(0u);
    var deep_rows = vec2u(0u);
    var start = column_of_cuts(origin);
    for (var left = 0; left < 24; left += 8) {
        let end = column_of_cuts(origin + vec2i(left + 8, 0));
        let middle_contrast = step(vec4f(0.9), start.middle_contrast + end.middle_contrast);
        let deep_contrast = step(vec4f(0.9), start.deep_contrast + end.deep_contrast).xz;
        var middle = vec4f(0.0);
        var deep = vec2f(0.0);
        // Most of a frame is flat, and is not loaded. The loop's bound says so, not an `if`, since a
        // software GPU runs both sides of that.
        for (var x = select(-1, 6, any(middle_contrast > vec4f(0.0))); x >= 0; x -= 2) {
            let even = column_of_levels(origin + vec2i(left + x, 0));
            let odd = column_of_levels(origin + vec2i(left + x + 1, 0));
            let along = (f32(x) + vec2f(0.5, 1.5)) / 8.0;
            middle = 4.0 * middle + step(even, mix(start.middle, end.middle, along.x))
                + 2.0 * step(odd, mix(start.middle, end.middle, along.y));
            deep = 2.0 * deep + step(even, mix(start.deep, end.deep, along.x)).xz;
        }
        middle_rows |= vec4u(middle * middle_contrast) << vec4u(u32(left));
        deep_rows |= vec2u(deep * deep_contrast) << vec2u(u32(left / 2));
        start = end;
    }
    return middle_rows | ((deep_rows.xxyy >> vec4u(0u, 8u, 0u, 8u)) << vec4u(24u));
}
