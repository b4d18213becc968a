// Singhal's sharpening, with the neighbours' coordinates worked out per vertex if FROM_VERTEX.

struct Neighbours {
    @builtin(position) position: vec4f,
    @location(0) centre: vec2f,
    @location(1) beside: vec4f,
    @location(2) above: vec4f,
}

fn pair(centre: vec2f, direction: vec2f) -> vec4f {
    let offset = direction * params.source_extent.zw;
    return vec4f(centre - offset, centre + offset);
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Neighbours {
    let centre = 2.0 * vec2f(f32(corner & 1u), f32(corner >> 1u));
    let position = clip(centre * target_size());
    return Neighbours(position, centre, pair(centre, vec2f(1.0, 0.0)), pair(centre, vec2f(0.0, 1.0)));
}

fn tap(point: vec2f) -> vec4f {
    return textureSampleLevel(source, bilinear, point, 0.0);
}

@fragment
fn fragment(given: Neighbours) -> @location(0) vec4f {
    let beside = select(pair(given.centre, vec2f(1.0, 0.0)), given.beside, FROM_VERTEX);
    let above = select(pair(given.centre, vec2f(0.0, 1.0)), given.above, FROM_VERTEX);
    return 5.0 * tap(given.centre) - tap(beside.xy) - tap(beside.zw) - tap(above.xy) - tap(above.zw);
}
