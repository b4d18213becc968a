// Each candidate as an upright tile, with some of its quiet zone. `outlines` holds three texels for each
// tile: the columns of the homography from the unit square to the candidate.
fn shade(at: vec2f) -> vec4f {
    let tile = floor(at / TILE);
    let first = vec2i(tile) * vec2i(3, 1);
    let to_source = mat3x3f(outlines_at(first).xyz, outlines_at(first + vec2i(1, 0)).xyz, outlines_at(first + vec2i(2, 0)).xyz);
    let p = to_source * vec3f((at - tile * TILE - MARGIN) / (TILE - 2.0 * MARGIN), 1.0);
    return vec4f(luma(source_sample(p.xy / max(p.z, 1e-6))));
}
