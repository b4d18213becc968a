//! Reads 2D codes in the regions that the localizer proposes.
//!
//! Each region is fetched as a grey crop and searched. What looks like a code but was cut off or too finely
//! drawn is fetched again, at the size that its modules call for.

mod aztec;
mod correction;
mod data_matrix;
mod edges;
mod grid;
mod lattice;
mod least_squares;
mod levels;
mod maxicode;
mod pdf417;
mod picture;
mod qr;
mod search;
mod survey;
mod symbol;
mod targets;
mod window;

use glam::{Affine2, Vec2};

use self::picture::Picture;
use self::search::Search;
use self::symbol::{Findings, Lead};
use self::window::Window;
use super::{Barcode, Effort, Options, Reading, Region};
use crate::filters::Frame;
use crate::geometry::Quad;
use crate::gpu::Result;

/// A region holds few codes that need a crop of their own; more leads than this are a texture's.
const MOST_LEADS: usize = 6;

/// Reads the 2D codes in or near `regions`. In a linear region, only PDF417 is looked for.
pub(super) async fn read(
    frame: &Frame,
    regions: &[Region],
    options: &Options,
    effort: Effort,
) -> Result<Reading> {
    let frame_size = frame.size().as_vec2();
    let first = |(index, region)| Window::of_region(index, region, effort, frame_size);
    let mut windows: Vec<Window> = regions.iter().enumerate().filter_map(first).collect();
    let (mut barcodes, mut is_promising) = (Vec::new(), vec![false; regions.len()]);
    for _ in 0..if effort == Effort::Quick { 2 } else { 3 } {
        windows.retain(|window| !is_read(&barcodes, &window.focus));
        if windows.is_empty() {
            break;
        }
        let planes = frame.crops(&windows.iter().map(Window::crop).collect::<Vec<_>>()).await?;
        let mut next: Vec<Window> = Vec::new();
        for (window, plane) in windows.iter().zip(planes) {
            if is_read(&barcodes, &window.focus) {
                continue;
            }
            let Some(picture) = window.picture(plane, frame_size) else { continue };
            let leads = search(window, &picture, options, effort, &mut barcodes);
            is_promising[window.region] |= !leads.is_empty();
            for wider in leads.iter().filter_map(|lead| window.following(lead, frame_size)).take(MOST_LEADS) {
                if !next.iter().any(|other| other.focus.coincides(&wider.focus)) {
                    next.push(wider);
                }
            }
        }
        windows = next;
    }
    let is_hopeless = |&index: &usize| !is_promising[index] && regions[index].score < 0.45;
    Ok(Reading { barcodes, hopeless: (0..regions.len()).filter(is_hopeless).collect() })
}

/// Adds the codes in one crop to `barcodes`, and returns its leads in the frame's pixels.
fn search(
    window: &Window,
    picture: &Picture,
    options: &Options,
    effort: Effort,
    barcodes: &mut Vec<Barcode>,
) -> Vec<Lead> {
    /// Larger crops of fine print are not worth nine times their pixels.
    const LARGEST_TRIPLED_PX: usize = 450 * 450;
    let mut run = |picture: &Picture, to_frame: Affine2| {
        let (from_frame, reduction) = (to_frame.inverse(), to_frame.matrix2.x_axis.length());
        let focus = window.focus.map(|at| from_frame.transform_point2(at));
        let Findings { symbols, leads, fine_module_px } =
            Search { picture, focus, kind: window.kind, options, effort }.run();
        for symbol in symbols {
            let corners = clockwise(symbol.corners.map(|at| to_frame.transform_point2(at)));
            if !barcodes
                .iter()
                .any(|other| other.corners.coincides(&corners) && other.text == symbol.payload.text)
            {
                barcodes.push(symbol.payload.at(corners));
            }
        }
        let in_frame = |lead: Lead| Lead {
            corners: lead.corners.map(|at| to_frame.transform_point2(at)),
            module_px: lead.module_px * reduction,
        };
        let mut leads: Vec<Lead> = leads.into_iter().map(in_frame).collect();
        leads.retain(|lead| !is_read(barcodes, &lead.corners));
        let fine = fine_module_px.filter(|_| !is_read(barcodes, &window.focus));
        (leads, fine.map(|module_px| Lead { corners: window.focus, module_px: module_px * reduction }))
    };
    let (mut leads, fine) = run(picture, window.to_frame);
    if window.reduction() > 1.01 {
        leads.extend(fine);
    } else if fine.is_some() && effort == Effort::Thorough && picture.levels.len() <= LARGEST_TRIPLED_PX {
        leads
            .extend(run(&picture.tripled(), window.to_frame * Affine2::from_scale(Vec2::splat(1.0 / 3.0))).0);
    }
    leads
}

/// Whether a code that was read takes up most of `area`.
fn is_read(barcodes: &[Barcode], area: &Quad) -> bool {
    barcodes
        .iter()
        .any(|code| code.corners.contains(area.center()) && code.corners.area() > 0.5 * area.area())
}

/// A mirrored symbol's own corners run anticlockwise.
fn clockwise(corners: Quad) -> Quad {
    let [a, b, c, d] = corners.0;
    if corners.signed_area() < 0.0 { Quad([a, d, c, b]) } else { corners }
}
