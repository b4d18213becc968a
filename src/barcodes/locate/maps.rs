//! Sörös's localizer as three fragment passes for each scale.

use glam::UVec2;

use super::CELL_PX;
use crate::filters::Frame;
use crate::gpu::{Format, Image, shader};

shader! {
    /// Grey, chroma, Farid's derivatives and the structure matrix, one texel to a cell.
    FullSizeCells = "barcodes/full_size"
        use "barcodes/from_pixels", "barcodes/structure", "barcodes/cell", "lib/luma" { source: Image }
    /// The same for the picture at half its size.
    HalfSizeCells = "barcodes/half_size"
        use "barcodes/from_pixels", "barcodes/structure", "barcodes/cell", "lib/luma" { source: Image }
    /// The same for a quarter of the size that other cells were made at.
    CoarserCells = "barcodes/from_cells" use "barcodes/structure", "barcodes/cell" { source: Image }
    /// The Gaussian window and Ando's edge and corner maps.
    Ando = "barcodes/ando" use "barcodes/cell" { cells: Image }
    /// The box filter and the 1D and 2D saliency.
    Saliency = "barcodes/saliency" { maps: Image }
    /// The saliency as a picture: 1D in red, 2D in green.
    SaliencyView = "barcodes/saliency_view" { saliency: Image }
}

/// A scale is searched if its map could hold a square code, or a long one, of this many cells. A
/// code that fills a smaller map has modules that the scale before it sees well.
const MIN_SQUARE_CELLS: u32 = 6;
const MIN_LONG_CELLS: UVec2 = UVec2::new(20, 3);

/// For the frame at its own size, at half of it and so on: one texel for each cell, as
/// `saliency.wgsl` describes. Only the first two scales look at the frame, so no pyramid is built.
pub(super) fn saliency(frame: &Frame) -> Vec<Image> {
    let mut scales: Vec<Image> = Vec::new();
    for scale in 0.. {
        let size = frame.size().map(|side| side.div_ceil(CELL_PX << scale));
        let pass = match scale {
            0 => FullSizeCells { source: frame.level(0) }.pass(),
            _ if !has_room(size) => break,
            1 => HalfSizeCells { source: frame.level(0) }.pass(),
            _ => CoarserCells { source: scales[scale - 2].clone() }.pass(),
        };
        scales.push(pass.render(size, Format::Rgba32Uint));
    }
    scales.into_iter().map(|cells| saliency_of(frame, cells)).collect()
}

fn has_room(size: UVec2) -> bool {
    let (longer, shorter) = (size.max_element(), size.min_element());
    shorter >= MIN_SQUARE_CELLS || (longer >= MIN_LONG_CELLS.x && shorter >= MIN_LONG_CELLS.y)
}

fn saliency_of(frame: &Frame, cells: Image) -> Image {
    let size = cells.size();
    let maps = Ando { cells }.pass().render(size, Format::Rgba8);
    let saliency = Saliency { maps }.pass().render(size, Format::Rgba8);
    if frame.is_inspected() {
        let view = SaliencyView { saliency: saliency.clone() }.pass();
        frame.show("barcode saliency", &view.render(size, Format::Rgba8));
    }
    saliency
}
