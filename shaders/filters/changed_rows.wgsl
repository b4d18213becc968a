// Pixel x is set if row x differs between the two images.
fn shade(at: vec2f) -> vec4f {
    var changed = false;
    for (var p = vec2i(0, i32(at.x)); p.x < i32(before_size().x); p.x++) {
        changed = changed || any(before_at(p) != after_at(p));
    }
    return vec4f(f32(changed));
}
