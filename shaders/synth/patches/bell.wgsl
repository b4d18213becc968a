// 64 partials: 32 modes, each a pair that beats from side to side. The first six are tuned like
// a church bell's and higher modes die sooner. Timbre strikes harder.
// envelope attack_ms=1 release_ms=2500
fn voice(v: Voice) -> vec2f {
    const modes = array(
        1.0, 0.5, 2.0, 1.2, 1.5, 3.0, 2.51, 2.66, 4.17, 3.35, 5.43, 4.52, 6.8, 5.04, 8.22, 6.11,
        7.37, 9.68, 8.85, 11.19, 10.31, 12.73, 11.92, 14.3, 13.46, 15.89, 15.12, 17.5, 16.71, 19.13, 18.34, 20.77,
    );
    let falloff = mix(0.78, 0.9, v.timbre) * exp(-0.12 * v.time);
    var level = 0.22 * exp(-0.7 * v.time);
    var sum = vec2f(0.0);
    for (var k = 0; k < 32; k++) {
        let pair = vec2f(sine(partial(modes[k])), sine(partial(modes[k] * 1.002)));
        sum += (pair + 0.35 * pair.yx) * level * audible(modes[k] * v.frequency);
        level *= falloff;
    }
    return sum;
}
