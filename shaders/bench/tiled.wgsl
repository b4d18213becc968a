// The blur of `blur.wgsl` in one dispatch: a workgroup keeps its tile's blurred rows in shared memory.

alias Output = array<u32>;

const SIDE = 16;
const RADIUS = 3;
const WEIGHTS = array(1.0, 6.0, 15.0, 20.0, 15.0, 6.0, 1.0);

var<workgroup> rows: array<array<vec4f, SIDE>, SIDE + 2 * RADIUS>;

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(global_invocation_id) pixel: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let own = vec2i(thread.xy);
    for (var y = own.y; y < SIDE + 2 * RADIUS; y += SIDE) {
        var sum = vec4f(0.0);
        for (var tap = 0; tap <= 2 * RADIUS; tap++) {
            sum += WEIGHTS[tap] * source_at(vec2i(pixel.xy) + vec2i(tap, y - own.y) - RADIUS);
        }
        rows[y][own.x] = sum / 64.0;
    }
    workgroupBarrier();
    var sum = vec4f(0.0);
    for (var tap = 0; tap <= 2 * RADIUS; tap++) {
        sum += WEIGHTS[tap] * rows[own.y + tap][own.x];
    }
    if all(vec2f(pixel.xy) < target_size()) {
        output[pixel.y * output_stride() + pixel.x] = pack4x8unorm(sum / 64.0);
    }
}
