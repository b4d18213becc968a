//! The per-pixel operators that detectors start from. They fuse into the pass before them.

use crate::gpu::{Format, Image, shader};

shader! {
    Gray = "filters/gray" use "filters/levels" {}
    Threshold = "filters/threshold" use "filters/levels" { level: f32 }
}

/// Brightness by Rec. 601, in one channel.
pub fn gray(image: &Image) -> Image {
    if image.format().channels() == 1 { image.clone() } else { Gray {}.pass().map(image, Format::R8) }
}

/// Each colour channel at full where it is above `level` (0 to 255), and else at zero.
pub fn threshold(image: &Image, level: f32) -> Image {
    Threshold { level }.pass().map(image, image.format())
}
