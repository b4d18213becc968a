//! The pages of a document, the frames of an animation, or the one picture of any other file.

mod animation;
mod fax;
mod pdf;
mod pdf_content;
mod tiff;

use std::sync::Arc;

use image::DynamicImage;
use shaderlens::glam::UVec2;
use shaderlens::picture_file::{self, Kind};

use crate::Result;

/// Twenty reams.
const MAX_PAGES: usize = 10_000;

/// A file's bytes, which its pages share.
pub type Bytes = Arc<Vec<u8>>;

/// An error in the place of a page does not spoil those that follow.
pub type Pages = Box<dyn Iterator<Item = Result<Page>>>;

/// A page that is not yet decoded, so that any thread can do it once there is memory for it.
pub struct Page {
    pub size: UVec2,
    pub decode: Box<dyn FnOnce() -> Result<Decoded> + Send>,
}

impl Page {
    fn new(size: UVec2, decode: impl FnOnce() -> Result<Decoded> + Send + 'static) -> Self {
        Self { size, decode: Box::new(decode) }
    }
}

/// A page's picture, upright and at its own depth if its colour was asked for.
pub struct Decoded {
    pub image: DynamicImage,
    /// What is missing from it.
    pub damage: Option<&'static str>,
}

impl From<DynamicImage> for Decoded {
    fn from(image: DynamicImage) -> Self {
        Self { image, damage: None }
    }
}

/// `dpi` is for a PDF. Unless it `needs_color`, a page may come in grey, where that is quicker.
pub fn of(file: &Bytes, dpi: Option<u16>, needs_color: bool) -> Result<Pages> {
    match Kind::of(file) {
        Some(Kind::Pdf) => pdf::pages(file, dpi),
        Some(Kind::Tiff) => tiff::pages(file),
        _ => {
            let (size, bytes) = (picture_file::size(file)?, file.clone());
            let decode =
                if needs_color { picture_file::decode_at_depth } else { picture_file::decode_without_color };
            let still = Page::new(size, move || Ok(decode(&bytes)?.into()));
            Ok(animation::frames(file)?.unwrap_or_else(|| Box::new([Ok(still)].into_iter())))
        }
    }
}

/// A file's first picture, if it is whole, and whether more follow.
pub fn first(file: &Bytes) -> Result<(DynamicImage, bool)> {
    let mut pages = of(file, None, true)?;
    let Decoded { image, damage } = (pages.next().ok_or("it has no pages")??.decode)()?;
    damage.map_or_else(|| Ok((image, pages.next().is_some())), |damage| Err(damage.into()))
}

fn check_count(pages: usize) -> Result {
    if pages > MAX_PAGES {
        Err(format!("it has over {MAX_PAGES} pages, which is the limit").into())
    } else {
        Ok(())
    }
}
