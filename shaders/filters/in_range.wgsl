// A range whose low end is above its high end wraps around, as hues do.
fn pixel(color: vec4f) -> vec4f {
    let c = levels(color).rgb;
    let ends_met = step(params.low, c) + step(c, params.high);
    return vec4f(f32(all(ends_met + vec3f(params.low > params.high) >= vec3f(2.0))));
}
