//! Quadrilaterals from the straight pieces of contours, for markers that make no shape of their own: those
//! under a finger or a cable, and those that touch something dark.

use glam::{Vec2, Vec4};

use super::blobs::Bitmap;
use super::contours;
use crate::geometry::Quad;

/// Lengths are in the bitmap's pixels. Shorter pieces are mostly those of letters.
const MIN_SEGMENT_PX: f32 = 6.0;
/// How far a contour may stray from a segment: the steps of a slanted edge, and a little noise.
const STRAIGHT_PX: f32 = 1.3;
/// Blur rounds a corner, so its two segments may end this far apart.
const CORNER_GAP_PX: f32 = 6.0;
/// The sine of the sharpest or bluntest corner, and the cosine of the most that opposite sides converge.
const MIN_CORNER_SINE: f32 = 0.5;
const MIN_PARALLEL: f32 = 0.92;
/// A quadrilateral's support is the share of its perimeter that the segments of its two corners run along.
const MIN_SUPPORT: f32 = 0.45;
/// Every two corners are compared, so only this many are kept, those with the longest segments.
const MAX_CORNERS: usize = 600;

/// A straight piece of a contour, with the dark side on its right.
#[derive(Clone, Copy)]
struct Segment {
    from: Vec2,
    direction: Vec2,
    length: f32,
}

/// Where one segment ends and another begins, around something dark.
struct Corner {
    point: Vec2,
    arriving: Segment,
    leaving: Segment,
}

/// Dark quadrilaterals, clockwise, of which two opposite corners are whole. The best supported come first, and
/// each corner is in one at most.
pub fn quads(bitmap: &Bitmap, is_plausible: impl Fn(&Quad) -> bool) -> Vec<Quad> {
    let mut segments = Vec::new();
    contours::for_each(bitmap, 6 * MIN_SEGMENT_PX as usize, |contour| split(contour, &mut segments));
    let corners = corners(segments);
    let mut pairs = Vec::new();
    for (first, one) in corners.iter().enumerate() {
        for (second, other) in corners[..first].iter().enumerate() {
            pairs.extend(one.across_from(other).map(|(support, quad)| (support, quad, [first, second])));
        }
    }
    pairs.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let (mut is_taken, mut quads) = (vec![false; corners.len()], Vec::new());
    for (_, quad, pair) in pairs {
        if pair.iter().all(|&corner| !is_taken[corner]) && is_plausible(&quad) {
            pair.iter().for_each(|&corner| is_taken[corner] = true);
            quads.push(quad);
        }
    }
    quads
}

/// Douglas and Peucker's splitting of a closed contour. Pieces that are too short are dropped.
fn split(contour: &[Vec2], segments: &mut Vec<Segment>) {
    let mut pieces = vec![contour];
    while let Some(piece) = pieces.pop() {
        let chord = piece[piece.len() - 1] - piece[0];
        let length = chord.length();
        // A piece that ends where it began is split far from there, at its middle.
        let farthest =
            if length < 2.0 { Some(piece.len() / 2) } else { farthest(piece, chord.perp() / length) };
        if let Some(farthest) = farthest {
            pieces.extend(
                [&piece[..=farthest], &piece[farthest..]]
                    .into_iter()
                    .filter(|part| part.len() as f32 > MIN_SEGMENT_PX),
            );
        } else if length >= MIN_SEGMENT_PX {
            segments.extend(Segment::through(piece));
        }
    }
}

/// The index of the point of `piece` that lies farthest from its chord, if that is more than [`STRAIGHT_PX`]. Points
/// go four at a time, and the up to three left over are skipped: they lie next to the chord's end.
fn farthest(piece: &[Vec2], normal: Vec2) -> Option<usize> {
    let chord = normal.dot(piece[0]);
    let (mut most, mut places, mut next) =
        (Vec4::splat(STRAIGHT_PX), Vec4::ZERO, Vec4::new(0.0, 1.0, 2.0, 3.0));
    for &[a, b, c, d] in piece.as_chunks().0 {
        let off = (Vec4::new(a.x, b.x, c.x, d.x) * normal.x + Vec4::new(a.y, b.y, c.y, d.y) * normal.y
            - chord)
            .abs();
        places = Vec4::select(off.cmpgt(most), next, places);
        (most, next) = (most.max(off), next + 4.0);
    }
    let lane = most.max_position();
    (most[lane] > STRAIGHT_PX).then_some(places[lane] as usize)
}

/// Wherever one of `segments` ends near the start of another that turns right from it.
fn corners(mut segments: Vec<Segment>) -> Vec<Corner> {
    segments.sort_unstable_by(|a, b| a.from.y.total_cmp(&b.from.y));
    let mut corners = Vec::new();
    for &arriving in &segments {
        let end = arriving.from + arriving.direction * arriving.length;
        let near = &segments[segments.partition_point(|other| other.from.y < end.y - CORNER_GAP_PX)..];
        for &leaving in near.iter().take_while(|other| other.from.y < end.y + CORNER_GAP_PX) {
            if leaving.from.distance_squared(end) < CORNER_GAP_PX.powi(2)
                && arriving.direction.perp_dot(leaving.direction) > MIN_CORNER_SINE
            {
                corners.push(Corner { point: arriving.meeting(&leaving), arriving, leaving });
            }
        }
    }
    if corners.len() > MAX_CORNERS {
        corners.sort_unstable_by(|a, b| b.reach().total_cmp(&a.reach()));
        corners.truncate(MAX_CORNERS);
    }
    corners
}

impl Segment {
    /// Through the means of both halves of `points`, without their ends, which bend into the corners.
    fn through(points: &[Vec2]) -> Option<Self> {
        let middle = &points[points.len() / 8..points.len() - points.len() / 8];
        let mean = |points: &[Vec2]| points.iter().sum::<Vec2>() / points.len() as f32;
        let [a, b] = <[_; 2]>::from(middle.split_at(middle.len() / 2)).map(mean);
        let direction = (b - a).try_normalize()?;
        let from = a + direction * direction.dot(points[0] - a);
        Some(Self { from, direction, length: direction.dot(points[points.len() - 1] - from) })
    }

    /// Where the lines of two segments cross.
    fn meeting(&self, other: &Self) -> Vec2 {
        self.from
            + self.direction * (other.from - self.from).perp_dot(other.direction)
                / self.direction.perp_dot(other.direction)
    }
}

impl Corner {
    fn reach(&self) -> f32 {
        self.arriving.length + self.leaving.length
    }

    /// The quadrilateral with this corner and `other` opposite, and its support.
    fn across_from(&self, other: &Self) -> Option<(f32, Quad)> {
        let reach = self.reach() + other.reach();
        let is_opposite = |a: Segment, b: Segment| a.direction.dot(b.direction) < -MIN_PARALLEL;
        if self.point.distance_squared(other.point) > reach * reach
            || !is_opposite(self.arriving, other.arriving)
            || !is_opposite(self.leaving, other.leaving)
        {
            return None;
        }
        let quad = Quad([
            self.point,
            self.leaving.meeting(&other.arriving),
            other.point,
            other.leaving.meeting(&self.arriving),
        ]);
        let (mut perimeter, mut supported) = (0.0, 0.0);
        for ((from, to), segment) in
            quad.sides().into_iter().zip([self.leaving, other.arriving, other.leaving, self.arriving])
        {
            let side = Some(segment.direction.dot(to - from)).filter(|&side| side > MIN_SEGMENT_PX)?;
            // A segment that runs on past the corner counts against the side, as one that falls short does.
            (perimeter, supported) = (perimeter + side, supported + side - (side - segment.length).abs());
        }
        Some((supported / perimeter, quad)).filter(|&(support, _)| support >= MIN_SUPPORT)
    }
}
