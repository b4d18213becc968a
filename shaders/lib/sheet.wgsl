// Draws each crop as a rectangle of the atlas, four greys to a texel. Row i of `crops` holds crop i:
// its rectangle in texels, then the columns of its homography. The shader that uses this
// defines `fill`, which gives one texel of a crop.

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) across: vec4f,
    @location(1) @interpolate(flat) down: vec3f,
    @location(2) @interpolate(flat) origin: vec3f,
    @location(3) @interpolate(flat) top_left: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let crop = i32(index / 6u);
    // Two triangles: corners 0, 1, 2 and 1, 2, 3.
    let corner = index % 3u + (index / 3u) % 2u;
    let rectangle = crops_at(vec2i(0, crop));
    let position = rectangle.xy + rectangle.zw * vec2f(f32(corner & 1u), f32(corner >> 1u));
    let across = crops_at(vec2i(1, crop));
    return Corner(clip(position), across, crops_at(vec2i(2, crop)).xyz, crops_at(vec2i(3, crop)).xyz, rectangle.xy);
}

@fragment
fn fragment(
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) across: vec4f,
    @location(1) @interpolate(flat) down: vec3f,
    @location(2) @interpolate(flat) origin: vec3f,
    @location(3) @interpolate(flat) top_left: vec2f,
) -> @location(0) vec4f {
    return fill(floor(position.xy) - top_left, across, down, origin);
}
