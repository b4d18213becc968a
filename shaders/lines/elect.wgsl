// Each voter picks the fullest pair of bins that it voted in: (column, the lower bin's row, votes, 1).
// A pair, because a line that lies between two rows splits its votes.
fn shade(at: vec2f) -> vec4f {
    let voter = list_at(vec2i(at));
    var best = vec4f(0.0);
    for (var unwrapped = voter.z + 0.5; unwrapped < voter.w; unwrapped += 1.0) {
        let column = wrapped(unwrapped);
        let bin = vec2i(vec2f(column, row_of(column, voter.xy)));
        let channel = channel_of(unwrapped);
        let own = dot(votes_at(bin).xy, channel);
        let above = dot(votes_at(bin - vec2i(0, 1)).xy, channel);
        let below = dot(votes_at(bin + vec2i(0, 1)).xy, channel);
        let pair = vec4f(vec2f(bin + vec2i(0, i32(below > above))), own + max(above, below), 1.0);
        best = select(best, pair, pair.z > best.z);
    }
    return best;
}
