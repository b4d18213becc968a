//! Picture files.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageReader, Limits};
use shaderlens::gpu::{Layout, Picture};
use shaderlens::lens::{MAX_PIXELS, check_size};

use crate::Result;

/// The picture in a file, upright, with 8 bits to a channel. One that is too large is refused from
/// its header.
pub fn load(path: &Path) -> Result<DynamicImage> {
    let mut reader = ImageReader::new(BufReader::new(File::open(path)?)).with_guessed_format()?;
    if !reader.format().is_some_and(|format| format.reading_enabled()) {
        return Err("not a JPEG, PNG, WebP, GIF or BMP picture".into());
    }
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_PIXELS * size_of::<[u16; 4]>() as u64);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    check_size(decoder.dimensions().into())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(match layout(&image) {
        Layout::Gray => image.into_luma8().into(),
        Layout::Rgb => image.into_rgb8().into(),
        Layout::Rgba => image.into_rgba8().into(),
    })
}

/// The pixels of a picture from [`load`].
pub fn pixels(image: &DynamicImage) -> Result<Picture<'_>> {
    Ok(Picture::new(image.width(), image.height(), layout(image), image.as_bytes())?)
}

fn layout(image: &DynamicImage) -> Layout {
    match (image.color().has_alpha(), image.color().has_color()) {
        (true, _) => Layout::Rgba,
        (false, true) => Layout::Rgb,
        (false, false) => Layout::Gray,
    }
}
