// Adds up the rows and channels of `histogram_scatter.wgsl`.
fn shade(at: vec2f) -> vec4u {
    var count = 0u;
    for (var row = 0; row < i32(votes_size().y); row++) {
        count += u32(dot(round(votes_at(vec2i(i32(at.x), row))), vec4f(1.0)));
    }
    return vec4u(count);
}
