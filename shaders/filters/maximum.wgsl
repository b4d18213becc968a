fn shade(at: vec2f) -> vec4f {
    let first = vec2i(at) * params.block;
    let end = min(first + params.block, vec2i(source_size()));
    var highest = source_at(first);
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            highest = max(highest, source_at(vec2i(x, y)));
        }
    }
    return highest;
}
