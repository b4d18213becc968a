// Each voter adds its sinusoid to the polar accumulator, one atomic increment a column.
// The halves of a word are the two channels.

alias Output = array<atomic<u32>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let voter = listed(id.x);
    for (var unwrapped = voter.z + 0.5; unwrapped < voter.w; unwrapped += 1.0) {
        let column = wrapped(unwrapped);
        let vote = u32(dot(channel_of(unwrapped), vec2f(1.0, 65536.0)));
        atomicAdd(&output[u32(row_of(column, voter.xy)) * output_stride() + u32(column)], vote);
    }
}
