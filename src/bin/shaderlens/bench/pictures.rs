//! What is timed when no file is given.

use std::path::Path;

use image::imageops::{FilterType, tile};
use image::{DynamicImage, GrayImage, Luma, RgbImage};

use crate::{Result, picture};

const SAMPLE: &[u8] = include_bytes!("../../../../www/page/assets/sample.jpg");

#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub image: DynamicImage,
}

impl Named {
    pub fn load(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let image = picture::load(path).map_err(|error| format!("{name}: {error}"))?;
        Ok(Self { name, image })
    }
}

pub fn camera_sizes() -> Result<Vec<Named>> {
    sample_at(&[(640, 480), (1920, 1080), (3840, 2160), (4000, 3000)])
}

pub fn squares() -> Result<Vec<Named>> {
    sample_at(&[256, 512, 1024, 2048].map(|side| (side, side)))
}

pub fn full_hd() -> Result<Vec<Named>> {
    sample_at(&[(1920, 1080)])
}

/// The page's sample scene, which is upright, twice side by side in a wide frame.
pub fn sample_at(sizes: &[(u32, u32)]) -> Result<Vec<Named>> {
    let sample = image::load_from_memory(SAMPLE)?;
    let fill = |&(width, height): &(u32, u32)| {
        let across = if width > height { 2 } else { 1 };
        let mut frame = RgbImage::new(width, height);
        tile(&mut frame, &sample.resize_to_fill(width / across, height, FilterType::Triangle).into_rgb8());
        Named { name: format!("{width}x{height}"), image: frame.into() }
    };
    Ok(sizes.iter().map(fill).collect())
}

/// Frames of 1280×720 with 1, 4, 8 and 16 markers, as Konrad measured.
pub fn markers() -> Result<Vec<Named>> {
    let frame =
        |count| GrayImage::from_fn(1280, 720, |x, y| Luma([if is_ink(x, y, count) { 30 } else { 220 }]));
    Ok([1, 4, 8, 16]
        .map(|count| Named { name: format!("{count} markers"), image: frame(count).into() })
        .into())
}

/// A grid of 4×4 places, of which the first `count` hold an `aruco_original` marker.
fn is_ink(x: u32, y: u32, count: u32) -> bool {
    const CELL_PX: u32 = 18;
    /// The white cells of a row, for each value of the two bits that it carries.
    const ROWS: [u32; 4] = [0b10000, 0b10111, 0b01001, 0b01110];
    let place = y / 180 * 4 + x / 320;
    let id = 37 * place + 5;
    place < count
        && match (x % 320 / CELL_PX, y % 180 / CELL_PX) {
            (column @ 6..=10, row @ 2..=6) => {
                ROWS[(id >> (2 * (6 - row)) & 3) as usize] >> (10 - column) & 1 == 0
            }
            (5..=11, 1..=7) => true,
            _ => false,
        }
}
