//! MaxiCode: from a round bullseye to a payload (ISO/IEC 16023).
//!
//! Hexagons have no grid lines to track, so the map is found by climbing towards the greatest contrast
//! between their centres, in widening circles around the bullseye.

use std::f32::consts::TAU;

use glam::{Affine2, IVec2, Mat3, Vec2, ivec2};
use rxing::common::BitMatrix;
use rxing::maxicode::decoder::BitMatrixParser;

use super::correction::{Word, data_words};
use super::grid::Grid;
use super::levels::{WIDE_RADIUS, normalized};
use super::raster::Raster;
use super::reed_solomon::SIX_BITS;
use super::symbol::{Findings, Proposal, Symbol};
use super::targets::Target;
use crate::barcodes::payload::Payload;
use crate::geometry::{Homography, Quad};
use crate::sort::Sort;

const SIZE: IVec2 = ivec2(30, 33);
const CENTRE: IVec2 = ivec2(14, 16);
/// Lengths here are in hexagon widths.
const ROW_PITCH: f32 = 0.866;
const BULLSEYE_RADIUS: f32 = 5.0;
/// A target's modules put the second dark ring at a radius of 2; it lies at 1.75 widths.
const TARGET_SCALE: f32 = 2.0 / 1.754;
/// The six clusters of three hexagons that tell the rotation, as column, row and whether each is ink.
#[rustfmt::skip]
const ORIENTATION: [(i32, i32, bool); 18] = [
    (10, 9, true), (11, 9, true), (11, 10, true), (17, 9, false), (17, 10, false), (18, 10, false),
    (7, 15, true), (7, 16, false), (8, 16, true), (20, 16, true), (21, 16, false), (20, 17, true),
    (10, 22, true), (11, 22, false), (10, 23, true), (17, 22, true), (16, 23, false), (17, 23, true),
];
/// The best of all rotations fits random modules about 0.65.
const MIN_ORIENTATION_FIT: f32 = 0.75;

/// Reads the MaxiCode around `bullseye`.
pub fn read(picture: &Raster, bullseye: &Target, findings: &mut Findings) {
    const RADII: [f32; 5] = [7.5, 9.5, 12.0, 15.0, 22.0];
    let ink = if bullseye.is_core_dark { -1.0 } else { 1.0 };
    for upright in orientations(picture, bullseye, ink).into_iter().take(2) {
        let map =
            RADII.into_iter().fold(Homography(upright.into()), |map, radius| climb(picture, map, radius));
        let darkness = Grid::from_fn(SIZE, |at| ink * picture.sample(map.apply(place(at))));
        let half_hexagon = Vec2::new(0.5, 0.5 / ROW_PITCH);
        let corners = Quad::rectangle(place(IVec2::ZERO) - half_hexagon, place(SIZE - 1) + half_hexagon);
        let corners = map.apply_quad(&corners);
        match decode(&normalized(&darkness, WIDE_RADIUS)) {
            Some(payload) => return findings.symbols.push(Symbol { payload, corners }),
            // Hexagons need about half again as many pixels as squares.
            None => findings.proposals.push(Proposal { corners, module_px: bullseye.module_px() / 1.5 }),
        }
        findings.spend(RADII.len() as i32 * SIZE.element_product());
    }
}

/// A hexagon's centre, from the bullseye's.
fn place(at: IVec2) -> Vec2 {
    let offset = (at - CENTRE).as_vec2();
    Vec2::new(offset.x + 0.5 * (at.y % 2) as f32, offset.y * ROW_PITCH)
}

/// The turns and reflections of the bullseye's map that put the orientation clusters in place, best first.
fn orientations(picture: &Raster, bullseye: &Target, ink: f32) -> Vec<Affine2> {
    const TURNS: usize = 90;
    /// Printers draw the rings a little larger or smaller, and the rows closer or further apart.
    const SCALES: [f32; 4] = [0.86, 0.93, 1.0, 1.07];
    let fit = |map: Affine2| {
        let levels =
            ORIENTATION.map(|(x, y, _)| ink * picture.sample(map.transform_point2(place(ivec2(x, y)))));
        let mean = levels.iter().sum::<f32>() / levels.len() as f32;
        let signed = levels
            .iter()
            .zip(ORIENTATION)
            .map(|(level, (.., is_ink))| if is_ink { level - mean } else { mean - level });
        let energy: f32 = signed.clone().map(|level| level * level).sum();
        signed.sum::<f32>() / (energy * levels.len() as f32 + 1.0).sqrt()
    };
    let best_of = |mirror: f32| {
        let maps = (0..TURNS).flat_map(|turn| {
            let angle = TAU * turn as f32 / TURNS as f32;
            let scales =
                SCALES.into_iter().flat_map(move |x| SCALES.map(|y| Vec2::new(mirror * x, y) * TARGET_SCALE));
            scales.map(move |scale| Affine2::from_scale_angle_translation(scale, angle, Vec2::ZERO))
        });
        maps.map(|map| (fit(bullseye.to_pixels * map), bullseye.to_pixels * map))
            .max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let mut found: Vec<_> = [1.0, -1.0].into_iter().filter_map(best_of).collect();
    found.order_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().filter(|&(fit, _)| fit > MIN_ORIENTATION_FIT).map(|(_, map)| map).collect()
}

/// Nudges each of the map's eight entries while that sharpens the hexagons within `radius`.
fn climb(picture: &Raster, mut map: Homography, radius: f32) -> Homography {
    /// How far each round's nudges move the outermost hexagons.
    const NUDGES: [f32; 4] = [0.2, 0.2, 0.1, 0.1];
    let all = (0..SIZE.y).flat_map(|y| (0..SIZE.x - y % 2).map(move |x| place(ivec2(x, y))));
    let places: Vec<Vec2> = all.filter(|at| (BULLSEYE_RADIUS..radius).contains(&at.length())).collect();
    // Differences between neighbours, unlike levels, ignore the lighting.
    let contrast = |map: &Homography| {
        let levels = places.iter().map(|&at| picture.sample(map.apply(at)));
        levels
            .fold((0.0, None), |(sum, last), level| {
                (sum + (level - last.unwrap_or(level)).powi(2), Some(level))
            })
            .0
    };
    let mut best: f32 = contrast(&map);
    for (nudge, entry) in NUDGES.into_iter().flat_map(|nudge| (0..8).rev().map(move |entry| (nudge, entry))) {
        let (column, row) = (entry / 3, entry % 3);
        let lever = radius.powi(i32::from(column < 2) + i32::from(row == 2));
        for sign in [1.0, -1.0] {
            let mut change = Mat3::IDENTITY;
            change.col_mut(column)[row] += sign * nudge / lever;
            let nudged = map * Homography(change);
            let score = contrast(&nudged);
            if score > best {
                (best, map) = (score, nudged);
                break;
            }
        }
    }
    map
}

/// rxing places the codewords, and is run on the modules' doubts as well as on their bits.
fn codewords(modules: &Grid) -> Option<Vec<Word>> {
    let placed = |is_set: fn(Word) -> bool| {
        let mut bits = BitMatrix::new(SIZE.x as u32, SIZE.y as u32).ok()?;
        for (i, &level) in (0..).zip(&modules.values) {
            bits.set_bool(i % SIZE.x as u32, i / SIZE.x as u32, is_set(Word::of([level])));
        }
        Some(BitMatrixParser::new(&bits).readCodewords())
    };
    let word = |(value, doubts): (u8, u8)| Word { value: value.into(), doubt: doubts.count_ones() as u8 };
    Some(placed(|bit| bit.value == 1)?.into_iter().zip(placed(|bit| bit.doubt == 1)?).map(word).collect())
}

fn decode(modules: &Grid) -> Option<Payload> {
    const PRIMARY_WORDS: usize = 20;
    let codewords = codewords(modules)?;
    let (primary, secondary) = codewords.split_at(PRIMARY_WORDS);
    let mut data = data_words(&SIX_BITS, primary, PRIMARY_WORDS / 2)?;
    let mode = data[0] as u8 & 15;
    let checks = match mode {
        2..=4 | 6 => 20,
        5 => 28,
        _ => return None,
    };
    let half = |first: usize| {
        let block: Vec<Word> = secondary[first..].iter().step_by(2).copied().collect();
        // Blank paper is a valid block, of zeros.
        data_words(&SIX_BITS, &block, checks).filter(|words| words.iter().any(|&word| word != 0))
    };
    data.extend(half(0)?.into_iter().zip(half(1)?).flat_map(|(even, odd)| [even, odd]));
    Payload::from_maxicode(&data.into_iter().map(|word| word as u8).collect::<Vec<_>>())
}
