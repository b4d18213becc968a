// 1 in x where the column has no red, and in y where the row has none.
fn phase(p: vec2i) -> vec2i {
    return (p + params.red_at) & vec2i(1);
}

// What the sensor measured at `p`. A colour picture is seen through the mosaic.
fn raw(p: vec2i) -> f32 {
    let site = phase(p);
    return dot(source_at(border(p)).rgb, vec3f(vec3i(site.x + site.y) == vec3i(0, 1, 2)));
}

fn pair(p: vec2i, x: i32, y: i32) -> f32 {
    return raw(p + vec2i(x, y)) + raw(p - vec2i(x, y));
}

// A pixel's colour from its own sample, and the estimates for the colours that lie beside it, above
// it, on all four sides and on its diagonals.
fn assemble(p: vec2i, own: f32, beside: f32, above: f32, around: f32, diagonal: f32) -> vec4f {
    let site = phase(p);
    let in_red_row = select(vec3f(own, around, diagonal), vec3f(beside, own, above), site.x == 1);
    let in_blue_row = select(vec3f(above, own, beside), vec3f(diagonal, around, own), site.x == 1);
    return vec4f(select(in_red_row, in_blue_row, site.y == 1), 1.0);
}
