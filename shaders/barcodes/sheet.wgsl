// Lays every scale's cells on one sheet, so that the later passes and the readback run once: the
// finest on the left, the others in a column beside it. `places[n]` has scale n's first cell in xy,
// and in zw where its share of the sheet begins. A scale's edge cells repeat around it.
fn shade(at: vec2f) -> vec4u {
    let p = vec2i(at);
    if p.x < i32(params.places[1].z) {
        return scale0_at(p);
    }
    let y = u32(p.y);
    if y < params.places[2].w {
        return scale1_at(p - vec2i(params.places[1].xy));
    }
    if y < params.places[3].w {
        return scale2_at(p - vec2i(params.places[2].xy));
    }
    if y < params.places[4].w {
        return scale3_at(p - vec2i(params.places[3].xy));
    }
    if y < params.places[5].w {
        return scale4_at(p - vec2i(params.places[4].xy));
    }
    if y < params.places[6].w {
        return scale5_at(p - vec2i(params.places[5].xy));
    }
    return scale6_at(p - vec2i(params.places[6].xy));
}
