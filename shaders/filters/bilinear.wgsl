// `source` at `point`, blended in floats: samplers keep as few as 8 bits of the position and result.
fn blend_around(point: vec2f) -> vec4f {
    let corner = floor(point - 0.5);
    let share = point - 0.5 - corner;
    let p = vec2i(corner);
    let top = mix(source_at(p), source_at(p + vec2i(1, 0)), share.x);
    let bottom = mix(source_at(p + vec2i(0, 1)), source_at(p + 1), share.x);
    return mix(top, bottom, share.y);
}
