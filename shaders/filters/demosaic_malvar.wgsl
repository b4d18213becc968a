// Malvar, He and Cutler (2004): bilinear estimates, corrected by the curvature of the pixel's own colour.
fn shade(at: vec2f) -> vec4f {
    let p = vec2i(at);
    let own = raw(p);
    let near = vec2f(pair(p, 1, 0), pair(p, 0, 1));
    let far = vec2f(pair(p, 2, 0), pair(p, 0, 2));
    let corners = pair(p, 1, 1) + pair(p, 1, -1);
    let in_line = (5.0 * own + 4.0 * near - far + 0.5 * far.yx - corners) / 8.0;
    let around = (4.0 * own + 2.0 * (near.x + near.y) - (far.x + far.y)) / 8.0;
    let diagonal = (6.0 * own + 2.0 * corners - 1.5 * (far.x + far.y)) / 8.0;
    return assemble(p, own, in_line.x, in_line.y, around, diagonal);
}
