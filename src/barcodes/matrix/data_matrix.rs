//! Data Matrix, square and rectangular: from a bare lattice to a payload (ISO/IEC 16022 and 21471).
//!
//! The solid L and the dotted sides are looked for among modules, not pixels, where blur, tilt and
//! curvature have already been dealt with.

use glam::{IVec2, Vec2, ivec2};
use rxing::common::reedsolomon::PredefinedGenericGF::DataMatrixField256;
use rxing::datamatrix::decoder::{BitMatrixParser, DataBlock, Version};

use super::correction::data_words;
use super::grid::{Grid, ORIENTATIONS};
use super::lattice::Tie;
use super::picture::Picture;
use super::survey::Survey;
use super::symbol::{Findings, Placement, Symbol};
use crate::barcodes::{Format, Payload};

const SHORTEST_SIDE: i32 = 8;
const LONGEST_SIDE: i32 = 144;
/// How far the weakest of the four sides must stand out, as a share of the contrast.
const MIN_SIDE_FIT: f32 = 0.25;

/// A rectangle of modules with a Data Matrix's border.
struct Border {
    /// The top-left module, and the directions of the symbol's axes.
    origin: IVec2,
    axes: [IVec2; 2],
    size: IVec2,
    is_inverted: bool,
    fit: f32,
}

/// Reads the Data Matrix codes on a surveyed lattice.
pub fn read(picture: &Picture, survey: &Survey, findings: &mut Findings) {
    /// Between anchors: as far apart as the lattice's cells.
    const SPACING: usize = 4;
    let mut failures_left = 2;
    for Border { origin, axes: [across, down], size, is_inverted, .. } in borders(&survey.modules) {
        let pixel = |at: IVec2| survey.pixel(origin + across * at.x + down * at.y);
        if findings.covers(pixel(size / 2)) {
            continue;
        }
        let steps = |length: i32| (2..length).step_by(SPACING);
        let anchor =
            |at: IVec2| Tie { module: at.as_vec2() + 0.5, pixel: pixel(at), weight: Vec2::splat(0.1) };
        let anchors = steps(size.y).flat_map(|y| steps(size.x).map(move |x| anchor(ivec2(x, y)))).collect();
        match (Placement { size, anchors, is_inverted }).read(picture, &mut findings.leads, decode_either_way)
        {
            Some(((payload, first), corners)) => {
                findings.symbols.push(Symbol { payload, corners: corners.starting_at(first) });
            }
            None if failures_left == 1 => break,
            None => failures_left -= 1,
        }
    }
}

/// Every border in `modules`, whose contrast is 1, the clearest first.
fn borders(modules: &Grid) -> Vec<Border> {
    let mut borders = Vec::new();
    for corner in (1..modules.size.y - 1).flat_map(|y| (1..modules.size.x - 1).map(move |x| ivec2(x, y))) {
        let level = modules.at(corner);
        let rises =
            [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| level - modules.at(corner - step));
        for (turn, &axes) in ORIENTATIONS[..4].iter().enumerate() {
            // The L's corner stands out from the modules to its left and below it.
            let (left, below) = (rises[turn], rises[(turn + 3) % 4]);
            if left * below > 0.0 && left.abs().min(below.abs()) > MIN_SIDE_FIT / 2.0 {
                borders.extend(border_from(modules, corner, axes, left.signum()));
            }
        }
    }
    borders.sort_by(|a, b| b.fit.total_cmp(&a.fit));
    borders
}

/// The best border whose L has its corner at `corner`. `ink` is the sign of ink.
fn border_from(modules: &Grid, corner: IVec2, [across, down]: [IVec2; 2], ink: f32) -> Option<Border> {
    /// An arm may have this many faint modules in a row, and ends at the next.
    const LONGEST_BREAK: i32 = 2;
    /// An arm's end may be misjudged by this much.
    const SLACK: i32 = 4;
    let rise = |at: IVec2, from: IVec2| (ink * (modules.at(at) - modules.at(from))).clamp(-0.5, 0.5) * 2.0;
    let solid = |along: IVec2, outward: IVec2, i: i32| rise(corner + along * i, corner + along * i + outward);
    let arm_length = |along: IVec2, outward: IVec2| {
        let (mut length, mut faint) = (1, 0);
        for i in 1..LONGEST_SIDE {
            let is_inside = (corner + along * i).cmpge(IVec2::ZERO).all()
                && (corner + along * i).cmplt(modules.size).all();
            if !is_inside || i - length > LONGEST_BREAK || 4 * (faint - LONGEST_BREAK) > i {
                break;
            }
            if solid(along, outward, i) > MIN_SIDE_FIT { length = i + 1 } else { faint += 1 }
        }
        (length >= SHORTEST_SIDE - 1).then_some(length)
    };
    let arms = ivec2(arm_length(across, down)?, arm_length(-down, -across)?);

    let mean = |count: i32, of: &dyn Fn(i32) -> f32| (0..count).map(of).sum::<f32>() / count as f32;
    // A dotted side starts with ink at the L. Outside it there is paper, like its gaps.
    let dotted = |from: IVec2, along: IVec2, outward: IVec2, length: i32| {
        let alternation = |at: IVec2| (rise(at, at + along) + rise(at, at + outward)) / 2.0;
        let stray = |at: IVec2| rise(at, at + outward).abs();
        mean(length / 2, &|i| alternation(from + along * 2 * i) - stray(from + along * (2 * i + 1)) / 2.0)
    };
    let lengths = |arm: i32| (SHORTEST_SIDE..=arm + SLACK).step_by(2);
    let sizes = lengths(arms.x).flat_map(|x| lengths(arms.y).map(move |y| ivec2(x, y)));
    // Arms run on into a neighbour's or into clutter, but rarely both do.
    let sizes = sizes.filter(|&size| {
        (arms - size).min_element() <= SLACK && (is_size(size) || is_size(ivec2(size.y, size.x)))
    });
    let measured = sizes.filter_map(|size| {
        let origin = corner - down * (size.y - 1);
        let sides = [
            dotted(origin, across, -down, size.x),
            dotted(corner + across * (size.x - 1), -down, across, size.y),
            mean(size.x, &|i| solid(across, down, i)),
            mean(size.y, &|i| solid(-down, -across, i)),
        ];
        let border =
            Border { origin, axes: [across, down], size, is_inverted: ink < 0.0, fit: sides.iter().sum() };
        sides.iter().all(|&side| side > MIN_SIDE_FIT).then_some(border)
    });
    measured.max_by(|a, b| a.fit.total_cmp(&b.fit))
}

fn is_size(size: IVec2) -> bool {
    Version::getVersionForDimensions(size.y as u32, size.x as u32).is_ok()
}

/// The payload, and which corner is the symbol's top-left: mirroring swaps the ends of the L.
fn decode_either_way(modules: &Grid) -> Option<(Payload, usize)> {
    let mirrored = || {
        modules.part(modules.size - 1, [IVec2::NEG_Y, IVec2::NEG_X], ivec2(modules.size.y, modules.size.x))
    };
    decode(modules).map(|payload| (payload, 0)).or_else(|| Some((decode(&mirrored())?, 2)))
}

fn decode(modules: &Grid) -> Option<Payload> {
    let mut parser = BitMatrixParser::new(&modules.to_bit_matrix()?).ok()?;
    let codewords = parser.readCodewords().ok()?;
    // Encoders disagree on how the largest size interleaves its check words.
    let orders: &[bool] = if modules.size.y == LONGEST_SIDE { &[false, true] } else { &[false] };
    orders.iter().find_map(|&is_rotated| {
        let correct = |block: &DataBlock| {
            let checks = block.getCodewords().len() - block.getNumDataCodewords() as usize;
            data_words(
                DataMatrixField256,
                8,
                block.getCodewords().iter().map(|&word| word.into()).collect(),
                checks,
            )
        };
        let blocks = DataBlock::getDataBlocks(&codewords, parser.getVersion(), is_rotated).ok()?;
        let blocks: Vec<Vec<u16>> = blocks.iter().map(correct).collect::<Option<_>>()?;
        let interleaved =
            (0..blocks.first()?.len()).flat_map(|i| blocks.iter().filter_map(move |block| block.get(i)));
        let data: Vec<u8> = interleaved.map(|&word| word as u8).collect();
        Payload::from_codewords(Format::DataMatrix, &data, 8 * data.len())
    })
}
