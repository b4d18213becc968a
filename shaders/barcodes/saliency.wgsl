// The 1D and 2D saliency: Ando's maps (see ando.wgsl) under a box filter of 3×3 cells. A cell keeps
// only the stronger kind, as a half plus or minus half its strength: above for 1D, below for 2D.
//   r: the saliency, whose peaks seed regions     g: the same without the box, which outlines them
//   b, a: the direction and the weight, unchanged

// Two bilinear taps this far to each side weigh three texels equally.
const BOX_TAP = 2.0 / 3.0;

fn stronger(kinds: vec2f) -> f32 {
    return 0.5 + 0.5 * select(-kinds.y, kinds.x, kinds.x > kinds.y);
}

fn shade(at: vec2f) -> vec4f {
    let diagonal = maps_sample(at - BOX_TAP) + maps_sample(at + BOX_TAP);
    let across = vec2f(BOX_TAP, -BOX_TAP);
    let boxed = (diagonal + maps_sample(at - across) + maps_sample(at + across)) / 4.0;
    let own = maps_at(vec2i(at));
    return vec4f(stronger(boxed.rg), stronger(own.rg), own.ba);
}
