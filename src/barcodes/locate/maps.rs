//! Sörös's localizer as three fragment passes over one pyramid level.

use super::CELL_PX;
use crate::filters::Frame;
use crate::gpu::{Format, Image, shader};

shader! {
    /// Grey, chroma, Farid's derivatives and the structure matrix, one texel to a cell.
    Structure = "barcodes/structure" use "lib/luma" { source: Image }
    /// The Gaussian window and Ando's edge and corner maps.
    Ando = "barcodes/ando" { cells: Image }
    /// The box filter and the 1D and 2D saliency.
    Saliency = "barcodes/saliency" { maps: Image }
    /// The saliency as a picture: 1D in red, 2D in green.
    SaliencyView = "barcodes/saliency_view" { saliency: Image }
}

/// One RGBA texel for each cell of `frame`'s `level`, as `saliency.wgsl` describes.
pub(super) fn saliency(frame: &Frame, level: u32) -> Image {
    let source = frame.level(level);
    let size = (source.size() + CELL_PX - 1) / CELL_PX;
    let cells = Structure { source }.pass().render(size, Format::Rgba32Uint);
    let maps = Ando { cells }.pass().render(size, Format::Rgba8);
    let saliency = Saliency { maps }.pass().render(size, Format::Rgba8);
    if frame.is_inspected() {
        frame.show(
            "barcode saliency",
            &SaliencyView { saliency: saliency.clone() }.pass().render(size, Format::Rgba8),
        );
    }
    saliency
}
