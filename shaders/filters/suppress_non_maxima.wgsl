// tan(22.5°) as OpenCV rounds it; tan(67.5°) is 2 more.
const TAN_22 = 13573.0 / 32768.0;

fn magnitude(slope: vec2f) -> f32 {
    return select(abs(slope.x) + abs(slope.y), length(slope), params.euclidean != 0u);
}

fn magnitude_at(p: vec2i) -> f32 {
    let inside = all(p >= vec2i(0)) && all(p < vec2i(gradient_size()));
    return magnitude(gradient_at(p).xy) * f32(inside);
}

fn shade(at: vec2f) -> vec4f {
    let p = vec2i(at);
    let slope = gradient_at(p).xy;
    let is_flat = abs(slope.y) < TAN_22 * abs(slope.x);
    let is_steep = abs(slope.y) > (TAN_22 + 2.0) * abs(slope.x);
    let lean = select(1, -1, !is_flat && slope.x * slope.y < 0.0);
    let across = vec2i(lean * i32(!is_steep), i32(!is_flat));

    // Of two equal neighbours in a row or a column the first is kept, as in OpenCV.
    let own = magnitude(slope);
    let next = magnitude_at(p + across);
    let is_peak = own > magnitude_at(p - across) && (own > next || (own == next && (is_flat || is_steep)));
    return vec4f(own * f32(is_peak));
}
