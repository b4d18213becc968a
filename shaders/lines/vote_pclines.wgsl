// Two lines for each voter: its stretch in the space where that starts, and what goes on into the next.

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Mark {
    let voter = listed(index / 4u);
    let width = 0.5 * params.space.x;
    let start = width * (floor((voter.z + 0.5) / width) + f32((index / 2u) & 1u));
    let stretch = clamp(voter.zw - start, vec2f(0.0), vec2f(width));
    let column = floor(wrapped(start + 0.5)) + select(stretch.x, stretch.y, (index & 1u) == 1u);
    let vote = vec4f(channel_of(start + 0.5), 0.0, 0.0);
    return mark(vec2f(column, row_of(column, voter.xy)), vote, stretch.x < stretch.y);
}
