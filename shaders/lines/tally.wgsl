// One point for each voter, on the bin that it picked. A texel's channels are four bins of a row.

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Mark {
    let choice = listed(index);
    let block = floor(choice.xy / vec2f(4.0, 1.0));
    let channel = choice.x - 4.0 * block.x;
    return mark(block + 0.5, vec4f(vec4f(channel) == vec4f(0.0, 1.0, 2.0, 3.0)) / 255.0, choice.w > 0.0);
}
