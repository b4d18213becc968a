// One point for each voter, on the bin that it picked.

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Mark {
    let choice = listed(index);
    let peak = peak_of(choice.xy);
    let channel = choice.x - 4.0 * peak.x;
    return mark(peak + 0.5, vec4f(vec4f(channel) == vec4f(0.0, 1.0, 2.0, 3.0)) / 255.0, choice.w > 0.0);
}
