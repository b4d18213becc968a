// The first level that maximizes the variance between the pixels up to it and those above it.
fn shade(at: vec2f) -> vec4f {
    var total = 0u;
    var total_moment = 0.0;
    for (var level = 0; level < 256; level++) {
        total += count(level);
        total_moment += f32(level) * f32(count(level));
    }
    let mean = total_moment / f32(total);

    var below = 0u;
    var deviation = 0.0;
    var best = vec2f(0.0);
    for (var level = 0; level < 255; level++) {
        below += count(level);
        deviation += (f32(level) - mean) * f32(count(level));
        let variance = deviation / f32(max(below, 1u)) * deviation / f32(max(total - below, 1u));
        if below < total && variance > best.y {
            best = vec2f(f32(level), variance);
        }
    }
    return vec4f(best.x);
}

fn count(level: i32) -> u32 {
    return counts_at(vec2i(level, 0)).r;
}
