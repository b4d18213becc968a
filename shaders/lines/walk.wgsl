// Walking along a track through the cells of `edges`, one cell of its major axis a step.

// The first of the two cells of `major_cell` that are nearest to the track, as (major, minor).
fn cell_beside(track: vec3f, major_cell: f32) -> vec2f {
    return vec2f(major_cell, floor(0.5 * (track.x + track.y * (2.0 * major_cell + 1.0)) - 0.5));
}

// The edge at (major, minor), or zeros outside the picture.
fn edge_in(cell: vec2f, track: vec3f) -> vec4f {
    let at = on_axes(cell, track);
    return unpack_edge(edges_at(vec2i(at))) * f32(all(at >= vec2f(0.0)) & all(at < edges_size()));
}

const NO_EDGE = 1e3;

fn relative_to(track: vec3f, cell: vec2f, min_cosine: f32) -> vec3f {
    let edge = edge_in(cell, track);
    let at = 2.0 * cell + 1.0 + on_axes(edge.zw, track);
    let across = dot(on_axes(edge.xy, track), normalize(vec2f(-track.y, 1.0)));
    let aligned = is_edge(edge) & (across * across >= min_cosine * min_cosine * dot(edge.xy, edge.xy));
    return vec3f(at.x, select(NO_EDGE, at.y - track.x - track.y * at.x, aligned), across * abs(across));
}

// The edge that is nearest to the track at this step, among those whose gradient is within
// acos(min_cosine) of its normal: (major, minor distance from the track or NO_EDGE, signed gradient).
fn nearest_edge(track: vec3f, major_cell: f32, min_cosine: f32) -> vec3f {
    let cell = cell_beside(track, major_cell);
    let first = relative_to(track, cell, min_cosine);
    let second = relative_to(track, cell + vec2f(0.0, 1.0), min_cosine);
    return select(second, first, abs(first.y) < abs(second.y));
}
