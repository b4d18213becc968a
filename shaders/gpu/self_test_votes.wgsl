// Every point lands on the top pixel, and adds 1 and the half-way value of a ramp.

@vertex
fn vertex() -> @builtin(position) vec4f {
    return clip(vec2f(0.5));
}

@fragment
fn fragment() -> @location(0) vec4f {
    let half_way = round(8.0 * ramp_sample(vec2f(1.0, 0.5)).r) / 8.0;
    return vec4f(1.0, half_way, 0.0, 0.0);
}
