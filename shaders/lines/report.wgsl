// The peak list. Column x holds a track's floats, and below them a bit for each of its steps.

fn mask_pair(x: i32, y: i32) -> u32 {
    let masks = vec2u(vec2f(pieces_at(vec2i(x, y)).x, pieces_at(vec2i(x, y + 1)).x)) & vec2u(0xffffu);
    return masks.x | (masks.y << 16u);
}

fn shade(at: vec2f) -> vec4u {
    let x = i32(at.x);
    let y = 8 * (i32(at.y) - 1);
    let masks = vec4u(mask_pair(x, y), mask_pair(x, y + 2), mask_pair(x, y + 4), mask_pair(x, y + 6));
    return select(masks, bitcast<vec4u>(tracks_at(vec2i(x, 0))), y < 0);
}
