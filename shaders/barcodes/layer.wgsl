// A layer of the network whose 3×3 taps lie `dilation` cells apart.

fn weights(index: i32) -> vec4f {
    return params.weights[index];
}

fn shade(at: vec2f) -> vec4u {
    var sums = biases();
    for (var tap = 0; tap < 9; tap++) {
        sums += weigh(tap, unpack(source_at(vec2i(at) + params.dilation * vec2i(tap % 3 - 1, tap / 3 - 1))));
    }
    return zero_in_border(source_at(vec2i(at)), rectified(sums));
}
