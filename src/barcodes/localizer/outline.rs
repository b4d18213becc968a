//! Fits a quadrilateral to a blob. Lengths here are in cells.

use glam::{Mat2, Vec2};

use crate::geometry::Quad;

/// A blob's ends are cut where it is thinner than this share of its thickest: print that touches it.
const THIN_SHARE: f32 = 0.35;
/// Across bars the cut is gentler, since glare and wide bars thin a blob there.
const THIN_SHARE_ACROSS_BARS: f32 = 0.2;
/// Seen at a slant, a code's ends are offset along its bars by up to this share of its length.
const MAX_SHEAR: f32 = 0.4;

/// The outline of the `cells` of bars, whose first side runs across them. `phasor` points at twice the angle
/// of their normal.
pub fn bars(cells: &[Vec2], phasor: Vec2) -> Quad {
    fitted(cells, sheared(Mat2::from_angle(phasor.to_angle() / 2.0), cells), THIN_SHARE_ACROSS_BARS)
}

/// The outline of the `cells` of a grid. `phasor` points at four times the angle of its rows.
pub fn grid(cells: &[Vec2], phasor: Vec2) -> Quad {
    fitted(cells, Mat2::from_angle(phasor.to_angle() / 4.0), THIN_SHARE)
}

fn fitted(cells: &[Vec2], axes: Mat2, thin_share_across: f32) -> Quad {
    let to_box = axes.inverse();
    let points: Vec<Vec2> = cells.iter().map(|&cell| to_box * cell).collect();
    let [from, to] = thick_part(&points, Vec2::new(thin_share_across, THIN_SHARE));
    Quad::rectangle(from, to).map(|corner| axes * corner)
}

/// Turns the first axis from the bars' normal onto the blob's long axis, as far as it has one.
fn sheared(axes: Mat2, cells: &[Vec2]) -> Mat2 {
    let mean = cells.iter().sum::<Vec2>() / cells.len() as f32;
    let offsets = cells.iter().map(|cell| axes.transpose() * (cell - mean));
    let (spread, covariance) =
        offsets.fold((Vec2::ONE, 0.0), |(spread, sum), p| (spread + p * p, sum + p.x * p.y));
    let elongation = (1.0 - 2.0 * spread.y / spread.x).max(0.0);
    let shear = (covariance / spread.x * elongation).clamp(-MAX_SHEAR, MAX_SHEAR);
    Mat2::from_cols(axes.x_axis + shear * axes.y_axis, axes.y_axis)
}

/// The corners of the box around `points` without its ends where, along an axis, they are sparser than
/// that axis's `thin_shares` of their densest.
fn thick_part(points: &[Vec2], thin_shares: Vec2) -> [Vec2; 2] {
    let (min, max) = points.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &p| (min.min(p), max.max(p)));
    // One empty bin lies beyond each end.
    let bins = |point: Vec2| (point - min + 1.5).as_ivec2().as_usizevec2();
    let mut counts = vec![Vec2::ZERO; bins(max).max_element() + 2];
    for bins in points.iter().map(|&point| bins(point)) {
        counts[bins.x].x += 1.0;
        counts[bins.y].y += 1.0;
    }
    // Smoothed, since a turned grid of cells falls unevenly into the bins.
    let thickness = counts.windows(3).map(|three| three[0] + 2.0 * three[1] + three[2]);
    let floor = (thickness.clone().fold(Vec2::ZERO, Vec2::max) * thin_shares).floor();
    let (mut from, mut to) = (Vec2::MAX, Vec2::MIN);
    for (bin, thickness) in (0_u16..=u16::MAX).zip(thickness) {
        let (is_thick, centre) = (thickness.cmpge(floor), min + f32::from(bin));
        from = Vec2::select(is_thick, from.min(centre - 0.5), from);
        to = Vec2::select(is_thick, centre + 0.5, to);
    }
    [from, to]
}
