//! A PDF417 whose rows and columns have been placed in the picture.

use glam::Vec2;

use super::codewords::{self, Observation};
use super::guards::{CODEWORD_MODULES, Guard, SAMPLES_PER_MODULE, START_EDGES, Scanline};
use super::patterns::Element;
use super::table::{Dimensions, ROW_MODULES, Table};
use crate::barcodes::matrix::lattice::{Perspective, Tie};
use crate::barcodes::matrix::raster::Raster;
use crate::barcodes::payload::Payload;
use crate::geometry::Quad;

/// The start pattern and the left row indicator.
const CODEWORDS_BEFORE_DATA: usize = 2;
/// Thirty data columns and a row indicator at each end.
const MOST_COLUMNS: usize = 32;

/// A followed start pattern, and the stop pattern that faces it, if one was found.
#[derive(Clone, Copy)]
pub struct Guards<'a> {
    pub starts: &'a [Guard],
    pub stops: &'a [Guard],
}

impl Guards<'_> {
    pub fn middle(&self) -> Guard {
        self.starts[self.starts.len() / 2]
    }

    /// The codewords on a line from the beginning of the start pattern.
    pub fn scan(&self, picture: &Raster, from: Vec2, to: Vec2) -> Vec<Observation> {
        const LEAD_IN_MODULES: f32 = 3.0;
        let module_px = self.middle().module_px();
        let ink_spread =
            self.starts.iter().map(|start| start.ink_spread).sum::<f32>() / self.starts.len() as f32;
        let lead_in = (to - from).normalize() * LEAD_IN_MODULES * module_px;
        let line = Scanline::new(picture, from - lead_in, to + lead_in, module_px / SAMPLES_PER_MODULE);
        let Some((first, _)) = line.guards(START_EDGES).next() else { return Vec::new() };
        let module_samples = (line.edges[first + 8].at - line.edges[first].at) / CODEWORD_MODULES;
        codewords::along(
            &line,
            first + 8,
            module_samples,
            &[Element::Codeword; MOST_COLUMNS],
            Some(ink_spread),
        )
    }
}

pub struct Rows<'a> {
    guards: Guards<'a>,
    dimensions: Dimensions,
    table: Table,
    perspective: Perspective,
}

impl<'a> Rows<'a> {
    pub fn fit(guards: Guards<'a>, dimensions: Dimensions, lines: &[Vec<Observation>]) -> Option<Self> {
        let mut table = Table::new(lines, dimensions);
        // The guards widen the base on which the perspective rests, which matters with few columns.
        for (guards, codewords) in [(guards.starts, 0), (guards.stops, dimensions.columns + 3)] {
            let module =
                Vec2::new(codewords as f32 * CODEWORD_MODULES, dimensions.rows as f32 * ROW_MODULES / 2.0);
            table.ties.extend(guards.iter().map(|guard| Tie { module, pixel: guard.from, weight: Vec2::X }));
        }
        Some(Self { perspective: Perspective::through(&table.ties)?, guards, dimensions, table })
    }

    /// Scans again, now along the rows, which the first lines may have drifted across.
    pub fn rescanned(&self, picture: &Raster) -> Option<Self> {
        const HEIGHTS: [f32; 3] = [0.3, 0.5, 0.7];
        let heights = (0..self.dimensions.rows).flat_map(|row| HEIGHTS.map(|height| row as f32 + height));
        let end = self.dimensions.columns + CODEWORDS_BEFORE_DATA + 1;
        let lines: Vec<_> = heights
            .map(|row| self.guards.scan(picture, self.pixel(0, 0.0, row), self.pixel(end, 0.0, row)))
            .collect();
        Self::fit(self.guards, self.dimensions, &lines)
    }

    /// Whether the lines met nearly every codeword, so that the fit needs no second scan.
    pub fn is_well_seen(&self) -> bool {
        const RARITY: usize = 8;
        self.table.votes.winners(1).filter(Option::is_none).count() * RARITY
            < self.dimensions.rows * self.dimensions.columns
    }

    /// The share of the rows that the start pattern was followed over.
    pub fn spanned_share(&self) -> f32 {
        let height_px = self.pixel(0, 0.0, 0.0).distance(self.pixel(0, 0.0, self.dimensions.rows as f32));
        self.guards.starts.len() as f32 * self.guards.middle().module_px() / height_px
    }

    pub fn decode_edges(&self) -> Option<Payload> {
        self.table.votes.decode(&self.dimensions.layout(true))
    }

    pub fn decode_grey(&self, picture: &Raster) -> Option<Payload> {
        let layout = self.dimensions.layout(self.guards.stops.is_empty());
        self.table.votes.decode_grey(picture, layout, &|at| self.pixel(0, at.x, at.y))
    }

    pub fn corners(&self, picture: &Raster) -> Quad {
        let after_data = self.dimensions.columns + CODEWORDS_BEFORE_DATA;
        let codewords = if self.is_compact(picture) { after_data } else { after_data + 2 };
        let size =
            Vec2::new(codewords as f32 * CODEWORD_MODULES + 1.0, self.dimensions.rows as f32 * ROW_MODULES);
        Quad::rectangle(Vec2::ZERO, size).map(|at| self.perspective.pixel(at))
    }

    /// After its data, a compact symbol has one bar and then paper; a full one has a row indicator.
    fn is_compact(&self, picture: &Raster) -> bool {
        const MOST_INK: f32 = 0.15;
        let Dimensions { rows, columns, .. } = self.dimensions;
        let place =
            |modules: f32, row: usize| self.pixel(columns + CODEWORDS_BEFORE_DATA, modules, row as f32 + 0.5);
        let level = |modules: f32| (0..rows).map(|row| picture.sample(place(modules, row))).sum::<f32>();
        let (space, bar, beyond) = (level(-0.5), level(0.5), level(2.5));
        self.guards.stops.is_empty()
            && picture.contains(place(2.5, rows / 2))
            && (beyond - space) / (bar - space) < MOST_INK
    }

    /// The point `codewords` and `modules` along a row.
    fn pixel(&self, codewords: usize, modules: f32, row: f32) -> Vec2 {
        self.perspective.pixel(Vec2::new(codewords as f32 * CODEWORD_MODULES + modules, row * ROW_MODULES))
    }
}
