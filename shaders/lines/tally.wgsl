// One point for each voter, on the bin that it picked.

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let choice = listed(index);
    return select(NOWHERE, clip(choice.xy + 0.5), choice.w > 0.0);
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4f(1.0);
}
