// The accumulator's coordinates. A column is a normal, and a row a distance along it from the centre.
//
// Normals turn from -90 to 90 degrees. PClines' have an L1 length of 1, so a point's votes are straight
// in each half: T runs from the -y axis to the x axis, and S from there to the y axis. Polar normals
// have an L2 length of 1, and the votes are a sinusoid.
//
// Votes for the two polarities are kept apart, in two channels, so that the sides of a narrow bar make
// two peaks. An unwrapped column follows the gradient round the whole circle, and so tells which.
//
// params.space is (columns, rows, the picture's centre); POLAR is a constant.

const HALF_TURN = radians(180.0);

fn normal_of(column: f32) -> vec2f {
    let side = 2.0 * column / params.space.x - 1.0;
    let angle = 0.5 * HALF_TURN * side;
    return select(vec2f(1.0 - abs(side), side), vec2f(cos(angle), sin(angle)), POLAR);
}

// Goes on past the accumulator's sides as the angle does.
fn column_of(angle: f32) -> f32 {
    let half_turns = round(angle / HALF_TURN);
    let rest = angle - half_turns * HALF_TURN;
    let side = select(sin(rest) / (cos(rest) + abs(sin(rest))), 2.0 * rest / HALF_TURN, POLAR);
    return params.space.x * (half_turns + 0.5 + 0.5 * side);
}

fn wrapped(column: f32) -> f32 {
    return column - params.space.x * floor(column / params.space.x);
}

// (1, 0) or (0, 1).
fn channel_of(column: f32) -> vec2f {
    let second = step(0.5, fract(0.5 * column / params.space.x));
    return vec2f(1.0 - second, second);
}

fn row_of(column: f32, point: vec2f) -> f32 {
    return dot(normal_of(column), point - params.space.zw) + 0.5 * params.space.y;
}

// The line at a place in the accumulator: (a point on it, its normal).
fn line_at(place: vec2f) -> vec4f {
    let normal = normal_of(place.x);
    return vec4f(params.space.zw + normal * (place.y - 0.5 * params.space.y) / dot(normal, normal), normal);
}
