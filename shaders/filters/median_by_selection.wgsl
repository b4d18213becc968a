// Generated: `select_median`, a fixed sequence of these exchanges.

fn order(low: ptr<function, vec4f>, high: ptr<function, vec4f>) {
    let lower = min(*low, *high);
    *high = max(*low, *high);
    *low = lower;
}

fn shade(at: vec2f) -> vec4f {
    return select_median(vec2i(at));
}
