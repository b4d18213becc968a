// The accumulator for people to look at: embers for a few votes, white for a long line's.
fn shade(at: vec2f) -> vec4f {
    let scale = votes_size() / target_size();
    let corner = vec2i(floor(at) * scale);
    var votes = 0.0;
    for (var y = 0; y < i32(ceil(scale.y)); y++) {
        for (var x = 0; x < i32(ceil(scale.x)); x++) {
            votes = max(votes, dot(votes_at(corner + vec2i(x, y)).xy, vec2f(1.0)));
        }
    }
    let heat = sqrt(votes / params.white_votes);
    return vec4f(saturate(heat * vec3f(3.0, 1.8, 2.5) - vec3f(0.0, 0.35, 1.5)), 1.0);
}
