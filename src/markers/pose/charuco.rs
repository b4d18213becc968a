//! The layout of OpenCV's ChArUco boards.

use glam::{DVec2, DVec3, UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::markers::Metres;

/// A chessboard with a marker of the options' `size` in each white square, as OpenCV draws it. The board's
/// origin is its centre.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
#[serde(deny_unknown_fields)]
pub struct Charuco {
    /// Squares in a row.
    pub columns: u16,
    /// Squares in a column.
    pub rows: u16,
    /// The side of a square.
    #[cfg_attr(target_family = "wasm", tsify(type = "number"))]
    pub square: Metres,
    /// The first marker's id.
    #[serde(default)]
    pub first_id: u32,
    /// Whether it is from OpenCV before 4.6, where a board with an even number of rows begins with a marker.
    #[serde(default)]
    pub legacy: bool,
}

/// A place where four squares of a ChArUco board meet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct CharucoCorner {
    /// Counted row by row from the top-left, as OpenCV does.
    pub id: u32,
    /// In the picture.
    #[cfg_attr(target_family = "wasm", tsify(type = "[number, number]"))]
    pub point: Vec2,
}

impl Charuco {
    /// The centre of marker `id`, if the board has it.
    pub(in crate::markers) fn centre_of(&self, id: u32) -> Option<DVec3> {
        Some(self.place(self.square_of(id)?.as_dvec2() + 0.5))
    }

    /// Where the corner `id` lies, if the board has it.
    pub(in crate::markers) fn corner(&self, id: u32) -> Option<DVec3> {
        let inner = self.squares().saturating_sub(UVec2::ONE);
        let at = UVec2::new(id.checked_rem(inner.x)?, id / inner.x);
        (at.y < inner.y).then(|| self.place(at.as_dvec2() + 1.0))
    }

    /// The ids of the corners of the square that holds marker `id`, but for those on the board's edge.
    pub(in crate::markers) fn corners_around(&self, id: u32) -> impl Iterator<Item = u32> + use<> {
        let (square, squares) = (self.square_of(id), self.squares());
        [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].into_iter().filter_map(move |step| {
            let at = square? + step;
            (at.min_element() > 0 && at.cmplt(squares).all()).then(|| (at.y - 1) * (squares.x - 1) + at.x - 1)
        })
    }

    /// The column and row of the square that holds marker `id`.
    fn square_of(&self, id: u32) -> Option<UVec2> {
        let (squares, pair) = (self.squares(), id.checked_sub(self.first_id)?.checked_mul(2)?);
        let first = u32::from(!(self.legacy && self.rows.is_multiple_of(2)));
        // Of each two squares in reading order, one is white.
        let mut both = [pair, pair + 1]
            .into_iter()
            .filter_map(|at| Some(UVec2::new(at.checked_rem(squares.x)?, at / squares.x)));
        both.find(|at| at.y < squares.y && at.element_sum() % 2 == first)
    }

    fn squares(&self) -> UVec2 {
        UVec2::new(self.columns.into(), self.rows.into())
    }

    /// From squares right of and below the top-left corner, to the board's axes.
    fn place(&self, squares: DVec2) -> DVec3 {
        ((squares - self.squares().as_dvec2() / 2.0) * DVec2::new(1.0, -1.0) * self.square.get()).extend(0.0)
    }
}
