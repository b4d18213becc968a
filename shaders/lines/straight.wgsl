// Keeps the edges that go on straight to both sides, and measures their direction from where their
// neighbours lie, which is several times finer than a gradient's.
// Writes (how far the direction may be off, the normal's angle, offset from the cell's centre), or zeros.

const REACH_CELLS = 3;
const MIN_EDGES = 5.0;
// About 25 degrees, which noise turns a faint gradient by.
const MIN_COSINE = 0.9;
// Neighbours are sought in a wedge, because the gradient is only a rough guide.
const WEDGE_PX = vec2f(0.5, 0.2);
const MAX_SCATTER_PX = 0.35;
const MIN_DOUBT = radians(1.2);
const MAX_DOUBT = radians(4.0);
const DOUBT_SIGMAS = 2.0;

fn shade(at: vec2f) -> vec4f {
    let own = edges_at(vec2i(at));
    let is_edge = dot(own.xy, own.xy) > 0.0;
    let point = 2.0 * at + own.zw;
    let gradient = select(vec2f(1.0), own.xy, is_edge);
    let track = track_through(point, gradient);
    let major = on_axes(point, track).x;
    let own_cell = floor(on_axes(at, track).x);
    let polarity = on_axes(gradient, track).y;

    // Sums of (1, t, d) and (tt, td, dd), for t along the track and d off it.
    var first = vec3f(1.0, 0.0, 0.0);
    var second = vec3f(0.0);
    for (var i = select(REACH_CELLS, -REACH_CELLS, is_edge); i < REACH_CELLS; i++) {
        let near = nearest_edge(track, own_cell + f32(i + i32(i >= 0)), MIN_COSINE);
        let t = near.x - major;
        let continues = (abs(near.y) < dot(WEDGE_PX, vec2f(1.0, abs(t)))) & (near.z * polarity > 0.0);
        first += f32(continues) * vec3f(1.0, t, near.y);
        second += f32(continues) * vec3f(t * t, t * near.y, near.y * near.y);
    }
    let spread = second - first.yyz * first.yzz / first.x;
    let turn = spread.y / spread.x;
    let scatter = sqrt(max(spread.z - turn * spread.y, 0.0) / (first.x - 2.0));
    if first.x < MIN_EDGES || scatter > MAX_SCATTER_PX {
        return vec4f(0.0);
    }
    let normal = on_axes(vec2f(-track.y - turn, 1.0), track);
    let doubt = min(MIN_DOUBT + DOUBT_SIGMAS * scatter * inverseSqrt(spread.x), MAX_DOUBT);
    return vec4f(doubt, atan2(normal.y, normal.x), own.zw);
}
