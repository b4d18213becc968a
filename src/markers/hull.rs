//! The convex hull of a blob, and the quadrilaterals around it. All run clockwise.

use glam::Vec2;

use super::blobs::{Blob, Span};
use crate::geometry::Quad;

/// Andrew's monotone chain: down the right side, then up the left.
pub fn convex_hull(blob: &Blob) -> Vec<Vec2> {
    let point = |x: f32, row: usize| Vec2::new(x, (blob.top as usize + row) as f32 + 0.5);
    let right = bulges(blob.rows, |row| row.end as i32);
    let right = right.iter().map(|&row| point(blob.rows[row].end as f32 - 0.5, row));
    let left = bulges(blob.rows, |row| -(row.start as i32));
    let left = left.iter().rev().map(|&row| point(blob.rows[row].start as f32 + 0.5, row));
    let first = right.clone().take(1);
    let mut hull: Vec<Vec2> = Vec::with_capacity(32);
    for point in right.chain(left).chain(first) {
        while let [.., before, last] = hull[..]
            && (last - before).perp_dot(point - last) <= 0.0
        {
            hull.pop();
        }
        hull.push(point);
    }
    hull.pop();
    hull
}

/// The first and last of two or more `rows`, and those that `reach` out beyond the line between their
/// neighbours. No other can be on the hull, and this costs far less than finding that out there.
fn bulges(rows: &[Span], reach: impl Fn(Span) -> i32) -> Vec<usize> {
    let (mut kept, mut count) = (vec![0; rows.len()], 1);
    for (above, three) in rows.windows(3).enumerate() {
        kept[count] = above + 1;
        count += usize::from(2 * reach(three[1]) > reach(three[0]) + reach(three[2]));
    }
    kept[count] = rows.len() - 1;
    kept.truncate(count + 1);
    kept
}

pub fn area(hull: &[Vec2]) -> f32 {
    hull.windows(2).map(|side| (side[0] - hull[0]).perp_dot(side[1] - hull[0])).sum::<f32>() / 2.0
}

/// The smallest parallelogram around a convex polygon. It lies along two of the polygon's sides.
pub fn enclosing_parallelogram(hull: &[Vec2]) -> Option<Quad> {
    // For each side, its inward normal, and the least and greatest distance of the polygon along that.
    let strip = |side: usize| {
        let normal = (hull[wrapped(side + 1, hull.len())] - hull[side]).perp();
        (
            normal,
            normal.dot(hull[side]),
            hull.iter().fold(f32::MIN, |most, point| most.max(normal.dot(*point))),
        )
    };
    let strips: Vec<_> = (0..hull.len()).map(strip).collect();
    let mut best = (f32::MAX, None);
    for a in &strips {
        for b in &strips {
            let area = (a.2 - a.1) * (b.2 - b.1) / a.0.perp_dot(b.0);
            if area > 0.0 && area < best.0 {
                best = (area, Some((a, b)));
            }
        }
    }
    let (a, b) = best.1?;
    let meet = |along_a: f32, along_b: f32| (a.0.perp() * along_b - b.0.perp() * along_a) / a.0.perp_dot(b.0);
    Some(Quad([meet(a.1, b.1), meet(a.2, b.1), meet(a.2, b.2), meet(a.1, b.2)]))
}

/// Drops one side at a time, by extending its neighbours until they meet: always the side that adds
/// the least area.
pub fn enclosing_quad(mut polygon: Vec<Vec2>) -> Option<Quad> {
    let mut drops: Vec<_> = (0..polygon.len()).map(|side| without_side(&polygon, side)).collect();
    while polygon.len() > 4 {
        let (side, &(added, meeting)) = drops.iter().enumerate().min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
        if !added.is_finite() {
            return None;
        }
        let next = wrapped(side + 1, polygon.len());
        polygon[next] = meeting;
        polygon.remove(side);
        drops.remove(side);
        for near in 0..4 {
            let changed = wrapped(wrapped(side + near, polygon.len()) + polygon.len() - 2, polygon.len());
            drops[changed] = without_side(&polygon, changed);
        }
    }
    polygon.try_into().ok().map(Quad)
}

/// The area that dropping the side from vertex `side` adds, and where its neighbours then meet.
fn without_side(polygon: &[Vec2], side: usize) -> (f32, Vec2) {
    let vertex = |step: usize| polygon[wrapped(side + step, polygon.len())];
    let (before, start, end, after) = (vertex(polygon.len() - 1), vertex(0), vertex(1), vertex(2));
    let (arriving, along, leaving) = (start - before, end - start, after - end);
    let convergence = arriving.perp_dot(leaving);
    if convergence <= 0.0 {
        return (f32::INFINITY, start);
    }
    let reach = arriving * along.perp_dot(leaving) / convergence;
    (reach.perp_dot(along) / 2.0, start + reach)
}

/// `index % len` without the division, for an index under twice `len`.
fn wrapped(index: usize, len: usize) -> usize {
    if index < len { index } else { index - len }
}
