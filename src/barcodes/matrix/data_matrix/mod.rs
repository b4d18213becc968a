//! Data Matrix, square and rectangular: from a bare lattice to a payload (ISO/IEC 16022 and 21471).

mod border;
mod codewords;

use glam::{IVec2, Vec2, ivec2};

use self::border::Border;
use self::codewords::decode_either_way;
use super::lattice::Anchor;
use super::levels::{self, MARGIN};
use super::raster::Raster;
use super::survey::Survey;
use super::symbol::{Findings, Placement, Symbol};
use crate::geometry::Quad;

/// Reads the Data Matrix codes on a surveyed lattice.
pub fn read(picture: &Raster, survey: &Survey, findings: &mut Findings) {
    let mut failures_left = 2;
    for border in border::all(&survey.modules) {
        if findings.covers(survey.around(border.module(border.size / 2)).translation) {
            continue;
        }
        let tracked_again = || placement(survey, &border).read(picture, findings, &decode_either_way);
        match as_surveyed(survey, &border, true).or_else(tracked_again) {
            Some(symbol) => findings.symbols.push(symbol),
            None if failures_left == 1 => break,
            None => failures_left -= 1,
        }
    }
}

/// Reads the Data Matrix that covers the middle of a survey, even if one side of its border is lost.
pub fn read_central(survey: &Survey, findings: &mut Findings) {
    const MOST_TRIES: usize = 4;
    let read =
        |border: &Border| as_surveyed(survey, border, false).or_else(|| as_surveyed(survey, border, true));
    findings.symbols.extend(border::central(&survey.modules).iter().take(MOST_TRIES).find_map(read));
}

/// Decodes the modules as the survey sampled them, which is enough for most symbols.
fn as_surveyed(survey: &Survey, border: &Border, is_blurred: bool) -> Option<Symbol> {
    let darkness =
        survey.modules.part(border.module(IVec2::splat(-MARGIN)), border.axes, border.size + 2 * MARGIN);
    let scale = if border.is_inverted { -survey.contrast } else { survey.contrast };
    let levels = levels::normalized(&darkness.map(|value| value * scale), levels::WIDE_RADIUS);
    let levels = if is_blurred { levels::sharpened(&levels) } else { levels };
    let decoded = decode_either_way(&levels::without_margin(&levels))?;
    let corners = Quad::rectangle(Vec2::ZERO, Vec2::ONE).map(|corner| {
        anchor(survey, border, corner.as_ivec2() * (border.size - 1)).local.transform_point2(corner - 0.5)
    });
    Some(decoded.at(corners))
}

fn placement(survey: &Survey, border: &Border) -> Placement {
    let quarters = [ivec2(1, 1), ivec2(3, 1), ivec2(1, 3), ivec2(3, 3)];
    let anchors = quarters.map(|quarter| anchor(survey, border, border.size * quarter / 4)).into();
    Placement { size: border.size, anchors, is_inverted: border.is_inverted }
}

/// The anchor at the centre of the symbol's module `at`.
fn anchor(survey: &Survey, border: &Border, at: IVec2) -> Anchor {
    Anchor { module: at.as_vec2() + 0.5, local: survey.around(border.module(at)) }.turned(border.axes)
}
