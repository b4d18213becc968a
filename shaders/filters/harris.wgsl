// The total is the structure matrix: xx, xy and yy.
fn tap(total: vec4f, p: vec2i, weight: f32) -> vec4f {
    let slope = source_at(border(p)).xy;
    return total + weight * vec4f(slope.xxy * slope.xyy, 0.0);
}

fn shade(at: vec2f) -> vec4f {
    let m = fold_window(vec4f(0.0), vec2i(at)) * params.scale;
    return vec4f(m.x * m.z - m.y * m.y - params.k * (m.x + m.z) * (m.x + m.z));
}
