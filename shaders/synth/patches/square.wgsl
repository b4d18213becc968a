// Odd harmonics at 1/n, as many as the sample rate allows. Timbre mellows the upper ones.
fn voice(v: Voice) -> vec2f {
    var sum = 0.0;
    var level = 1.0;
    for (var n = 1.0; n < 512.0 && audible(n * v.frequency) > 0.0; n += 2.0) {
        sum += sine(partial(n)) * audible(n * v.frequency) * level / n;
        level *= 1.0 - 0.5 * v.timbre;
    }
    return vec2f(sum);
}
