// The mean of the source under this pixel, each source pixel weighted by how much of it is covered.
fn shade(at: vec2f) -> vec4f {
    let low = (at - 0.5) * params.scale;
    let high = (at + 0.5) * params.scale;
    var sum = vec4f(0.0);
    for (var y = floor(low.y); y < high.y; y += 1.0) {
        let height = min(y + 1.0, high.y) - max(y, low.y);
        for (var x = floor(low.x); x < high.x; x += 1.0) {
            sum += height * (min(x + 1.0, high.x) - max(x, low.x)) * source_at(vec2i(vec2f(x, y)));
        }
    }
    return sum / ((high.x - low.x) * (high.y - low.y));
}
