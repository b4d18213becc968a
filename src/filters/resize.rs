//! Resampling to another size, on OpenCV's grid.

use glam::{UVec2, Vec2};

use super::choice::choice;
use super::kernel::floats_like;
use crate::gpu::{Image, shader};

shader! {
    Nearest = "filters/resize_nearest" { source: Image }
    Bilinear = "filters/resize_bilinear" use "filters/bilinear" { source: Image, scale: Vec2 }
    Area = "filters/resize_area" { source: Image, scale: Vec2 }
}

choice! {
    /// How a new pixel is made from the old ones.
    Interpolation {
        /// One old pixel, unchanged.
        Nearest = "nearest",
        /// A blend of the four around it.
        Bilinear = "bilinear",
        /// The mean of all that it covers, which shrinks without aliasing.
        Area = "area",
    }
}

/// One fragment that sums more pixels than this leaves the rest of the GPU idle, and may time out.
const MAX_FOOTPRINT_PX: f32 = 1024.0;

/// `image` stretched to `size`.
pub fn resize(image: &Image, size: UVec2, method: Interpolation) -> Image {
    let scale_of = |source: &Image, size: UVec2| source.size().as_vec2() / size.as_vec2();
    let area = |source: Image, size| Area { scale: scale_of(&source, size), source }.pass();
    let (source, scale) = (image.clone(), scale_of(image, size));
    let pass = match method {
        Interpolation::Nearest => Nearest { source }.pass(),
        Interpolation::Bilinear => Bilinear { source, scale }.pass(),
        Interpolation::Area if scale.element_product() <= MAX_FOOTPRINT_PX => area(source, size),
        Interpolation::Area => {
            let narrow = image.size().with_x(size.x);
            area(area(source, narrow).render(narrow, floats_like(image)), size)
        }
    };
    pass.render(size, image.format())
}
