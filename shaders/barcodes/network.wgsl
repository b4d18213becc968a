// What the network's layers share. Each defines `weights(index)`: two vectors of biases, then for each tap
// and each of its eight inputs two vectors of weights, one for each half of the outputs.

fn biases() -> mat2x4f {
    return mat2x4f(weights(0), weights(1));
}

fn weigh_four(first: i32, inputs: vec4f) -> vec4f {
    return mat4x4f(weights(first), weights(first + 2), weights(first + 4), weights(first + 6)) * inputs;
}

// What one tap adds to the outputs.
fn weigh(tap: i32, inputs: mat2x4f) -> mat2x4f {
    let first = 2 + 16 * tap;
    let low = weigh_four(first, inputs[0]) + weigh_four(first + 8, inputs[1]);
    return mat2x4f(low, weigh_four(first + 1, inputs[0]) + weigh_four(first + 9, inputs[1]));
}

// A leaky rectifier.
fn rectified(sums: mat2x4f) -> vec4u {
    return pack(max(sums[0], 0.25 * sums[0]), max(sums[1], 0.25 * sums[1]));
}
