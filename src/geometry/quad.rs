//! Quadrilaterals.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Four corners. Results give them clockwise from the symbol's own top-left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Quad(
    #[cfg_attr(
        target_family = "wasm",
        tsify(type = "[[number, number], [number, number], [number, number], [number, number]]")
    )]
    pub [Vec2; 4],
);

impl Quad {
    /// The upright rectangle from `min` to `max`.
    pub fn rectangle(min: Vec2, max: Vec2) -> Self {
        Self([min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)])
    }

    /// The parallelogram that reaches `across` (along its first side) and `down` to each side of `center`.
    pub fn around(center: Vec2, across: Vec2, down: Vec2) -> Self {
        Self([center - across - down, center + across - down, center + across + down, center - across + down])
    }

    /// The mean of the corners.
    pub fn center(&self) -> Vec2 {
        self.0.iter().sum::<Vec2>() / 4.0
    }

    /// Each side as its start and end.
    pub fn sides(&self) -> [(Vec2, Vec2); 4] {
        std::array::from_fn(|i| (self.0[i], self.0[(i + 1) % 4]))
    }

    /// The mean length of the first and third sides, and of the second and fourth.
    pub fn size(&self) -> Vec2 {
        let [top, right, bottom, left] = self.sides().map(|(from, to)| from.distance(to));
        Vec2::new(top + bottom, left + right) / 2.0
    }

    /// The area, positive if the corners run clockwise on screen.
    pub fn signed_area(&self) -> f32 {
        let [a, b, c, d] = self.0;
        (c - a).perp_dot(d - b) / 2.0
    }

    /// The area.
    pub fn area(&self) -> f32 {
        self.signed_area().abs()
    }

    /// Whether `point` lies inside this convex quadrilateral, or on its outline.
    pub fn contains(&self, point: Vec2) -> bool {
        let area = self.signed_area();
        area != 0.0 && self.sides().iter().all(|&(from, to)| (to - from).perp_dot(point - from) * area >= 0.0)
    }

    /// Whether either holds the other's centre: the test for two observations of one thing.
    pub fn coincides(&self, other: &Self) -> bool {
        self.contains(other.center()) || other.contains(self.center())
    }

    /// The area that this convex quadrilateral has in common with another (Sutherland and Hodgman).
    pub fn shared_area(&self, other: &Self) -> f32 {
        let ((min, max), (other_min, other_max)) = (self.bounds(), other.bounds());
        if !(min.cmplt(other_max) & other_min.cmplt(max)).all() {
            return 0.0;
        }
        // Each side adds at most one corner to a convex polygon.
        let (mut polygon, mut corners, orientation) = ([Vec2::ZERO; 8], 4, self.signed_area());
        polygon[..4].copy_from_slice(&other.0);
        for side in 0..4 {
            let (from, to, uncut) = (self.0[side], self.0[(side + 1) % 4], polygon);
            let depth = |point: Vec2| (to - from).perp_dot(point - from) * orientation;
            let uncut = &uncut[..std::mem::take(&mut corners)];
            let mut keep = |point: Vec2| {
                polygon[corners.min(7)] = point;
                corners = (corners + 1).min(8);
            };
            let Some(&(mut before)) = uncut.last() else { return 0.0 };
            for &point in uncut {
                let (earlier, here) = (depth(before), depth(point));
                if (earlier > 0.0) != (here > 0.0) {
                    keep(before.lerp(point, earlier / (earlier - here)));
                }
                if here > 0.0 {
                    keep(point);
                }
                before = point;
            }
        }
        let fan =
            polygon[..corners].windows(2).map(|side| (side[0] - polygon[0]).perp_dot(side[1] - polygon[0]));
        fan.sum::<f32>().abs() / 2.0
    }

    /// The least and greatest coordinates.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        self.0.iter().fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(min, max), &p| (min.min(p), max.max(p)))
    }

    /// Every corner moved by `to`.
    pub fn map(&self, to: impl FnMut(Vec2) -> Vec2) -> Self {
        Self(self.0.map(to))
    }

    /// The same outline, starting from corner `first`.
    pub fn starting_at(&self, first: usize) -> Self {
        Self(std::array::from_fn(|i| self.0[(first + i) % 4]))
    }
}
