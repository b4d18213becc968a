// The first triangle copies the picture. Each later one draws a ring on the strongest corner of one
// cell of `cell_peaks.wgsl`.

const RING_COLOR = vec4f(1.0, 0.1, 0.2, 1.0);

struct Corner {
    @builtin(position) position: vec4f,
    // From the ring's centre, in radii. Far outside for the copy.
    @location(0) offset: vec2f,
}

const COPY = 100.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let tip = vec2f(f32(index % 3u == 1u), f32(index % 3u == 2u));
    if index < 3u {
        return Corner(clip(2.0 * tip * target_size()), vec2f(COPY));
    }
    let number = i32(index / 3u) - 1;
    let columns = i32(peaks_size().x);
    let cell = vec2i(number % columns, number / columns);
    let peak = peaks_at(cell).x;
    let place = (vec2u(bitcast<u32>(peak)) >> vec2u(0u, 3u)) & vec2u(7u);
    let centre = vec2f(cell * params.cell) + vec2f(place) + 0.5;
    let is_corner = peak > params.quality * highest_at(vec2i(0)).x;
    let offset = 4.0 * tip - 1.0;
    return Corner(clip(centre + offset * params.radius * f32(is_corner)), offset);
}

@fragment
fn fragment(@builtin(position) at: vec4f, @location(0) offset: vec2f) -> @location(0) vec4f {
    if offset.x > COPY / 2.0 {
        return source_at(vec2i(at.xy));
    }
    if abs(length(offset) - 0.8) > 0.2 {
        discard;
    }
    return RING_COLOR;
}
