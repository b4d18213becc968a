//! MicroPDF417 (ISO/IEC 24728), and CC-A, its smaller kin in GS1 Composites (ISO/IEC 24723).
//!
//! It has no start or stop pattern. Each row has row address patterns at its sides, and in the centre of the
//! wider ones. They count up from row to row, and where they start tells the symbol's size.

use glam::{Vec2, ivec2, vec2};

use super::codewords::{self, Observation};
use super::guards::{SAMPLES_PER_MODULE, Scanline};
use super::layout::Layout;
use super::patterns::Element::{self, CentreAddress, Codeword, SideAddress};
use super::patterns::{self, ADDRESSES};
use super::votes::{Votes, nearest_row};
use crate::barcodes::matrix::edges::Edge;
use crate::barcodes::matrix::grid::Grid;
use crate::barcodes::matrix::lattice::{Perspective, Tie};
use crate::barcodes::matrix::raster::Raster;
use crate::barcodes::matrix::symbol::{Findings, Proposal, Symbol};
use crate::barcodes::payload::Payload;
use crate::geometry::Quad;
use crate::sort::Sort;

/// The usual height of a row, which keeps the two axes of a fit alike.
const ROW_MODULES: f32 = 2.0;
/// What a row of one to four columns is made of, and a CC-A's of three, which has no left address.
const SHAPES: [&[Element]; 5] = [
    &[SideAddress, Codeword, SideAddress],
    &[SideAddress, Codeword, Codeword, SideAddress],
    &[SideAddress, Codeword, CentreAddress, Codeword, Codeword, SideAddress],
    &[SideAddress, Codeword, Codeword, CentreAddress, Codeword, Codeword, SideAddress],
    &[Codeword, CentreAddress, Codeword, Codeword, SideAddress],
];
/// The rotation that only CC-A has.
const CC_A: u8 = 32;

/// For each of [`SHAPES`], its sizes: the rows, the check codewords, the top row's left address from 1, and
/// the rotation, which is how far each address in a row is past the one before.
#[rustfmt::skip]
const SIZES: [&[[u8; 4]]; 5] = [
    &[[11, 7, 1, 8], [14, 7, 8, 0], [17, 7, 36, 0], [20, 8, 19, 0], [24, 8, 9, 8], [28, 8, 25, 8]],
    &[
        [8, 8, 1, 0], [11, 9, 1, 8], [14, 9, 8, 0], [17, 10, 36, 0], [20, 11, 19, 0], [23, 13, 9, 8], [26, 15, 27, 8],
        [5, 4, 39, CC_A], [6, 4, 1, CC_A], [7, 5, 32, CC_A], [8, 5, 8, CC_A], [9, 6, 14, CC_A], [10, 6, 43, CC_A],
        [12, 7, 20, CC_A],
    ],
    &[
        [6, 12, 1, 0], [8, 14, 7, 0], [10, 16, 15, 0], [12, 18, 25, 0], [15, 21, 37, 0], [20, 26, 1, 16],
        [26, 32, 1, 8], [32, 38, 21, 8], [38, 44, 15, 16], [44, 50, 1, 24],
    ],
    &[
        [4, 8, 47, 24], [6, 12, 1, 0], [8, 14, 7, 0], [10, 16, 15, 0], [12, 18, 25, 0], [15, 21, 37, 0],
        [20, 26, 1, 16], [26, 32, 1, 8], [32, 38, 21, 8], [38, 44, 15, 16], [44, 50, 1, 24],
        [3, 4, 40, CC_A], [4, 5, 43, CC_A], [5, 6, 46, CC_A], [6, 7, 34, CC_A], [7, 8, 29, CC_A],
    ],
    &[[4, 4, 11, CC_A], [5, 5, 1, CC_A], [6, 6, 5, CC_A], [7, 7, 15, CC_A], [8, 7, 21, CC_A]],
];

/// Where a line met the beginning of a row.
#[derive(Clone, Copy)]
pub struct RowStart {
    pub from: Vec2,
    /// One module along the line.
    pub module: Vec2,
    is_inverted: bool,
    has_left_address: bool,
}

/// The places on `line` where an address and a codeword stand side by side, with more of a row after them.
pub fn row_starts(line: &Scanline) -> impl Iterator<Item = RowStart> {
    /// The widths of their modules agree to this share.
    const ALIKE: f32 = 0.1;
    /// Any two elements are met by chance in other codes and in print.
    const FEWEST_ELEMENTS: usize = 3;
    line.edges.windows(15).enumerate().filter_map(move |(first, edges)| {
        let module_samples = (edges[14].at - edges[0].at) / 27.0;
        let is_address = |element: Element, edges: &[Edge]| {
            let [first, .., last] = edges.first_chunk::<7>()?;
            let is_alike = ((last.at - first.at) / module_samples / 10.0 - 1.0).abs() < ALIKE;
            is_alike.then(|| codewords::from_edges(element, &edges[..7], None))?
        };
        let has_left_address = is_address(SideAddress, edges).is_some();
        (has_left_address || is_address(CentreAddress, &edges[8..]).is_some()).then_some(())?;
        let is_row = |shape: &&[Element]| {
            let seen = codewords::along(line, first, module_samples, shape, None);
            let is_in_cluster = || !has_left_address || seen[0].value % 3 == seen[1].cluster;
            seen.len() >= FEWEST_ELEMENTS.max(shape.len() - 2) && seen[1].column == 1 && is_in_cluster()
        };
        let from = line.pixel(edges[0].at);
        let (module, is_inverted) = (line.pixel(edges[0].at + module_samples) - from, edges[0].step > 0.0);
        let start = RowStart { from, module, is_inverted, has_left_address };
        start.shapes().any(|shape| is_row(&SHAPES[shape])).then_some(start)
    })
}

impl RowStart {
    fn shapes(&self) -> std::ops::Range<usize> {
        if self.has_left_address { 0..4 } else { 4..5 }
    }

    /// What parallel lines see of each shape that the row may have, from the symbol's top to its bottom.
    fn follow(self, picture: &Raster) -> [Vec<Vec<Observation>>; SHAPES.len()] {
        /// In modules: less than half a row, and how far a scratch may hide the rows.
        const SPACING: f32 = 0.7;
        const LONGEST_BREAK: f32 = 7.0;
        const LEAD_IN: f32 = 5.0;
        const LONGEST_LINE: f32 = 125.0;
        const MOST_LINES: usize = 400;
        let mut lines = [const { Vec::new() }; SHAPES.len()];
        for way in [-SPACING, SPACING] {
            let step = self.module.perp() * way;
            let (mut from, mut gap) = (self.from - step / 2.0, 0.0);
            for _ in 0..MOST_LINES {
                (from, gap) = (from + step, gap + SPACING);
                if gap > LONGEST_BREAK || !picture.contains(from + self.module * LEAD_IN) {
                    break;
                }
                let (before, after) = (from - self.module * LEAD_IN, from + self.module * LONGEST_LINE);
                let line = Scanline::new(picture, before, after, self.module.length() / SAMPLES_PER_MODULE);
                let module_samples = self.module.length() / line.pixel(1.0).distance(before);
                let is_start = |&index: &usize| {
                    let edge = line.edges[index];
                    (edge.step > 0.0) == self.is_inverted && (edge.at / module_samples - LEAD_IN).abs() < 1.5
                };
                let Some(first) = (0..line.edges.len()).find(is_start) else { continue };
                for shape in self.shapes() {
                    let seen = codewords::along(&line, first, module_samples, SHAPES[shape], None);
                    if seen.len() >= 2 {
                        (from, gap) = (line.pixel(line.edges[first].at), 0.0);
                        lines[shape].push(seen);
                    }
                }
            }
        }
        lines
    }
}

/// Reads the symbol that has a row at `start`. Returns whether there seemed to be one.
pub fn read(picture: &Raster, start: RowStart, findings: &mut Findings) -> bool {
    /// Sizes whose rows differ by one or two may be told apart only by decoding.
    const MOST_TRIES: usize = 2;
    /// The tallest symbol, as seen from any of its rows.
    const REACH_MODULES: Vec2 = vec2(105.0, 90.0);
    let lines = start.follow(picture);
    let variants =
        start.shapes().flat_map(|shape| SIZES[shape].iter().map(move |&size| Variant::new(shape, size)));
    let mut ranked: Vec<_> =
        variants.map(|variant| (variant.support(&lines[variant.shape]), variant)).collect();
    ranked.order_by_key(|&(support, _)| -support);
    let tries = ranked.iter().take(MOST_TRIES).filter(|(support, _)| *support > 0);
    let symbol = tries.clone().find_map(|(_, variant)| variant.read(picture, &lines[variant.shape]));
    let is_code = tries.count() > 0;
    if symbol.is_none() {
        findings.spend(lines.iter().map(Vec::len).max().unwrap_or(0) as i32 * REACH_MODULES.x as i32);
        let (across, down) = (start.module * REACH_MODULES.x / 2.0, start.module.perp() * REACH_MODULES.y);
        let corners = Quad::around(start.from + across, across, down);
        findings.proposals.extend(is_code.then_some(Proposal { corners, module_px: start.module.length() }));
    }
    findings.symbols.extend(symbol);
    is_code
}

/// One of the sizes of one shape.
#[derive(Clone, Copy)]
struct Variant {
    shape: usize,
    rows: usize,
    checks: usize,
    first_address: usize,
    rotation: usize,
}

impl Variant {
    fn new(shape: usize, size: [u8; 4]) -> Self {
        let [rows, checks, first_address, rotation] = size.map(usize::from);
        Self { shape, rows, checks, first_address: first_address - 1, rotation }
    }

    fn elements(&self) -> &'static [Element] {
        SHAPES[self.shape]
    }

    /// How many of the elements before `column` are codewords, and the module at which it starts.
    fn before(&self, column: usize) -> (usize, usize) {
        let elements = self.elements()[..column].iter();
        (
            elements.clone().filter(|&&element| element == Codeword).count(),
            elements.map(|each| each.modules()).sum(),
        )
    }

    /// The address in the top row of `column`.
    fn top_address(&self, column: usize) -> usize {
        let rotations = self.elements()[1..=column].iter().filter(|&&element| element != Codeword).count();
        (self.first_address + rotations * self.rotation) % ADDRESSES
    }

    /// The row that an address stands for, which may be none of the symbol's.
    fn row_of(&self, seen: &Observation) -> Option<usize> {
        (self.elements()[seen.column] != Codeword)
            .then(|| (seen.value + ADDRESSES - self.top_address(seen.column)) % ADDRESSES)
    }

    /// Counts the symbol's addresses that were seen, less those that were not and those that are not its own.
    fn support(&self, lines: &[Vec<Observation>]) -> i32 {
        let mut seen_rows = [0_u64; 7];
        for seen in lines.iter().flatten() {
            seen_rows[seen.column] |= self.row_of(seen).map_or(0, |row| 1 << row);
        }
        let count = |mask: u64| seen_rows.iter().map(|rows| (rows & mask).count_ones() as i32).sum::<i32>();
        let (own, columns) = ((1 << self.rows) - 1, self.elements().len());
        let missed = (self.rows * (columns - self.before(columns).0)) as i32 - count(own);
        2 * count(own) - missed - count(!own)
    }

    fn layout(&self) -> Layout {
        let width = self.before(self.elements().len()).1 + 1;
        let (mut modules, mut columns) = (Grid::zeros(ivec2(width as i32, self.rows as i32)), Vec::new());
        for (column, &element) in self.elements().iter().enumerate() {
            let x = self.before(column).1;
            columns.extend((element == Codeword).then_some(x));
            for row in (0..self.rows).filter(|_| element != Codeword) {
                let pattern = element.pattern((self.top_address(column) + row) % ADDRESSES);
                patterns::draw(pattern, &mut modules.row_mut(row)[x..][..element.modules()]);
                modules.row_mut(row)[width - 1] = 1.0;
            }
        }
        let parse =
            if self.rotation == usize::from(CC_A) { Payload::from_cc_a } else { Payload::from_micro_pdf417 };
        Layout { modules, columns, first_cluster: self.first_address % 3, checks: self.checks, parse }
    }

    fn read(&self, picture: &Raster, lines: &[Vec<Observation>]) -> Option<Symbol> {
        let (layout, width) = (self.layout(), self.elements().len());
        let mut votes = Votes::new(self.rows * layout.columns.len());
        // For each element, the sum of the places where it was seen, and their number.
        let mut places = vec![(Vec2::ZERO, 0.0); self.rows * width];
        for (seen, row) in
            lines.iter().flat_map(|line| line.iter().filter_map(|seen| Some((seen, self.place(seen, line)?))))
        {
            let (sum, count) = &mut places[row * width + seen.column];
            (*sum, *count) = (*sum + seen.centre, *count + 1.0);
            if self.elements()[seen.column] == Codeword {
                votes.add(row * layout.columns.len() + self.before(seen.column).0, seen.value);
            }
        }
        let tie = |(index, &(sum, count)): (usize, &(Vec2, f32))| {
            let x =
                self.before(index % width).1 as f32 + self.elements()[index % width].modules() as f32 / 2.0;
            let module = vec2(x, ((index / width) as f32 + 0.5) * ROW_MODULES);
            // A lone observation may be a misread, and lies at any height in its row.
            (count > 0.0).then(|| Tie { module, pixel: sum / count, weight: vec2(1.0, 0.05 * count * count) })
        };
        let perspective =
            Perspective::through(&places.iter().enumerate().filter_map(tie).collect::<Vec<_>>())?;
        let pixel = |at: Vec2| perspective.pixel(at * vec2(1.0, ROW_MODULES));
        let corners = Quad::rectangle(Vec2::ZERO, layout.modules.size.as_vec2()).map(pixel);
        let payload = votes.decode(&layout).or_else(|| votes.decode_grey(picture, layout, &pixel))?;
        Some(Symbol { payload, corners })
    }

    /// The row of an element on `line`. A codeword's is the one of its cluster beside the nearest address.
    fn place(&self, seen: &Observation, line: &[Observation]) -> Option<usize> {
        let addresses = line
            .iter()
            .filter_map(|other| Some((other.column, self.row_of(other).filter(|&row| row < self.rows)?)));
        let (column, row) = addresses.min_by_key(|(column, _)| column.abs_diff(seen.column))?;
        if self.elements()[seen.column] != Codeword {
            return (column == seen.column).then_some(row);
        }
        let first = self.first_address as f32;
        let row = nearest_row(first + row as f32, seen.cluster) - first;
        (0.0..self.rows as f32).contains(&row).then_some(row as usize)
    }
}
