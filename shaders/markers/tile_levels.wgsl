// The darkest, mean and lightest level of each tile of 8 by 8 pixels. Tiles are centred on multiples of 8.

// Half of the pixels are enough, and taking them in pairs lowers the noise in the extremes.
fn pair(first: vec2i) -> f32 {
    return luma(source_at(first) + source_at(first + 1)) / 2.0;
}

fn shade(at: vec2f) -> vec4f {
    var darkest = vec4f(1.0);
    var lightest = vec4f(0.0);
    var sum = vec4f(0.0);
    for (var y = 0; y < 8; y += 2) {
        let left = vec2i(at) * 8 + vec2i(-4, y - 4);
        let row = vec4f(pair(left), pair(left + vec2i(2, 0)), pair(left + vec2i(4, 0)), pair(left + vec2i(6, 0)));
        darkest = min(darkest, row);
        lightest = max(lightest, row);
        sum += row;
    }
    return vec4f(
        min(min(darkest.x, darkest.y), min(darkest.z, darkest.w)),
        dot(sum, vec4f(1.0 / 16.0)),
        max(max(lightest.x, lightest.y), max(lightest.z, lightest.w)),
        1.0,
    );
}
