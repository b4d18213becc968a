//! Copies many parts of a frame into one small texture, so that the CPU reads only those.

use glam::{UVec2, Vec2, Vec4};

use super::{Crop, Frame, Plane, Pyramid};
use crate::geometry::Homography;
use crate::gpu::{Draw, Format, Image, Pixels, Result, Topology, shader};
use crate::sort::Sort;

shader! {
    Windows = "lib/window" use "lib/grays", "lib/sheet" { grays: Image, crops: Image }
    Unpack = "lib/unpack" { packed: Image }
}

/// Greys to a texel.
const PACKED: u32 = 4;
/// The longest side of a texture that WebGL2 promises.
const MAX_SIDE: u32 = 2048;
/// Narrow enough that the last shelf wastes little of what is read back.
const MIN_WIDTH_TEXELS: u32 = 128;
/// Sheets and their tables come in few sizes, so that the pool serves every frame.
const MIN_ROWS: u32 = 256;

impl Crop {
    fn texels(&self) -> UVec2 {
        self.pixels().with_x(self.pixels().x.div_ceil(PACKED))
    }
}

/// An upright crop whose pixels are the frame's own, or exact means of them. It adds no blur, and takes a
/// fraction of the time.
#[derive(Clone, Copy)]
pub(crate) struct Window(Crop);

impl Window {
    /// Covers the frame from `min` to `max`, halved `halvings` times. It is at least 2 by 2.
    pub fn covering(min: Vec2, max: Vec2, halvings: u32) -> Self {
        let (pixel, texel) = (Vec2::splat((1 << halvings) as f32), Vec2::new(PACKED as f32, 1.0));
        let origin = (min / (pixel * texel)).floor() * (pixel * texel);
        Self(Crop {
            to_source: Homography::scale_and_shift(pixel, origin),
            size: ((max - origin) / pixel).ceil().as_uvec2().max(UVec2::splat(2)),
            taps: 1,
            // The shader does the last halving.
            level: halvings.saturating_sub(1),
        })
    }

    /// From the window's pixels to the frame's.
    pub fn to_source(self) -> Homography {
        self.0.to_source
    }

    fn cut_from(self, luma: &Pyramid) -> Plane {
        let halvings = (self.0.to_source.0.x_axis.x as u32).ilog2();
        luma.cut(&Crop { level: halvings, ..self.0 })
    }
}

/// One texture of the atlas: crops of one level, on shelves.
struct Sheet {
    level: u32,
    width: u32,
    /// Each crop's index and top-left texel.
    places: Vec<(usize, UVec2)>,
    next: UVec2,
    rows: u32,
}

impl Sheet {
    /// Places a crop, unless the sheet is full.
    fn place(&mut self, index: usize, texels: UVec2) -> bool {
        let at = if self.next.x + texels.x <= self.width { self.next } else { UVec2::new(0, self.rows) };
        let fits = at.y + texels.y <= MAX_SIDE && self.places.len() < MAX_SIDE as usize;
        if fits {
            self.places.push((index, at));
            self.next = at + texels.with_y(0);
            self.rows = self.rows.max(at.y + texels.y);
        }
        fits
    }

    fn draw(&self, frame: &Frame, crops: &[Crop]) -> Image {
        let to_level = Homography::scale_and_shift(Vec2::splat(0.5f32.powi(self.level as i32)), Vec2::ZERO);
        let describe = |&(index, at): &(usize, UVec2)| {
            let crop = &crops[index];
            let matrix = (to_level * crop.to_source).0;
            [
                Vec4::from((at.as_vec2(), crop.texels().as_vec2())),
                matrix.x_axis.extend(0.0),
                matrix.y_axis.extend(0.0),
                matrix.z_axis.extend(0.0),
            ]
        };
        let table: Vec<[Vec4; 4]> = self.places.iter().map(describe).collect();
        let (count, pooled) = (table.len() as u32, |rows: u32| rows.next_power_of_two().max(MIN_ROWS));
        let crops = Image::from_pixels(UVec2::new(4, pooled(count)), Format::Rgba32Float, &table);
        let draw = Draw { topology: Topology::Triangles, vertices: 6 * count, instances: 1, additive: false };
        let size = UVec2::new(self.width, pooled(self.rows));
        Windows { grays: frame.grays(self.level), crops }.pass().draw(size, Format::Rgba8, draw)
    }
}

/// Shelf packing, tallest first.
fn pack(crops: &[Crop]) -> Vec<Sheet> {
    let mut order: Vec<usize> = (0..crops.len()).collect();
    order.order_by_key(|&index| (crops[index].level, std::cmp::Reverse(crops[index].texels().y), index));
    let mut sheets = Vec::new();
    for group in order.chunk_by(|&a, &b| crops[a].level == crops[b].level) {
        let widest = group.iter().map(|&index| crops[index].texels().x).fold(MIN_WIDTH_TEXELS, u32::max);
        let (level, width) = (crops[group[0]].level, widest.next_power_of_two());
        let empty = || Sheet { level, width, places: Vec::new(), next: UVec2::ZERO, rows: 0 };
        let mut sheet = empty();
        for &index in group {
            while !sheet.place(index, crops[index].texels()) {
                sheets.push(std::mem::replace(&mut sheet, empty()));
            }
        }
        sheets.push(sheet);
    }
    sheets
}

fn cut(sheet: &Pixels, at: UVec2, size: UVec2) -> Plane {
    let (width, height) = (size.x as usize, size.y as usize);
    let mut levels = Vec::with_capacity(width * height);
    for row in sheet.bytes().chunks((sheet.size.x * PACKED) as usize).skip(at.y as usize).take(height) {
        levels.extend_from_slice(&row[(at.x * PACKED) as usize..][..width]);
    }
    Plane { width, height, levels }
}

impl Frame {
    /// The frame halved `level` times, at least 2 by 2, in memory. If it is not there, that takes one round trip.
    pub(crate) async fn overview(&self, level: u32) -> Result<Plane> {
        let window = Window::covering(Vec2::ZERO, self.size.as_vec2(), level);
        match self.luma.get() {
            Some(luma) => Ok(window.cut_from(luma)),
            None => Ok(self.windows(&[window], &[]).await?.0.remove(0)),
        }
    }

    /// The greys of `windows`, and if they take a round trip, from that the given number of top rows of `others`.
    pub(crate) async fn windows(
        &self,
        windows: &[Window],
        others: &[(&Image, u32)],
    ) -> Result<(Vec<Plane>, Vec<Pixels>)> {
        let (gpu, crops): (_, &Vec<_>) = (self.gpu()?, &windows.iter().map(|window| window.0).collect());
        if let Some(luma) = self.luma.get() {
            if self.is_inspected() {
                self.atlas(crops);
            }
            return Ok((windows.iter().map(|window| window.cut_from(luma)).collect(), Vec::new()));
        }
        let (sheets, images) = self.atlas(crops);
        let reads = images.iter().zip(&sheets).map(|(image, sheet)| (image, sheet.rows));
        let readback = gpu.start_read(&reads.chain(others.iter().copied()).collect::<Vec<_>>())?;
        let (mut planes, mut read) = (Vec::with_capacity(crops.len()), readback.finish().await?);
        for (sheet, pixels) in sheets.iter().zip(read.drain(..sheets.len())) {
            planes.extend(
                sheet.places.iter().map(|&(index, at)| (index, cut(&pixels, at, crops[index].pixels()))),
            );
        }
        planes.order_by_key(|(index, _)| *index);
        Ok((planes.into_iter().map(|(_, plane)| plane).collect(), read))
    }

    /// Records the sheets that hold `crops`, and offers the fullest to the inspector.
    fn atlas(&self, crops: &[Crop]) -> (Vec<Sheet>, Vec<Image>) {
        let sheets = pack(crops);
        let images: Vec<Image> = sheets.iter().map(|sheet| sheet.draw(self, crops)).collect();
        if let Some((image, sheet)) = images.iter().zip(&sheets).max_by_key(|(_, sheet)| sheet.rows) {
            let size = UVec2::new((sheet.width * PACKED).min(MAX_SIDE), sheet.rows);
            self.show("atlas", &Unpack { packed: image.clone() }.pass().render(size, Format::R8));
        }
        (sheets, images)
    }
}
