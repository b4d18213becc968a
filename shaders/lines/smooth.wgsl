// Grey under a 3x3 binomial window. One texel holds a cell's 2x2 pixels, in reading order.

fn smooth_row(left: vec2i) -> vec2f {
    let grey = vec4f(
        luma(source_at(left)),
        luma(source_at(left + vec2i(1, 0))),
        luma(source_at(left + vec2i(2, 0))),
        luma(source_at(left + vec2i(3, 0))),
    );
    return grey.xy + 2.0 * grey.yz + grey.zw;
}

fn shade(at: vec2f) -> vec4f {
    let corner = 2 * vec2i(at) - 1;
    let above = smooth_row(corner);
    let upper = smooth_row(corner + vec2i(0, 1));
    let lower = smooth_row(corner + vec2i(0, 2));
    let below = smooth_row(corner + vec2i(0, 3));
    return (vec4f(above, upper) + 2.0 * vec4f(upper, lower) + vec4f(lower, below)) / 16.0;
}
