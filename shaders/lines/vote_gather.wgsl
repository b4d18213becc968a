// Each bin of the polar accumulator walks its own line through the picture, and counts the edges on it.

fn votes_from(cell: vec2f, candidate: vec3f, bin: vec2f, normal: vec2f) -> vec2f {
    let edge = edge_in(cell, candidate);
    let pair = pair_of(on_axes(cell, candidate));
    let votes = is_edge(edge) & (voting_cell(pair).x == i32(on_axes(cell, candidate).x));
    let direction = unpack_direction(directions_at(pair)) * f32(votes);
    let point = 2.0 * on_axes(cell, candidate) + 1.0 + edge.zw;
    let row = dot(normal, point - params.space.zw) + 0.5 * params.space.y;
    let half_turns = bin.x / params.space.x - 0.5 - direction.y / HALF_TURN;
    let is_on_line = (abs(row - bin.y) < 0.5) & (abs(half_turns - round(half_turns)) * HALF_TURN < direction.x);
    return f32(is_on_line) * channel_of(bin.x - round(half_turns) * params.space.x);
}

fn shade(at: vec2f) -> vec4f {
    let line = line_at(at);
    let candidate = candidate_through(line.xy, line.zw);
    var votes = vec2f(0.0);
    for (var major_cell = 0.0; major_cell < on_axes(edges_size(), candidate).x; major_cell += 1.0) {
        let cell = cell_beside(candidate, major_cell);
        votes += votes_from(cell, candidate, at, line.zw) + votes_from(cell + vec2f(0.0, 1.0), candidate, at, line.zw);
    }
    return vec4f(votes, 0.0, 0.0);
}
