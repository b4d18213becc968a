//! A place that the network marks, and what is measured of it.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::map::{CONTRAST, CORE, DIRECTION_BITS, Map, ONE, channel_of};
use super::outline;
use crate::barcodes::results::{Region, RegionKind};
use crate::geometry::Quad;

/// The middle of the module sizes that a scale answers for, in its own pixels.
const MODULE_PX: f32 = 2.3;
/// Fewer cells cannot hold the smallest symbol.
const MIN_CELLS: usize = 3;

/// How far a blob reaches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// One core's share of a blob that has several, as codes that touch make.
    Part,
    /// To where the odds are even.
    Tight,
    /// Across the dips that glare, wide bars and a logo make.
    Loose,
}

/// Joined cells of one kind, with what the ranking of attempts may know of them.
#[derive(Clone, Copy)]
pub struct Blob {
    /// Its score is the probability at the mean log odds.
    pub region: Region,
    pub scale: u32,
    /// The cells' mean and greatest log odds, and their mean log odds of lying in a core.
    pub mean_logit: f32,
    pub peak_logit: f32,
    pub core_logit: f32,
    /// The log odds of a code at its centre at the next coarser scale. Where those are higher, this blob is
    /// likely a piece of a larger code.
    pub coarser_logit: f32,
    /// How well all its cells agree on the direction of bars, and of a grid, from 0 to 1.
    pub agreement: Vec2,
    /// The share of its outline that its cells cover.
    pub fill: f32,
    /// How many cores it holds.
    pub cores: usize,
    pub extent: Extent,
    /// The mean of its cells' contrast, as `structure.wgsl` gives it: 0 for a spread of 8 greys, 1 for one of 32.
    pub contrast: f32,
}

impl Blob {
    /// An oblong grid as the stacked rows of bars that it may be, which run along its longer side.
    pub fn as_bars(&self) -> Option<Self> {
        let (size, kind) = (self.region.corners.size(), RegionKind::Linear);
        let corners = self.region.corners.starting_at(usize::from(size.y > size.x));
        let is_oblong =
            self.region.kind == RegionKind::Matrix && size.max_element() > 1.5 * size.min_element();
        is_oblong.then_some(Self { region: Region { kind, corners, ..self.region }, ..*self })
    }

    /// A picture of `size` as one code, with bars in a row along its longer side.
    pub fn whole_picture(size: Vec2, kind: RegionKind) -> Self {
        /// The modules along a usual code of each kind.
        const MODULES: [f32; 2] = [120.0, 40.0];
        let corners = Quad::rectangle(Vec2::ZERO, size).starting_at(usize::from(size.y > size.x));
        let module_px = match kind {
            RegionKind::Linear => size.max_element() / MODULES[0],
            RegionKind::Matrix => size.min_element() / MODULES[1],
        };
        let region = Region { kind, corners, score: 0.5, module_px: module_px.max(1.0) };
        Self {
            region,
            scale: 0,
            mean_logit: 0.0,
            peak_logit: 0.0,
            core_logit: 0.0,
            coarser_logit: 0.0,
            agreement: Vec2::ZERO,
            fill: 1.0,
            cores: 1,
            extent: Extent::Tight,
            contrast: 1.0,
        }
    }
}

/// The blob that `cells` of `map` make; `None` if they are too few.
pub fn describe(map: &Map, cells: &[usize], kind: RegionKind, cores: usize) -> Option<Blob> {
    (cells.len() >= MIN_CELLS).then_some(())?;
    let channel = channel_of(kind);
    let (mut outputs, mut harmonics, mut peak) = (Vec4::ZERO, Vec4::ZERO, i8::MIN);
    for &[output, direction] in cells.iter().map(|&index| &map.cells[index]) {
        outputs += Vec4::from(output.map(f32::from));
        harmonics += Vec4::from(direction.map(f32::from));
        peak = peak.max(output[channel]);
    }
    let means = outputs / (cells.len() as f32 * f32::from(ONE));
    let centres: Vec<Vec2> = cells.iter().map(|&index| map.centre(index)).collect();
    let (second, fourth) = (harmonics.xy(), harmonics.zw());
    let outline = match kind {
        RegionKind::Linear => outline::bars(&centres, second),
        RegionKind::Matrix => outline::grid(&centres, fourth),
    };
    let region = Region {
        kind,
        corners: outline.map(|corner| corner * map.cell_px()),
        score: 1.0 / (1.0 + (-means[channel]).exp()),
        module_px: MODULE_PX * (1 << map.scale) as f32,
    };
    Some(Blob {
        region,
        scale: map.scale,
        mean_logit: means[channel],
        peak_logit: f32::from(peak) / f32::from(ONE),
        core_logit: means[CORE],
        coarser_logit: 0.0,
        agreement: Vec2::new(second.length(), fourth.length()) / (cells.len() << DIRECTION_BITS) as f32,
        fill: (cells.len() as f32 / outline.area()).min(1.0),
        cores,
        extent: Extent::Tight,
        contrast: means[CONTRAST],
    })
}
