// Descends a histogram pyramid to one marked texel: (x, y, its value, 1), or zeros past the
// last. When the list is too short for all of them, it takes an even sample.

// The first texel of `row` whose running total exceeds `index`, and what is left of `index` there.
fn descend(totals: texture_2d<u32>, width: i32, row: i32, index: u32) -> vec2u {
    var low = 0;
    var high = width - 1;
    var before = 0u;
    while low < high {
        let middle = (low + high) >> 1;
        let total = textureLoad(totals, vec2i(middle, row), 0).x;
        if total <= index {
            low = middle + 1;
            before = total;
        } else {
            high = middle;
        }
    }
    return vec2u(u32(low), index - before);
}

fn nth_bit(mask: u32, n: u32) -> u32 {
    var rest = mask;
    for (var i = 0u; i < n; i++) {
        rest &= rest - 1u;
    }
    return u32(round(log2(f32(rest & (~rest + 1u)))));
}

fn shade(at: vec2f) -> vec4f {
    let count = f32(rows_at(vec2i(rows_size())).x);
    let slot = floor(at.y) * target_size().x + floor(at.x);
    if slot >= count {
        return vec4f(0.0);
    }
    // Golden-ratio jitter keeps the sample from beating against a regular pattern.
    let stride = max(count / (target_size().x * target_size().y), 1.0);
    let index = min(floor(slot * stride + fract(slot * 0.618034) * (stride - 1.0)), count - 1.0);

    let row = descend(rows, i32(rows_size().x), 0, u32(index));
    let column = descend(columns, i32(columns_size().x), i32(row.x), row.y);
    let tile = vec2u(column.x, row.x);
    let bit = nth_bit(tiles_at(vec2i(tile)).y, column.y);
    let texel = tile * vec2u(8u, 4u) + vec2u(bit & 7u, bit >> 3u);
    return vec4f(vec2f(texel), round(dot(source_at(vec2i(texel)), params.weights)), 1.0);
}
