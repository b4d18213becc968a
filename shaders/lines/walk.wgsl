// Walking along a candidate through the cells of `edges`, one cell of its major axis a step.

// The first of the two cells of `major_cell` that are nearest to the candidate, as (major, minor).
fn cell_beside(candidate: vec3f, major_cell: f32) -> vec2f {
    return vec2f(major_cell, floor(0.5 * (candidate.x + candidate.y * (2.0 * major_cell + 1.0)) - 0.5));
}

// The edge at (major, minor), or zeros outside the picture.
fn edge_in(cell: vec2f, candidate: vec3f) -> vec4f {
    let at = on_axes(cell, candidate);
    return unpack_edge(edges_at(vec2i(at))) * f32(all(at >= vec2f(0.0)) & all(at < edges_size()));
}

const NO_EDGE = 1e3;

fn relative_to(candidate: vec3f, cell: vec2f, min_cosine: f32) -> vec3f {
    let edge = edge_in(cell, candidate);
    let at = 2.0 * cell + 1.0 + on_axes(edge.zw, candidate);
    let across = dot(on_axes(edge.xy, candidate), normalize(vec2f(-candidate.y, 1.0)));
    let aligned = is_edge(edge) & (across * across >= min_cosine * min_cosine * dot(edge.xy, edge.xy));
    return vec3f(at.x, select(NO_EDGE, at.y - candidate.x - candidate.y * at.x, aligned), across * abs(across));
}

// The edge that is nearest to the candidate at this step, among those whose gradient is within
// acos(min_cosine) of its normal: (major, minor distance from the candidate or NO_EDGE, signed gradient).
fn nearest_edge(candidate: vec3f, major_cell: f32, min_cosine: f32) -> vec3f {
    let cell = cell_beside(candidate, major_cell);
    let first = relative_to(candidate, cell, min_cosine);
    let second = relative_to(candidate, cell + vec2f(0.0, 1.0), min_cosine);
    return select(second, first, abs(first.y) < abs(second.y));
}
