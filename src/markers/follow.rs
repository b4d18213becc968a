//! In video, reads a marker from where it was last, when the search has lost it.

use glam::{Vec2, Vec4};

use super::codebook::{Codebook, Match};
use super::crop::{self, Crop};
use super::layout::{Cell, positions};
use super::outline::{Outline, thickness};
use super::{Marker, identify};
use crate::frame::Window;
use crate::geometry::{Homography, Quad};

/// How far from where it is expected a marker is looked for, in half cells.
const REACH_STEPS: i32 = 6;
/// The correlation of its cells with the picture that is worth a fit.
const MIN_CORRELATION: f32 = 0.45;
/// The most lost markers that a frame looks for, and the most crops that it adds for them.
const MAX_FOLLOWED: usize = 24;

/// A marker that is expected, and which crop shows its place.
pub struct Expected<'a> {
    book: &'a Codebook,
    marker: Match,
    corners: Quad,
    crop: usize,
}

/// Gives each of the expected `markers` a crop: that of the outline at its place, or else a new one of `windows`.
pub fn place<'a>(
    markers: &[Marker],
    books: &'a [Codebook],
    outlines: &[Outline],
    windows: &mut Vec<Window>,
) -> Vec<Expected<'a>> {
    let mut expected = Vec::new();
    for marker in markers {
        let Some((book, marker, corners)) = Codebook::containing(books, marker) else { continue };
        let cell = thickness(&corners) / book.layout.across() as f32;
        let is_there = |outline: &Outline| {
            outline.is_light == book.layout.is_light()
                && corners
                    .0
                    .iter()
                    .all(|corner| outline.corners.0.iter().any(|own| own.distance(*corner) < cell))
        };
        if let Some(crop) = outlines.iter().position(is_there) {
            expected.push(Expected { book, marker, corners, crop });
        } else if windows.len() < outlines.len() + MAX_FOLLOWED {
            expected.push(Expected { book, marker, corners, crop: windows.len() });
            windows.push(crop::with_room(&corners, &book.layout, REACH_STEPS as f32 / 2.0));
        }
    }
    expected
}

/// Adds those of `expected` that are not among `markers`, if their `crops` show them.
pub fn find_lost(expected: &[Expected], crops: &[Crop], markers: &mut Vec<Marker>) {
    let is_taken =
        |markers: &[Marker], place: &Quad| markers.iter().any(|marker| marker.corners.coincides(place));
    let mut tries = 0..MAX_FOLLOWED;
    for &Expected { book, marker, corners, crop } in expected {
        if !is_taken(markers, &corners) && tries.next().is_some() {
            let place =
                best_place(&crops[crop], book, marker, &corners).filter(|place| !is_taken(markers, place));
            markers.extend(place.and_then(|place| identify::confirm(&crops[crop], &place, book, marker)));
        }
    }
}

/// `corners`, shifted to where the cells of `marker` correlate best with the picture.
fn best_place(crop: &Crop, book: &Codebook, marker: Match, corners: &Quad) -> Option<Quad> {
    let (layout, reach) = (&book.layout, REACH_STEPS as usize);
    let to_frame = Homography::from_rectangle(Vec2::splat(layout.across() as f32), corners)?;
    let to_crop = crop.to_frame.inverse()? * to_frame;
    // The picture at every half cell.
    let (side, first) = (2 * (layout.size() + reach), 0.5 - layout.inset() as f32 - reach as f32 / 2.0);
    let level = |(x, y): (usize, usize)| {
        crop.plane.sample(to_crop.apply(first + Vec2::new(x as f32, y as f32) / 2.0))
    };
    let levels: Vec<_> = positions(side).map(level).collect();
    let cells = positions(layout.size()).filter(|&cell| layout.cell(cell) != Cell::Free);
    let cells: Vec<_> = cells
        .map(|cell| (2 * (cell.1 * side + cell.0), f32::from(layout.is_white(marker.code, cell))))
        .collect();

    let correlation = |(x, y): (usize, usize)| {
        let terms = cells.iter().map(|&(at, white)| (levels[at + y * side + x], white));
        let means =
            terms.map(|(level, white)| Vec4::new(level, white, level * level, level * white)).sum::<Vec4>()
                / cells.len() as f32;
        let [level, white, square, product] = means.to_array();
        (product - level * white) / ((square - level * level).max(1.0) * white * (1.0 - white)).sqrt()
    };
    let (best, (x, y)) =
        positions(2 * reach + 1).map(|step| (correlation(step), step)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let centre = Vec2::splat(layout.across() as f32 / 2.0);
    let shift = to_frame.apply(centre + (Vec2::new(x as f32, y as f32) - reach as f32) / 2.0)
        - to_frame.apply(centre);
    (best >= MIN_CORRELATION).then(|| corners.map(|corner| corner + shift))
}
