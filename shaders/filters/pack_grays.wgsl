// Four pixels of one channel to a texel, as `lib/unpack.wgsl` takes them.
fn shade(at: vec2f) -> vec4f {
    let p = vec2i(at) * vec2i(4, 1);
    let right = vec2i(1, 0);
    return params.channel * mat4x4f(source_at(p), source_at(p + right), source_at(p + 2 * right), source_at(p + 3 * right));
}
