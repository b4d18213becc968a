//! Fits a model of a blurred, unevenly lit marker to a crop of the frame.
//!
//! Every edge between a black and a white cell takes part, not only the four outer ones, so the corners
//! come out finer than from line fits. And since the blur is part of the model, cells that it has mixed
//! with their neighbours can still be read.

mod axis;
mod cells;
mod levels;
mod light;
mod margin;
mod patch;
mod placement;
mod step;
mod table;

use std::ops::Range;

use glam::Vec2;

use self::axis::Density;
pub use self::cells::SoftCode;
use self::patch::Patch;
use self::placement::Placement;
use self::step::Rules;
use self::table::Table;
use super::crop::Crop;
use super::layout::{Cell, Code, Layout, Position, positions};
use crate::frame::Plane;
use crate::geometry::{Homography, Quad};

/// A step that moves no corner farther than this is the last. The next would be several times shorter.
pub const SETTLED_PX: f32 = 0.15;
/// The blur to start from: that of a lens in focus, but wide enough to reach a large marker's edges
/// from a rough outline.
const FIRST_BLUR_PX: f32 = 1.1;
const MIN_FIRST_BLUR_CELLS: f32 = 0.1;
const MAX_FIRST_BLUR_CELLS: f32 = 0.7;
/// Pixels and bilinear sampling blur this much by themselves.
const MIN_BLUR_PX: f32 = 0.45;
/// Past this many cells of blur, no cell is left to read. A fit of whole codes may pass through twice as much.
const MAX_BLUR_CELLS: f32 = 1.0;
const MAX_MERGED_BLUR_CELLS: f32 = 2.0;
/// Under this many cells of blur, a cell's centre shows its own colour.
const RESOLVED_BLUR_CELLS: f32 = 0.28;
/// The least difference between black and white, in grey levels.
const MIN_CONTRAST: f32 = 4.0;
/// Black's level over white's. Haze raises it, and a camera's sharpening can take it a little under zero.
const BLACK_OVER_WHITE: Range<f32> = -0.4..0.75;
/// No lens bows a marker smaller than this by more than the fit's own noise.
const MIN_BOWED_PX: f32 = 48.0;
/// Where outliers are ignored, a sample is one if it is off by this share of the contrast.
const OUTLIER_CONTRAST: f32 = 0.2;

/// How the camera shows a marker, in the frame's pixels.
#[derive(Clone, Copy)]
pub struct Imaging {
    /// The standard deviation of the blur, along the marker's axis with more of it.
    pub blur_px: f32,
    /// The root mean square of what the model leaves unexplained, in grey levels.
    pub noise: f32,
    pub black_over_white: f32,
}

/// The model of one marker, as far as it has been fitted.
#[derive(Clone)]
pub struct Fit<'a> {
    crop: &'a Plane,
    to_frame: Homography,
    layout: &'a Layout,
    placement: Placement,
    /// The blur's standard deviation along each axis, in cells.
    blur: Vec2,
    max_blur: f32,
    /// Half the covariance of the two, as shake along a diagonal or a steep view makes it.
    blur_shear: f32,
    black: f32,
    white: f32,
    /// 0 for a black cell, 1 for a white one, and between while it is in doubt.
    whiteness: Table,
    /// The light on each cell, as a factor near 1.
    light: Table,
    patch: Patch,
    /// For each cell, the sum of picture minus model, weighted by the cell's share in each sample.
    excess: Table,
    /// The mean squared difference between picture and model, in grey levels.
    variance: f32,
    /// The same inside the border, and at the border's outer edge.
    zone_variances: [f32; 2],
    ignores_outliers: bool,
    /// Whether only the square's edge is fitted.
    ignores_inside: bool,
    outlier_share: f32,
    steps: u32,
}

impl<'a> Fit<'a> {
    /// Starts from a rough outline of the square in the frame. `None` if that has the wrong contrast.
    pub fn new(crop: &'a Crop, outline: &Quad, layout: &'a Layout) -> Option<Self> {
        Self::unchecked(crop, outline, layout, FIRST_BLUR_PX).filter(Self::is_ink_on_paper)
    }

    /// The same for a marker that is too blurred to show its own black and white, and looks like `others`.
    pub fn like(others: Imaging, crop: &'a Crop, outline: &Quad, layout: &'a Layout) -> Option<Self> {
        let mut fit = Self::unchecked(crop, outline, layout, others.blur_px)?;
        fit.max_blur = MAX_MERGED_BLUR_CELLS;
        fit.white = (fit.black + fit.white) / (1.0 + others.black_over_white);
        fit.black = fit.white * others.black_over_white;
        Some(fit).filter(Self::is_ink_on_paper)
    }

    fn unchecked(crop: &'a Crop, outline: &Quad, layout: &'a Layout, blur_px: f32) -> Option<Self> {
        let Crop { plane: crop, to_frame } = crop;
        let mut placement = Placement::new(&to_frame.inverse()?.apply_quad(outline), layout)?;
        let blur = (blur_px / placement.cell_px())
            .clamp(Vec2::splat(MIN_FIRST_BLUR_CELLS), Vec2::splat(MAX_FIRST_BLUR_CELLS));
        if layout.inset() == 1 {
            placement.margin = margin::margin(crop, &placement, blur.min_element(), layout.is_light());
        }
        let size = layout.size() + 2;
        let mut whiteness = Table::from_fn(size, |_| 0.5);
        for (colour, value) in [(Cell::Black, 0.0), (Cell::White, 1.0)] {
            entries_of(layout, colour).for_each(|cell| whiteness[cell] = value);
        }
        let patch = Patch::new(crop, &placement, blur, Density::Sparse);
        let (light, excess) = (Table::from_fn(size, |_| 1.0), Table::default());
        let mut fit = Self {
            crop,
            to_frame: *to_frame,
            layout,
            placement,
            blur,
            max_blur: MAX_BLUR_CELLS,
            blur_shear: 0.0,
            black: 0.0,
            white: 0.0,
            whiteness,
            light,
            patch,
            excess,
            variance: 0.0,
            zone_variances: [0.0; 2],
            ignores_outliers: false,
            ignores_inside: layout.bits().is_empty(),
            outlier_share: 0.0,
            steps: 0,
        };
        fit.guess_levels();
        Some(fit)
    }

    /// From now on, takes what disagrees with the model for something that lies on the marker, not for a shadow.
    pub fn ignore_outliers(&mut self) {
        self.ignores_outliers = true;
    }

    /// Improves the geometry, the blur and the light, and the cells too unless their `code` is given.
    /// Returns how far a corner moved in the frame, or `None` if the fit has diverged.
    pub fn improve(&mut self, code: Option<Code>) -> Option<f32> {
        self.steps += 1;
        if let Some(code) = code {
            for &cell in self.layout.bits() {
                self.whiteness[entry(cell)] = f32::from(self.layout.is_white(code, cell));
            }
        }
        let background = self.background();
        self.compare(&background);
        self.relight();
        self.compare(&background);
        if code.is_none() {
            self.whiteness = self.read_cells();
        }
        let rules = Rules {
            may_bow: code.is_some()
                && !self.ignores_outliers
                && self.corners().size().max_element() >= MIN_BOWED_PX,
            // Until the model is in place, the marker's own edges are outliers.
            outlier_levels: self
                .ignores_outliers
                .then(|| OUTLIER_CONTRAST * self.contrast() * (1.0 + 2.0 / self.steps.pow(2) as f32)),
            ignores_inside: self.ignores_inside,
            // A code has edges of its own, but a picture's frame needs all of its black.
            border_cells: if self.layout.bits().is_empty() { self.layout.border_cells() } else { 1 },
        };
        let step = step::step(&self.patch, &self.levels(&background), &self.placement, self.blur, rules)?;

        let before = self.corners();
        self.placement = step.placement;
        let moved =
            before.0.iter().zip(self.corners().0).fold(0.0, |most: f32, (a, b)| most.max(a.distance(b)));
        self.blur = (self.blur * step.blur_growth).max(MIN_BLUR_PX / self.placement.cell_px());
        [self.black, self.white] = [self.black, self.white].map(|level| step.gain * level + step.offset);
        (self.variance, self.zone_variances, self.outlier_share) =
            (step.variance, step.zone_variances, step.outlier_share);
        self.blur_shear = step.blur_shear;
        let is_sound = self.blur.cmplt(Vec2::splat(self.max_blur)).all() && self.is_ink_on_paper();
        (is_sound && moved.is_finite()).then_some(moved)
    }

    /// Improves it on new samples, up to `steps` times, until no corner moves by [`SETTLED_PX`].
    pub fn settle(&mut self, code: Option<Code>, steps: usize) -> Option<()> {
        for _ in 0..steps {
            self.resample();
            if self.improve(code)? < SETTLED_PX {
                break;
            }
        }
        Some(())
    }

    /// Samples the crop anew, where the last improvement put the marker.
    pub fn resample(&mut self) {
        self.patch = Patch::new(self.crop, &self.placement, self.blur, Density::Full);
    }

    /// The square's corners in the frame, clockwise from the cell at (0, 0).
    pub fn corners(&self) -> Quad {
        self.to_frame.apply_quad(&self.placement.corners())
    }

    /// The root mean square of what the model leaves unexplained, as a share of the contrast.
    pub fn misfit(&self) -> f32 {
        self.variance.sqrt() / self.contrast()
    }

    pub fn imaging(&self) -> Imaging {
        let shrink = self.to_frame.0.x_axis.x;
        let blur = (self.blur * self.placement.cell_px()).max_element();
        Imaging {
            // Halving a crop has added blur, and averaged noise away.
            blur_px: ((blur * blur - MIN_BLUR_PX.powi(2)).max(0.0).sqrt() * shrink).hypot(MIN_BLUR_PX),
            noise: self.variance.max(1.0).sqrt() * shrink,
            black_over_white: self.black / self.white,
        }
    }

    /// The misfit at the square's edge, once that alone has placed the marker and set its blur. A shape inside
    /// that only resembles `code` can then no longer bend the model its way.
    pub fn edge_misfit(&self, code: Code) -> Option<f32> {
        let mut fit = Self { ignores_inside: true, ..self.clone() };
        for _ in 0..2 {
            fit.resample();
            fit.improve(Some(code))?;
        }
        Some(fit.misfit())
    }

    /// Whether it still has the few samples that it began with. They lie on the edges, where any model fits worst.
    pub fn is_sparse(&self) -> bool {
        self.patch.x.is_sparse || self.patch.y.is_sparse
    }

    /// How often it has been improved.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// The misfit inside the border, and at the border's outer edge.
    pub fn zone_misfits(&self) -> [f32; 2] {
        self.zone_variances.map(|variance| variance.sqrt() / self.contrast())
    }

    /// The share of the marker that is ignored, where outliers are.
    pub fn outlier_share(&self) -> f32 {
        self.outlier_share
    }

    /// The grey levels between black and white.
    pub fn contrast(&self) -> f32 {
        self.white - self.black
    }

    /// The larger of the two axes' blur, in cells.
    pub fn blur_cells(&self) -> f32 {
        self.blur.max_element()
    }

    /// Whether blur is too slight to mix the cells.
    pub fn is_resolved(&self) -> bool {
        self.blur_cells() < RESOLVED_BLUR_CELLS
    }

    /// The least light on a white cell of the code, as a share of the least on the cells that are always white.
    pub fn light_inside(&self) -> f32 {
        let least = |least: f32, cell| least.min(self.light[cell]);
        self.white_bits().fold(f32::MAX, least) / entries_of(self.layout, Cell::White).fold(f32::MAX, least)
    }

    /// The same, against only the always white cells in each cell's own row, or in its own column, whichever is less.
    /// A shadow with a straight edge reaches one end of both, so it gives about 1.
    pub fn light_in_line(&self) -> f32 {
        let least_where = |is_in_line: &dyn Fn(&Position) -> bool| {
            let whites = entries_of(self.layout, Cell::White).filter(is_in_line);
            whites.map(|cell| self.light[cell]).reduce(f32::min).unwrap_or(0.0)
        };
        let share = |cell: Position| {
            self.light[cell]
                / least_where(&|white| white.0 == cell.0).max(least_where(&|white| white.1 == cell.1))
        };
        self.white_bits().map(share).fold(f32::MAX, f32::min)
    }

    /// The table entries of the code's white cells.
    fn white_bits(&self) -> impl Iterator<Item = Position> {
        self.layout.bits().iter().map(|&cell| entry(cell)).filter(|&cell| self.whiteness[cell] > 0.5)
    }

    fn is_ink_on_paper(&self) -> bool {
        self.contrast() >= MIN_CONTRAST && BLACK_OVER_WHITE.contains(&(self.black / self.white))
    }

    /// Entries across its tables: the layout, and a ring of background.
    fn size(&self) -> usize {
        self.layout.size() + 2
    }
}

/// The table entry of a layout's cell.
fn entry((column, row): Position) -> Position {
    (column + 1, row + 1)
}

fn entries_of(layout: &Layout, kind: Cell) -> impl Iterator<Item = Position> {
    positions(layout.size()).filter(move |&cell| layout.cell(cell) == kind).map(entry)
}
