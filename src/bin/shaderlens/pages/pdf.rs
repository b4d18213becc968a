//! The pages of a PDF, drawn on white.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro::hayro_syntax::object::Object;
use hayro::hayro_syntax::object::dict::keys::{HEIGHT, WIDTH};
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::{DynamicImage, RgbImage};
use shaderlens::glam::Vec2;
use shaderlens::lens::check_size;

use super::{Bytes, Decoded, Page, Pages, check_count, pdf_content};
use crate::Result;

const POINTS_PER_INCH: f32 = 72.0;
/// Gives two pixels to a module of 0.17 mm, about the finest that is printed on paper.
const DEFAULT_DPI: f32 = 300.0;
/// By default a poster is drawn coarser, to about this size. So is a photo that was saved at 72 dpi.
const DEFAULT_MAX_PIXELS: f32 = 24e6;
const DEFAULT_MAX_SIDE: f32 = 32_000.0;

pub fn pages(file: &Bytes, dpi: Option<u16>) -> Result<Pages> {
    let pdf = Arc::new(Pdf::new(Arc::clone(file)).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => "the PDF needs a password",
        LoadPdfError::Decryption(_) => "the PDF's encryption is not supported",
        LoadPdfError::Invalid => "the PDF is damaged or cut short",
    })?);
    let count = pdf.pages().len();
    check_count(count)?;
    check_pictures(&pdf)?;
    // The library makes what it can of a part of a file, and says nothing.
    let is_whole = file.array_windows().rev().take(4096).any(|bytes| bytes == b"%%EOF");
    let cut_short = (!is_whole).then(|| Err("the PDF is cut short, so pages may be missing".into()));
    let damage = cut_short.or_else(|| {
        pdf_content::has_damaged_form(&pdf)
            .then(|| Err("a drawing in the PDF is damaged, so pages may lack parts".into()))
    });
    Ok(Box::new((0..count).map(move |index| page(Arc::clone(&pdf), index, dpi)).chain(damage)))
}

/// A picture is decoded at its own size, however small it is on the page.
fn check_pictures(pdf: &Pdf) -> Result {
    for object in pdf.objects() {
        if let Object::Stream(stream) = object
            && let Some(size) = stream.dict().get::<u32>(WIDTH).zip(stream.dict().get::<u32>(HEIGHT))
        {
            check_size(size.into()).map_err(|error| format!("a picture in it of {error}"))?;
        }
    }
    Ok(())
}

fn page(pdf: Arc<Pdf>, index: usize, dpi: Option<u16>) -> Result<Page> {
    let points = Vec2::from(pdf.pages()[index].render_dimensions());
    let largest =
        (DEFAULT_MAX_PIXELS / points.element_product()).sqrt().min(DEFAULT_MAX_SIDE / points.max_element());
    let scale =
        dpi.map_or(largest.min(DEFAULT_DPI / POINTS_PER_INCH), |dpi| f32::from(dpi) / POINTS_PER_INCH);
    let size = (points * scale).round().max(Vec2::ONE);
    check_size(size.as_uvec2())?;
    // The renderer rounds down.
    Ok(Page::new(size.as_uvec2(), move || draw(&pdf, index, (size + 0.01) / points)))
}

fn draw(pdf: &Pdf, index: usize, scale: Vec2) -> Result<Decoded> {
    let lacks_picture = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&lacks_picture);
    let warning_sink = Arc::new(move |warning| {
        flag.fetch_or(matches!(warning, InterpreterWarning::ImageDecodeFailure), Ordering::Relaxed);
    });
    let pixmap = hayro::render(
        &pdf.pages()[index],
        &RenderCache::new(),
        &InterpreterSettings { warning_sink, ..Default::default() },
        // Hinting would move the bars of a barcode font.
        &RenderSettings { hinting: false, ..Default::default() },
        &PixmapSettings { x_scale: scale.x, y_scale: scale.y, bg_color: WHITE },
    );
    let rgb =
        pixmap.data().iter().map(|pixel| [pixel.r, pixel.g, pixel.b]).collect::<Vec<_>>().into_flattened();
    let image =
        RgbImage::from_raw(pixmap.width().into(), pixmap.height().into(), rgb).ok_or("pixels are missing")?;
    let damage = if pdf_content::is_damaged(&pdf.pages()[index]) {
        Some("the page's drawing commands are damaged, so it may lack parts")
    } else {
        lacks_picture.load(Ordering::Relaxed).then_some("a picture on the page could not be decoded")
    };
    Ok(Decoded { image: DynamicImage::from(image), damage })
}
