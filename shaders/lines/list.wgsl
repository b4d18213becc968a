// Entry `index` of `list`, which fills its rows in order.
fn listed(index: u32) -> vec4f {
    let width = u32(list_size().x);
    return list_at(vec2i(vec2u(index % width, index / width)));
}

// Where a vertex goes to draw nothing.
const NOWHERE = vec4f(-2.0, -2.0, 0.0, 1.0);
