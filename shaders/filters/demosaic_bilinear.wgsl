// As in OpenCV, the outermost pixels copy their inner neighbours.
fn shade(at: vec2f) -> vec4f {
    let p = max(min(vec2i(at), vec2i(source_size()) - 2), vec2i(1));
    let beside = pair(p, 1, 0) / 2.0;
    let above = pair(p, 0, 1) / 2.0;
    let diagonal = (pair(p, 1, 1) + pair(p, 1, -1)) / 4.0;
    return assemble(p, raw(p), beside, above, (beside + above) / 2.0, diagonal);
}
