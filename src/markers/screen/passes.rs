//! Samples the cells of outlines on the GPU, as Konrad does: deskew, histogram, Otsu's threshold and cell sampling.

use glam::{UVec2, Vec2};

use super::{Levels, QUIET_CELLS};
use crate::frame::Frame;
use crate::geometry::Homography;
use crate::gpu::{Draw, Format, Image, Pixels, Topology, shader};
use crate::markers::codebook::Codebook;
use crate::markers::layout::{Layout, positions};
use crate::markers::outline::Outline;

shader! {
    Deskew = "markers/deskew" use "lib/luma" { source: Image, outlines: Image }
    Otsu = "markers/tile_threshold" use "lib/otsu" { tiles: Image }
    Cells = "markers/cells" { tiles: Image, otsu: Image, first_grid: u32, last_grid: u32 }
}

/// The side of a deskewed tile, and how much of it lies outside the outline: two samples to a cell of
/// the finest family, and half a cell of quiet zone for the coarsest.
const TILE: u32 = 24;
const MARGIN: u32 = 2;
/// Tiles in a row. The most outlines that a frame gives then fit in the 2048 rows of pixels that WebGL2 promises.
const COLUMNS: u32 = 48;
/// The fewest and most cells across a square that the shaders sample. The four sizes fill the four channels.
const COARSEST: usize = 6;
const FINEST: usize = 9;
/// Samples across a candidate: its cells and the quiet zone.
const CELLS: usize = FINEST + 2;
/// A sample at Otsu's threshold, and the distance between the classes' means, as the shader writes them.
const THRESHOLD: f32 = 127.5;
const CLASS_DISTANCE: f32 = 63.75;

/// The channel that holds a layout's samples, if the tiles are large enough for it.
fn channel(layout: &Layout) -> Option<usize> {
    (layout.inset() == 1 && (COARSEST..=FINEST).contains(&layout.across()))
        .then(|| layout.across() - COARSEST)
}

/// The samples of each outline's cells for `books`, and how many rows of that image they take.
pub(super) fn sample_cells(frame: &Frame, outlines: &[Outline], books: &[Codebook]) -> Option<(Image, u32)> {
    let channels = || books.iter().filter_map(|book| channel(&book.layout)).filter(|_| !outlines.is_empty());
    let (first_grid, last_grid) = (channels().min()? as u32, channels().max()? as u32);
    let rows = (outlines.len() as u32).div_ceil(COLUMNS);
    let columns = |outline: &Outline| {
        let matrix =
            Homography::from_rectangle(Vec2::ONE, &outline.corners).unwrap_or(Homography::IDENTITY).0;
        [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|column| column.extend(0.0))
    };
    let table: Vec<_> = outlines.iter().map(columns).collect();
    // The images come in few sizes, so that the pool serves every frame.
    let grid = UVec2::new(COLUMNS, rows.next_power_of_two());
    let outlines = Image::from_pixels(UVec2::new(3 * COLUMNS, grid.y), Format::Rgba32Float, &table);

    let constants = format!(
        "const TILE = {TILE}.0; const MARGIN = {MARGIN}.0; const CELLS = {CELLS}.0; const COLUMNS = {COLUMNS}u;
        const COARSEST = {COARSEST}u; const QUIET_CELLS = {QUIET_CELLS};"
    );
    let draw = Draw {
        topology: Topology::Triangles,
        vertices: 6 * table.len() as u32,
        instances: 1,
        additive: false,
    };
    let deskew = Deskew { source: frame.level(0), outlines }.pass().with_source(&constants);
    let tiles = deskew.draw(grid * TILE, Format::R8, draw);
    frame.show("marker candidates", &tiles);
    let otsu = Otsu { tiles: tiles.clone() }.pass().with_source(&constants).render(grid, Format::Rgba8);
    let cells = Cells { tiles: tiles.clone(), otsu, first_grid, last_grid }.pass().with_source(&constants);
    let used = grid.with_y(rows) * CELLS as u32;
    Some((cells.render(grid * CELLS as u32, Format::Rgba8).within(&tiles, &[(UVec2::ZERO, used)]), used.y))
}

/// The levels of the outline with this `index`, out of what [`sample_cells`] gave, if that covers `layout`.
pub(super) fn levels(cells: &Pixels, index: usize, layout: &Layout) -> Option<Levels> {
    let (channel, texels, width) = (channel(layout)?, cells.texels::<[u8; 4]>(), cells.size.x as usize);
    let tile = (index / COLUMNS as usize * width + index % COLUMNS as usize) * CELLS;
    let mut levels = Levels::default();
    for (column, row) in positions(layout.size()) {
        let sample = f32::from(texels[tile + row * width + column][channel]);
        levels[row][column] = (sample - THRESHOLD) / CLASS_DISTANCE;
    }
    Some(levels)
}
