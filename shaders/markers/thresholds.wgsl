// Each tile's two thresholds, from the 3 by 3 tiles around it, and whether it has the contrast for each.

// White must exceed black by these factors and levels; less is noise, or print too faint for a marker.
// A deep cut is of use only in strong contrast.
const MIN_RATIOS = vec2f(1.45, 2.5);
const MIN_DIFFERENCE = 6.0 / 255.0;
// The threshold lies this far from the local mean to the midpoint of the local range. The mean alone sinks
// into the noise of a wide black area; the midpoint alone is thrown by one glint.
const MIDPOINT_SHARE = 0.65;
// Konrad's C, as a share of the local range. It keeps a narrow, blurred quiet zone light.
const OFFSET = 0.03;
// Where in the local range the deep threshold lies: under white paper in shadow, over black ink in light.
const DEEP = 0.22;

fn shade(at: vec2f) -> vec4f {
    var darkest = 1.0;
    var lightest = 0.0;
    var mean = 0.0;
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let tile = levels_at(vec2i(at) + vec2i(x, y));
            darkest = min(darkest, tile.r);
            mean += tile.g * f32((2 - abs(x)) * (2 - abs(y))) / 16.0;
            lightest = max(lightest, tile.b);
        }
    }
    let range = lightest - darkest;
    let middle = mix(mean, darkest + range / 2.0, MIDPOINT_SHARE) - OFFSET * range;
    return vec4f(middle, darkest + DEEP * range, step(darkest * MIN_RATIOS + MIN_DIFFERENCE, vec2f(lightest)));
}
