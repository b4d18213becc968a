// Keeps the edges that go on straight to both sides, and measures their direction from where their
// neighbours lie, which is several times finer than a gradient's.

// Six pixels to each side: a circle of radius 10 has turned too far by then.
const REACH_CELLS = 3.0;
const MAX_MISSES = 2.0;
// A miss right beside the edge counts for more, which ends the search early on most noise.
const NEAR_MISS = 1.5;
// About 25 degrees, which noise turns a faint gradient by.
const MIN_COSINE = 0.9;
// Neighbours are sought in a wedge, because the gradient is only a rough guide.
const WEDGE_PX = vec2f(0.5, 0.2);
const MAX_SCATTER_PX = 0.35;
// An edge votes this far to each side of its direction, and more as its neighbours scatter.
const MIN_DOUBT = radians(0.5);
const MAX_DOUBT = radians(4.0);
const DOUBT_SIGMAS = 2.0;
// Shading stops at the picture's border, which looks like an edge from this close.
const MARGIN_PX = 3.1;

fn shade(pair: vec2f) -> vec4f {
    let at = vec2f(voting_cell(vec2i(pair))) + 0.5;
    let own = unpack_edge(edges_at(vec2i(at)));
    let point = 2.0 * at + own.zw;
    let inset = min(point, 2.0 * edges_size() - point);
    let may_vote = is_edge(own) & (min(inset.x, inset.y) > MARGIN_PX);
    let gradient = select(vec2f(1.0), own.xy, may_vote);
    let candidate = candidate_through(point, gradient);
    let major = on_axes(point, candidate).x;
    let own_cell = floor(on_axes(at, candidate).x);
    let polarity = on_axes(gradient, candidate).y;

    // Sums of (1, t, d) and (tt, td, dd), for t along the candidate and d off it.
    var first = vec3f(1.0, 0.0, 0.0);
    var second = vec3f(0.0);
    // Hops go 1, -1, 2, -2 and so on, for as long as enough of them can still continue the edge.
    // That is tested at the end, since a software GPU runs one more round of a `for`.
    var allowed_misses = select(-1.0, MAX_MISSES, may_vote);
    var hop = 1.0;
    loop {
        let near = nearest_edge(candidate, own_cell + hop, MIN_COSINE);
        let t = near.x - major;
        let continues = (abs(near.y) < dot(WEDGE_PX, vec2f(1.0, abs(t)))) & (near.z * polarity > 0.0);
        allowed_misses -= f32(!continues) * select(1.0, NEAR_MISS, abs(hop) == 1.0);
        first += f32(continues) * vec3f(1.0, t, near.y);
        second += f32(continues) * vec3f(t * t, t * near.y, near.y * near.y);
        hop = f32(hop < 0.0) - hop;
        if hop > REACH_CELLS || allowed_misses < 0.0 {
            break;
        }
    }
    let spread = second - first.yyz * first.yzz / first.x;
    let turn = spread.y / spread.x;
    let scatter = sqrt(max(spread.z - turn * spread.y, 0.0) / (first.x - 2.0));
    // A slanted edge passes through two cells in some steps. One votes, so that votes measure length.
    let next = relative_to(candidate, floor(on_axes(at, candidate)) + vec2f(0.0, 1.0), MIN_COSINE);
    let is_doubled = abs(next.y) < WEDGE_PX.x;
    if allowed_misses < 0.0 || scatter > MAX_SCATTER_PX || is_doubled {
        return vec4f(0.0);
    }
    let normal = sign(polarity) * on_axes(vec2f(-candidate.y - turn, 1.0), candidate);
    let doubt = min(MIN_DOUBT + DOUBT_SIGMAS * scatter * inverseSqrt(spread.x), MAX_DOUBT);
    return pack_direction(doubt, atan2(normal.y, normal.x));
}
