//! Reads a built-in picture through the jobs' real passes. Drivers have refused and miscompiled valid
//! shaders while they passed simpler tests.

use glam::UVec2;

use super::{Detection, Error, Lens, Options, Route};
use crate::gpu::{self, Layout, Picture};

/// No side is a power of two, as a camera's are not: Mesa compiles a shader once more for textures whose sides are.
const SIZE: UVec2 = UVec2::new(448, 272);

/// Rows of modules, with the leftmost in the highest bit and ink as 1.
struct Symbol {
    rows: &'static [u128],
    columns: u32,
    origin: UVec2,
    module_px: UVec2,
}

const EAN_TEXT: &str = "4006381333931";
const QR_TEXT: &str = "shaderlens";
const MARKER_ID: u32 = 213;
const SYMBOLS: [Symbol; 3] = [
    Symbol {
        rows: &[0x51a9d7bd12cd50a142e90b35],
        columns: 95,
        origin: UVec2::new(32, 24),
        module_px: UVec2::new(2, 72),
    },
    Symbol {
        rows: &[
            0x1fd87f, 0x104141, 0x175d5d, 0x17575d, 0x17435d, 0x105f41, 0x1fd57f, 0x1e00, 0xafced, 0x4a33f,
            0x1e4965, 0x108468, 0x85a21, 0x11eb, 0x1fdf76, 0x105533, 0x174a02, 0x1758db, 0x1742b5, 0x105b10,
            0x1fc03a,
        ],
        columns: 21,
        origin: UVec2::new(320, 128),
        module_px: UVec2::splat(4),
    },
    Symbol {
        rows: &[0x7f, 0x5f, 0x63, 0x51, 0x51, 0x51, 0x7f],
        columns: 7,
        origin: UVec2::new(96, 152),
        module_px: UVec2::splat(10),
    },
];

fn draw() -> Vec<u8> {
    const PAPER: [u8; 4] = [230, 230, 230, 255];
    const INK: [u8; 4] = [30, 30, 30, 255];
    let is_ink = |at: UVec2, symbol: &Symbol| {
        let module = at.checked_sub(symbol.origin)? / symbol.module_px;
        Some(symbol.rows.get(module.y as usize)? >> symbol.columns.checked_sub(module.x + 1)? & 1 == 1)
    };
    let color = |index: u32| {
        let at = UVec2::new(index % SIZE.x, index / SIZE.x);
        if SYMBOLS.iter().any(|symbol| is_ink(at, symbol) == Some(true)) { INK } else { PAPER }
    };
    (0..SIZE.element_product()).flat_map(color).collect()
}

impl Lens {
    /// Checks that the GPU, if there is one, finds a known EAN, QR code and marker, as a texture and from
    /// memory.
    pub async fn self_test(&self) -> Result<(), Error> {
        let Some(gpu) = self.gpu() else { return Ok(()) };
        let options = Options {
            #[cfg(feature = "barcodes")]
            barcodes: Some(Default::default()),
            #[cfg(feature = "markers")]
            markers: Some(Default::default()),
            ..Options::default()
        };
        let (lens, rgba) = (Self::with_gpu(gpu, options.clone()), draw());
        let picture = Picture::new(SIZE.x, SIZE.y, Layout::Rgba, &rgba)?;
        let as_texture = lens.search(&gpu.upload(&picture)?, &options, Route::Texture, None).await?;
        let as_luma = lens.search(&picture, &options, Route::Luma, None).await?;
        if is_right(&as_texture) && is_right(&as_luma) { Ok(()) } else { Err(gpu::Error::SelfTest.into()) }
    }
}

fn is_right(found: &Detection) -> bool {
    let checks: [bool; _] = [
        #[cfg(feature = "barcodes")]
        [EAN_TEXT, QR_TEXT].iter().all(|&text| found.barcodes.iter().any(|code| code.text == text)),
        #[cfg(feature = "markers")]
        found.markers.iter().map(|marker| marker.id).eq([MARKER_ID]),
    ];
    !checks.contains(&false)
}
