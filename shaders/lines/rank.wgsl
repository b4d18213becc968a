// Draws each peak's track at its rank, which is the number of stronger peaks.

struct Ranked {
    @builtin(position) place: vec4f,
    @location(0) @interpolate(flat, either) track: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Ranked {
    let peak = listed(index);
    let count = u32(peak.w) * rows_at(vec2i(rows_size())).x;
    var rank = 0.0;
    for (var i = 0u; i < count; i++) {
        let votes = listed(i).z;
        rank += f32((votes > peak.z) | ((votes == peak.z) & (i < index)));
    }
    let line = line_at(peak.xy + vec2f(0.5, 0.0));
    return Ranked(select(NOWHERE, clip(vec2f(rank, 0.0) + 0.5), peak.w > 0.0), track_through(line.xy, line.zw));
}

@fragment
fn fragment(@location(0) @interpolate(flat, either) track: vec3f) -> @location(0) vec4f {
    return vec4f(track, 0.0);
}
