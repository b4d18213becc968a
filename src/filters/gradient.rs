//! Sobel's gradient, and Canny's thinning of it.

use super::choice::choice;
use super::window::Border;
use crate::gpu::{Format, Image, shader};

shader! {
    Gradient = "filters/gradient" use "filters/derivatives", "filters/levels" { source: Image }
    Suppress = "filters/suppress_non_maxima" { gradient: Image, euclidean: u32 }
}

choice! {
    /// How a gradient's strength is measured.
    Norm {
        /// `|dx| + |dy|`.
        L1 = "l1",
        /// Its length.
        L2 = "l2",
    }
}

/// Sobel's `(dx, dy)` of a grey image, in 8-bit levels: a step from black to white gives 1020.
pub fn gradient(gray: &Image, border: Border) -> Image {
    Gradient { source: gray.clone() }.pass().with_source(border.wgsl()).render(gray.size(), Format::Rg16Float)
}

/// The strength of a [`gradient`] where it peaks across the edge, and zero elsewhere.
pub fn suppress_non_maxima(gradient: &Image, norm: Norm) -> Image {
    let euclidean = u32::from(norm == Norm::L2);
    Suppress { gradient: gradient.clone(), euclidean }.pass().render(gradient.size(), Format::R32Float)
}
