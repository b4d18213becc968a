// Every harmonic at 1/n, as many as the sample rate allows. Timbre mellows the upper ones.
fn voice(v: Voice) -> vec2f {
    var sum = 0.0;
    var level = 0.54;
    for (var n = 1.0; n < 256.0 && audible(n * v.frequency) > 0.0; n += 1.0) {
        sum += sine(partial(n)) * audible(n * v.frequency) * level / n;
        level *= 0.3 * v.timbre - 1.0;
    }
    return vec2f(sum);
}
