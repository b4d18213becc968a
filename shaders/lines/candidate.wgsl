// A candidate is a line as (intercept, slope, major axis): minor = intercept + slope * major.
const NO_CANDIDATE = 0.0;
const ALONG_X = 1.0;
const ALONG_Y = 2.0;

// From (x, y) to (major, minor), and back.
fn on_axes(v: vec2f, candidate: vec3f) -> vec2f {
    return select(v, v.yx, candidate.z == ALONG_Y);
}

fn candidate_through(point: vec2f, normal: vec2f) -> vec3f {
    let axes = vec3f(0.0, 0.0, select(ALONG_X, ALONG_Y, abs(normal.x) > abs(normal.y)));
    let across = on_axes(normal, axes);
    let slope = -across.x / across.y;
    return vec3f(dot(on_axes(point, axes), vec2f(-slope, 1.0)), slope, axes.z);
}

// A candidate is traced in pieces, in parallel. A piece's first float is hits * HIT_UNIT + a bit for each step.
const PIECE_STEPS = 16.0;
const HIT_UNIT = 65536.0;
