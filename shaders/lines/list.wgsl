// Entry `index` of `list`, which fills its rows in order.
fn listed(index: u32) -> vec4f {
    let width = u32(list_size().x);
    return list_at(vec2i(vec2u(index % width, index / width)));
}
