// Odd harmonics at 1/n², as many as the sample rate allows. Timbre brightens the upper ones.
fn voice(v: Voice) -> vec2f {
    var sum = 0.0;
    var level = 0.81;
    for (var n = 1.0; n < 128.0 && audible(n * v.frequency) > 0.0; n += 2.0) {
        sum += sine(partial(n)) * audible(n * v.frequency) * level / mix(n * n, 2.0 * n - 1.0, v.timbre);
        level = -level;
    }
    return vec2f(sum);
}
