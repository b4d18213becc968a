// Black if the picture's opaque parts are light, else white.

const SAMPLES = 1024;
const LIGHT = 0.7;
// Steps by the plastic number cover the picture evenly, and fall in step with no module grid.
const STEP = vec2f(0.7548777, 0.5698403);

fn shade(at: vec2f) -> vec4f {
    var lightness = 0.0;
    for (var i = 0; i < SAMPLES; i++) {
        let color = source_at(vec2i(fract(f32(i) * STEP) * source_size()));
        lightness += color.a * (luma(color) - LIGHT);
    }
    return vec4f(vec3f(step(lightness, 0.0)), 1.0);
}
