// Whole 8-bit levels, which compare and add without rounding error.
fn levels(color: vec4f) -> vec4f {
    return round(color * 255.0);
}
