// Needs `border`, from `mirror.wgsl` or `repeat.wgsl`.

const SOBEL = 2.0;

// The x and y derivatives of each channel of `source` over the 3 by 3 pixels around `p`. The middle
// row or column counts twice for Sobel, once for Prewitt.
fn derivatives(p: vec2i, middle: f32) -> mat2x4f {
    let before = border(p - 1);
    let after = border(p + 1);
    let falling = source_at(after) - source_at(before);
    let rising = source_at(vec2i(after.x, before.y)) - source_at(vec2i(before.x, after.y));
    let across = source_at(vec2i(after.x, p.y)) - source_at(vec2i(before.x, p.y));
    let down = source_at(vec2i(p.x, after.y)) - source_at(vec2i(p.x, before.y));
    return mat2x4f(falling + rising + middle * across, falling - rising + middle * down);
}
