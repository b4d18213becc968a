// Seven taps ALONG an axis. If it TRANSPOSES, as Konrad's does, both passes can read along rows.

fn pair(p: vec2i, away: i32) -> vec4f {
    return source_at(p - away * ALONG) + source_at(p + away * ALONG);
}

fn shade(at: vec2f) -> vec4f {
    let p = vec2i(select(at, at.yx, TRANSPOSES));
    return (20.0 * source_at(p) + 15.0 * pair(p, 1) + 6.0 * pair(p, 2) + pair(p, 3)) / 64.0;
}
