// Lists fill their rows in order.
fn slot_of(index: u32) -> vec2i {
    let width = u32(list_size().x);
    return vec2i(vec2u(index % width, index / width));
}

fn listed(index: u32) -> vec4f {
    return list_at(slot_of(index));
}
