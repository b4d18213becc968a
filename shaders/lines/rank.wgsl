// Draws each peak's candidate at its rank, which is the number of stronger peaks: (candidate, the peak's id).

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Mark {
    let peak = listed(index);
    let count = u32(peak.w) * rows_at(vec2i(rows_size())).x;
    var rank = 0.0;
    for (var i = 0u; i < count; i++) {
        let votes = listed(i).z;
        rank += f32((votes > peak.z) | ((votes == peak.z) & (i < index)));
    }
    // Only the fullest of a texel's four bins stands.
    let bins = tally_at(vec2i(peak.xy));
    let is_right = max(bins.z, bins.w) > max(bins.x, bins.y);
    let pair = select(bins.xy, bins.zw, is_right);
    let line = line_at(vec2f(4.0 * peak.x + 2.0 * f32(is_right) + f32(pair.y > pair.x) + 0.5, peak.y));
    return mark(vec2f(rank, 0.0) + 0.5, vec4f(candidate_through(line.xy, line.zw), peak_id(peak.xy)), peak.w > 0.0);
}
