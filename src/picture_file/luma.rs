//! A file's brightness alone, which a JPEG holds as a plane of its own.

use image::{DynamicImage, GrayImage, ImageDecoder};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;

use super::{Error, Kind, decode, jpeg, open};

/// As [`decode`], but a JPEG's colour is skipped, which is much of the work of decoding it.
pub fn decode_without_color(file: &[u8]) -> Result<DynamicImage, Error> {
    let orientation = open(file)?.orientation()?;
    let is_whole_jpeg = Kind::of(file) == Some(Kind::Jpeg) && !jpeg::is_cut_short(file);
    let Some(luma) = is_whole_jpeg.then(|| luma_plane(file)).flatten() else { return decode(file) };
    let mut image = DynamicImage::from(luma);
    image.apply_orientation(orientation);
    Ok(image)
}

/// `None` if it is damaged, or stored as RGB or CMYK.
fn luma_plane(file: &[u8]) -> Option<GrayImage> {
    let options = jpeg::options(false).jpeg_set_out_colorspace(ColorSpace::Luma);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers().ok()?;
    decoder.input_colorspace().filter(|&space| space == ColorSpace::YCbCr)?;
    let (width, height) = decoder.dimensions()?;
    GrayImage::from_raw(width as u32, height as u32, decoder.decode().ok()?)
}
