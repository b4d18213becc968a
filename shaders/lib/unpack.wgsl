// Spreads the four greys of each texel over four pixels.
fn shade(at: vec2f) -> vec4f {
    let p = vec2i(at);
    let grays = packed_at(vec2i(p.x / 4, p.y));
    return vec4f(dot(grays, vec4f(vec4i(p.x % 4) == vec4i(0, 1, 2, 3))));
}
