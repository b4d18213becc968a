// Moves each candidate onto its traced pieces by robust least squares: (candidate, gradient). Any further rows
// hold the first floats of its pieces, four to a texel.
// The gradient has the mean size of the pieces' gradients, and the sign of their sum.

// Scales of Cauchy's loss in successive fits. The first is plain least squares.
const SCALES_PX = vec2f(1e3, 0.5);
// Holds the slope where all edges are in one piece.
const SLOPE_PRIOR = 4.0;

fn hits_of(piece: vec4f) -> f32 {
    return floor(piece.x / HIT_UNIT);
}

fn fill_at(piece: vec2i) -> f32 {
    return hits_of(pieces_at(piece)) / PIECE_STEPS;
}

fn shade(at: vec2f) -> vec4f {
    let index = i32(at.x);
    let candidate = candidates_at(vec2i(index, 0));
    let count = select(i32(pieces_size().y), 0, (candidate.z == NO_CANDIDATE) | (at.y > 1.0));
    let middle = pieces_size().y * PIECE_STEPS;
    // The correction: (offset at `middle`, slope).
    var correction = vec2f(0.0);
    var gradient = 0.0;
    var balance = 0.0;
    for (var attempt = 0; attempt < min(count, 1) * 2; attempt++) {
        var first = vec4f(1e-9, 0.0, 0.0, 0.0);
        var second = vec2f(0.0);
        for (var y = 0; y < count; y++) {
            let piece = pieces_at(vec2i(index, y));
            let t = piece.y - middle;
            let residual = (piece.z - dot(correction, vec2f(1.0, t))) / SCALES_PX[attempt];
            // Full pieces between full pieces lead: scattered edges hardly count.
            let fill = hits_of(piece) / PIECE_STEPS;
            let company = fill + fill_at(vec2i(index, y - 1)) + fill_at(vec2i(index, y + 1));
            let weight = fill * fill * company * company / (1.0 + residual * residual);
            first += weight * vec4f(1.0, t, piece.z, abs(piece.w) / max(hits_of(piece), 1.0));
            balance += weight * piece.w;
            second += weight * t * vec2f(t, piece.z);
        }
        let mean = first / first.x;
        let spread = second / first.x - mean.y * mean.yz;
        let slope = spread.y / (spread.x + SLOPE_PRIOR);
        correction = vec2f(mean.z - slope * mean.y, slope);
        gradient = mean.w;
    }
    let moved = candidate.xy + vec2f(correction.x - correction.y * middle, correction.y);
    let below = vec2i(index, 4 * i32(at.y) - 4);
    let hits = vec4f(
        pieces_at(below).x,
        pieces_at(below + vec2i(0, 1)).x,
        pieces_at(below + vec2i(0, 2)).x,
        pieces_at(below + vec2i(0, 3)).x,
    );
    return select(vec4f(moved, candidate.z, select(gradient, -gradient, balance < 0.0)), hits, at.y > 1.0);
}
