// Follows candidate x through its piece y, and sums up the edges that lie on it:
// (hits and which steps they are, mean major, mean distance from the candidate, sum of signed gradients).

fn has_own_voter(candidate: vec3f, major_cell: f32, peak: f32) -> bool {
    let cell = cell_beside(candidate, major_cell);
    let first = owners_at(pair_of(on_axes(cell, candidate))).x;
    let second = owners_at(pair_of(on_axes(cell + vec2f(0.0, 1.0), candidate))).x;
    return (first == peak) | (second == peak);
}

fn shade(at: vec2f) -> vec4f {
    let candidate = candidates_at(vec2i(at)).xyz;
    let peak = candidates_at(vec2i(at)).w;
    let tolerance = params.tolerance_px * length(vec2f(1.0, candidate.y));
    var mask = 0.0;
    var bit = 1.0;
    var sums = vec4f(0.0);
    var last_gradient = 0.0;
    let steps = select(PIECE_STEPS, 0.0, candidate.z == NO_CANDIDATE);
    for (var i = 0.0; i < steps; i += 1.0) {
        let major_cell = floor(at.y) * PIECE_STEPS + i;
        let edge = nearest_edge(candidate, major_cell, params.min_cosine);
        let is_counted = (params.is_first_round == 0u) | has_own_voter(candidate, major_cell, peak);
        let is_near = (abs(edge.y) < tolerance) & is_counted;
        // Texture changes polarity all the time, and a real edge seldom does.
        let hit = f32(is_near & (edge.z * last_gradient >= 0.0));
        last_gradient = select(last_gradient, edge.z, is_near);
        sums += hit * vec4f(1.0, edge);
        mask += hit * bit;
        bit *= 2.0;
    }
    return vec4f(sums.x * HIT_UNIT + mask, sums.yz / max(sums.x, 1.0), sums.w);
}
