// A row kernel over four grey pixels at once, which share their loads. Generated: `border`, and a
// `fold_window` that runs three taps past the kernel's end.

// Each pixel's weight is the one that its left neighbour had for the tap before.
var<private> weights: vec4f;

fn tap(sums: vec4f, p: vec2i, weight: f32) -> vec4f {
    weights = vec4f(weight, weights.xyz);
    return sums + weights * source_at(border(p)).r;
}

fn shade(at: vec2f) -> vec4f {
    return fold_window(vec4f(0.0), vec2i(at) * vec2i(4, 1));
}
