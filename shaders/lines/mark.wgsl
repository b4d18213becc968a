// For draws whose vertex shader does all the work: every fragment is its primitive's `value`.

struct Mark {
    @builtin(position) place: vec4f,
    @location(0) @interpolate(flat, either) value: vec4f,
}

fn mark(at: vec2f, value: vec4f, is_drawn: bool) -> Mark {
    let nowhere = vec4f(-2.0, -2.0, 0.0, 1.0);
    return Mark(select(nowhere, clip(at), is_drawn), value);
}

@fragment
fn fragment(@location(0) @interpolate(flat, either) value: vec4f) -> @location(0) vec4f {
    return value;
}
