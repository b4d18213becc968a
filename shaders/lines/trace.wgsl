// Follows track x through its piece y, and sums up the edges that lie on it:
// (hits and which steps they are, mean major, mean distance from the track, sum of signed gradients).
fn shade(at: vec2f) -> vec4f {
    let track = tracks_at(vec2i(at)).xyz;
    let tolerance = params.tolerance_px * length(vec2f(1.0, track.y));
    var mask = 0.0;
    var bit = 1.0;
    var sums = vec4f(0.0);
    var last_gradient = 0.0;
    let steps = select(PIECE_STEPS, 0.0, track.z == NO_TRACK);
    for (var i = 0.0; i < steps; i += 1.0) {
        let edge = nearest_edge(track, floor(at.y) * PIECE_STEPS + i, params.min_cosine);
        let is_near = abs(edge.y) < tolerance;
        // Texture changes polarity all the time, and a real edge seldom does.
        let hit = f32(is_near & (edge.z * last_gradient >= 0.0));
        last_gradient = select(last_gradient, edge.z, is_near);
        sums += hit * vec4f(1.0, edge);
        mask += hit * bit;
        bit *= 2.0;
    }
    return vec4f(sums.x * HIT_UNIT + mask, sums.yz / max(sums.x, 1.0), sums.w);
}
