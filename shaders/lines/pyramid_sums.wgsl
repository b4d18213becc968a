// Running totals along each row: texel (x, y) sums the counts at origin + (0, y) + step * (0..=x).
fn shade(at: vec2f) -> vec4u {
    let start = params.origin + vec2i(0, i32(at.y));
    var total = 0u;
    for (var i = 0; i <= i32(at.x); i++) {
        total += counts_at(start + params.step * i).x;
    }
    return vec4u(total, 0u, 0u, 0u);
}
