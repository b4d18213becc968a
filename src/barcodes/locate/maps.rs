//! Sörös's localizer as fragment passes: one for each scale, and three for all of them.

use glam::{UVec2, UVec4};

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
    /// All scales side by side.
    Sheet = "barcodes/sheet" {
        scale0: Image, scale1: Image, scale2: Image, scale3: Image, scale4: Image, scale5: Image, scale6: Image,
        places: [UVec4; MAX_SCALES],
    }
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
/// The last sees modules of 300 pixels.
const MAX_SCALES: usize = 7;
/// The window and the box each reach one cell, so this many around a scale keep the others out.
const BORDER_CELLS: u32 = 2;

/// Where one scale's cells lie in the saliency image.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub origin: UVec2,
    pub size: UVec2,
}

/// One texel for each cell of each scale, as `saliency.wgsl` describes, and the scales' places.
pub(super) fn saliency(frame: &Frame) -> (Image, Vec<Place>) {
    let (cells, places) = on_one_sheet(&cells_of_each_scale(frame));
    let size = cells.size();
    let maps = Ando { cells }.pass().render(size, Format::Rgba8);
    let saliency = Saliency { maps }.pass().render(size, Format::Rgba8);
    if frame.is_inspected() {
        let view = SaliencyView { saliency: saliency.clone() }.pass();
        frame.show("barcode saliency", &view.render(places[0].size, Format::Rgba8));
    }
    (saliency, places)
}

/// The cells of the frame at its own size, at half of it and so on. Only the first two scales look
/// at the frame, so no pyramid is built.
fn cells_of_each_scale(frame: &Frame) -> Vec<Image> {
    let mut scales: Vec<Image> = Vec::new();
    for scale in 0..MAX_SCALES {
        let size = frame.size().map(|side| side.div_ceil(CELL_PX << scale));
        let pass = match scale {
            0 => FullSizeCells { source: frame.level(0) }.pass(),
            _ if !has_room(size) => break,
            1 => HalfSizeCells { source: frame.level(0) }.pass(),
            _ => CoarserCells { source: scales[scale - 2].clone() }.pass(),
        };
        scales.push(pass.render(size, Format::Rgba32Uint));
    }
    scales
}

fn has_room(size: UVec2) -> bool {
    let (longer, shorter) = (size.max_element(), size.min_element());
    shorter >= MIN_SQUARE_CELLS || (longer >= MIN_LONG_CELLS.x && shorter >= MIN_LONG_CELLS.y)
}

fn on_one_sheet(scales: &[Image]) -> (Image, Vec<Place>) {
    let mut placed = vec![Place { origin: UVec2::ZERO, size: scales[0].size() }];
    // A scale that the frame is too small for begins past the sheet's end.
    let mut places = [UVec4::splat(i32::MAX as u32); MAX_SCALES];
    let mut start = UVec2::new(scales[0].size().x + BORDER_CELLS, 0);
    for (cells, place) in scales.iter().zip(&mut places).skip(1) {
        *place = (start + BORDER_CELLS, start).into();
        placed.push(Place { origin: start + BORDER_CELLS, size: cells.size() });
        start.y += cells.size().y + 2 * BORDER_CELLS;
    }
    let size = placed.iter().fold(UVec2::ONE, |size, place| size.max(place.origin + place.size));
    let [scale0, scale1, scale2, scale3, scale4, scale5, scale6] =
        std::array::from_fn(|scale| scales[scale.min(scales.len() - 1)].clone());
    let sheet = Sheet { scale0, scale1, scale2, scale3, scale4, scale5, scale6, places };
    (sheet.pass().render(size, Format::Rgba32Uint), placed)
}
