// Each workgroup counts a band of rows in its own memory, and adds its counts to the result once.

alias Output = array<atomic<u32>>;

const THREADS = 64u;

var<workgroup> counts: array<atomic<u32>, 256>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let size = vec2u(source_size());
    for (var y = group.x * params.band; y < min((group.x + 1u) * params.band, size.y); y++) {
        for (var x = thread; x < size.x; x += THREADS) {
            atomicAdd(&counts[u32(dot(levels(source_at(vec2i(vec2u(x, y)))), params.channel))], 1u);
        }
    }
    workgroupBarrier();
    for (var level = thread; level < 256u; level += THREADS) {
        atomicAdd(&output[level], atomicLoad(&counts[level]));
    }
}
