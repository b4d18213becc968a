// Two lines for each voter: its stretch in the space where that starts, and what goes on into the next.

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let voter = listed(index / 4u);
    let width = 0.5 * params.space.x;
    let start = width * (floor((voter.z + 0.5) / width) + f32((index / 2u) & 1u));
    let stretch = clamp(voter.zw - start, vec2f(0.0), vec2f(width));
    let column = floor(wrapped(start + 0.5)) + select(stretch.x, stretch.y, (index & 1u) == 1u);
    return select(NOWHERE, clip(vec2f(column, row_of(column, voter.xy))), stretch.x < stretch.y);
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4f(1.0);
}
