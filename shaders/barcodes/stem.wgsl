// The network's first layer: a cell's own channels, Ando's maps and the saliency, mixed down to eight.
fn shade(at: vec2f) -> vec4u {
    let p = vec2i(at);
    let own = unpack(cells_at(p));
    let windowed = mat2x4f(unpack(maps_at(p))[0], vec4f(saliency(p), powers(own[0])));
    return zero_in_border(cells_at(p), rectified(biases() + weigh(0, own) + weigh(1, windowed)));
}
