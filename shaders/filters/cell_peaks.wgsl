fn is_peak(p: vec2i, own: f32) -> bool {
    var highest = own;
    for (var y = -1; y <= 1; y++) {
        let row = p + vec2i(0, y);
        let beside = max(source_at(row - vec2i(1, 0)).r, source_at(row + vec2i(1, 0)).r);
        highest = max(highest, max(beside, source_at(row).r));
    }
    return own >= highest;
}

// The four highest positive local maxima of a cell, highest first. The lowest six bits of each give
// way to its y and x within the cell. The picture's outermost pixels have none.
fn shade(at: vec2f) -> vec4f {
    let origin = vec2i(at) * params.cell;
    let first = max(origin, vec2i(1));
    let end = min(origin + params.cell, vec2i(source_size()) - 1);
    var best = vec4f(0.0);
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            let own = source_at(vec2i(x, y)).r;
            if own > best.w && is_peak(vec2i(x, y), own) {
                let place = u32(8 * (y - origin.y) + x - origin.x);
                let peak = bitcast<f32>((bitcast<u32>(own) & ~63u) | place);
                best = max(best, min(vec4f(peak, best.xyz), vec4f(peak)));
            }
        }
    }
    return best;
}
