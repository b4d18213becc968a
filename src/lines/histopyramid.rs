//! Stream compaction within WebGL2's limits: a histogram pyramid (Ziegler and others, 2006).
//!
//! It has three wide tiers (tiles, rows of tiles, all rows) in place of a dozen narrow ones, since a
//! pass costs more than a search of running totals.

use glam::{IVec2, UVec2, Vec4, ivec2, uvec2};

use crate::gpu::{Format, Image, Pixels, shader};

shader! {
    Tiles = "lines/pyramid_tiles" { source: Image, weights: Vec4, threshold: f32 }
    Sums = "lines/pyramid_sums" { counts: Image, origin: IVec2, step: IVec2 }
    List = "lines/pyramid_list" { source: Image, weights: Vec4, tiles: Image, columns: Image, rows: Image }
}

const TILE: UVec2 = uvec2(8, 4);
const LIST_WIDTH: u32 = 128;

pub(super) struct HistoPyramid {
    source: Image,
    weights: Vec4,
    tiles: Image,
    columns: Image,
    /// One row of running totals, which ends with the count.
    pub totals: Image,
}

impl HistoPyramid {
    /// Counts the texels of `source` whose value, the weighted sum of their channels, reaches `threshold`.
    pub fn of(source: &Image, weights: Vec4, threshold: f32) -> Self {
        let (size, format) = ((source.size() + TILE - 1) / TILE, Format::Rgba32Uint);
        let tiles = Tiles { source: source.clone(), weights, threshold }.pass().render(size, format);
        let along_rows = Sums { counts: tiles.clone(), origin: IVec2::ZERO, step: IVec2::X };
        let columns = along_rows.pass().render(size, format);
        let down_last = Sums { counts: columns.clone(), origin: ivec2(size.x as i32 - 1, 0), step: IVec2::Y };
        let totals = down_last.pass().render(uvec2(size.y, 1), format);
        Self { source: source.clone(), weights, tiles, columns, totals }
    }

    /// The count, from [`totals`](Self::totals) as read back.
    pub fn count(totals: &Pixels) -> u32 {
        totals.texels::<[u32; 4]>().last().map_or(0, |total| total[0])
    }

    /// The counted texels as (x, y, value, 1), or an even sample of them if they outnumber `capacity`.
    pub fn list(&self, capacity: u32) -> Image {
        let (tiles, columns, rows) = (self.tiles.clone(), self.columns.clone(), self.totals.clone());
        let size = uvec2(LIST_WIDTH, capacity.div_ceil(LIST_WIDTH));
        List { source: self.source.clone(), weights: self.weights, tiles, columns, rows }
            .pass()
            .render(size, Format::Rgba32Float)
    }
}
