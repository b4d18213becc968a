//! The codes that are searched for, and how much a match with one of them proves.

use std::sync::OnceLock;

use super::layout::{Code, Layout, Position};
use super::{Family, Marker, Options};
use crate::geometry::Quad;

/// How many cells of a pattern may differ from a marker that it is compared with.
const RADIUS: u32 = 4;
/// Wrong cells are corrected only while a random pattern is less likely than this to be corrected
/// into some code of the family.
const MAX_CHANCE: f64 = 1e-4;
/// What each change of colour in a code is worth, as evidence.
const BITS_PER_CHANGE: f32 = 2.0;
/// [`Codebook::likeness`] scans only the codes that share this many first cells with a pattern. That is one in 32,
/// and still finds two in three of the patterns with three wrong cells of 36.
const INDEXED_CELLS: usize = 5;
/// A likeness that random patterns have this often says nothing. A flawless `aruco_4x4` is just rarer.
const COMMON_CHANCE: f64 = 1.0 / 16.0;

/// The families that are printed in one layout.
pub struct Codebook {
    pub layout: Layout,
    /// Whether it is the layout of Kalibr's AprilGrid, which is rare and so must pass a stricter screening.
    pub is_april_grid: bool,
    is_inverted: bool,
    families: Vec<Family>,
    /// Each family's codes in ascending order, for [`likeness`](Self::likeness).
    sorted: OnceLock<Vec<Vec<u64>>>,
}

/// A marker that a pattern resembles.
#[derive(Clone, Copy)]
pub struct Match {
    pub family: Family,
    pub id: u32,
    /// Whether the pattern is that of its mirror image.
    pub is_mirrored: bool,
    /// Quarter turns clockwise from the upright marker, or its mirror image, to the pattern.
    pub turns: usize,
    /// The marker's code, mirrored, turned and inverted like the pattern.
    pub code: Code,
}

impl Codebook {
    /// One for each layout that `options` ask for.
    pub fn all(options: &Options) -> Vec<Self> {
        let mut books: Vec<Self> = Vec::new();
        for family in options.searched_families() {
            let in_grid = family
                .has_april_grid_layout()
                .then(|| (Layout::in_april_grid(family.cells_across() - 2), true));
            for (layout, is_april_grid) in [(family.layout().clone(), false)].into_iter().chain(in_grid) {
                for is_inverted in [false, true].into_iter().filter(|&is| options.inverted.admits(is)) {
                    let layout = if is_inverted { layout.inverted() } else { layout.clone() };
                    match books
                        .iter_mut()
                        .find(|book| book.layout == layout && book.is_inverted == is_inverted)
                    {
                        Some(book) => book.families.push(family),
                        None => books.push(Self {
                            layout,
                            is_april_grid,
                            is_inverted,
                            families: vec![family],
                            sorted: OnceLock::new(),
                        }),
                    }
                }
            }
        }
        books
    }

    /// The marker that `found` is, where the pattern's top-left cell is at the first of `corners`.
    pub fn marker(&self, found: Match, corners: Quad) -> Marker {
        let Quad([a, b, c, d]) = corners.starting_at(found.turns);
        let corners = Quad(if found.is_mirrored { [b, a, d, c] } else { [a, b, c, d] });
        let (mirrored, inverted, is_in_april_grid) =
            (found.is_mirrored, self.is_inverted, self.is_april_grid);
        Marker { mirrored, inverted, is_in_april_grid, ..Marker::new(found.family, found.id, corners) }
    }

    /// The one of `books` that `marker` is of, and what its [`marker`](Self::marker) would make that marker from.
    pub fn containing<'a>(books: &'a [Self], marker: &Marker) -> Option<(&'a Self, Match, Quad)> {
        books.iter().find_map(|book| book.match_of(marker).map(|(found, corners)| (book, found, corners)))
    }

    fn match_of(&self, marker: &Marker) -> Option<(Match, Quad)> {
        let &Marker { family, id, mirrored: is_mirrored, corners: Quad([a, b, c, d]), .. } = marker;
        let is_own = self.families.contains(&family)
            && marker.inverted == self.is_inverted
            && self.is_april_grid == marker.is_in_april_grid;
        let code = self.as_seen(family.code(id).ok().filter(|_| is_own)?, is_mirrored, 0);
        Some((
            Match { family, id, is_mirrored, turns: 0, code },
            Quad(if is_mirrored { [b, a, d, c] } else { [a, b, c, d] }),
        ))
    }

    /// Every marker within [`RADIUS`] cells of `pattern`, in any rotation, mirrored or not.
    pub fn matches(&self, pattern: Code) -> Vec<Match> {
        let mut found = Vec::new();
        for (back, upright) in self.layout.rotations(self.polarized(pattern)).into_iter().enumerate() {
            for (is_mirrored, printed) in [(false, upright), (true, self.layout.mirrored(upright))] {
                for &family in &self.families {
                    for_each_near(family.codes(), printed, |id, code| {
                        let turns = (4 - back) % 4;
                        found.push(Match {
                            family,
                            id,
                            is_mirrored,
                            turns,
                            code: self.as_seen(code, is_mirrored, turns),
                        });
                    });
                }
            }
        }
        found
    }

    /// The `count` markers of `family`, in any rotation, whose cells differ least from `whiteness`.
    pub fn closest(&self, family: Family, whiteness: impl Fn(Position) -> f32, count: usize) -> Vec<Match> {
        const CHUNK: usize = 6;
        let (cells, last) = (self.layout.bits(), self.layout.size() - 1);
        let mut costs = Vec::with_capacity(4 * family.codes().len());
        for turns in 0..4 {
            // What each value of a few bits of an upright code adds to the difference.
            let table = |chunk: &[Position]| {
                let mut sums = [0.0; 1 << CHUNK];
                for (bit, &cell) in chunk.iter().rev().enumerate() {
                    let white = whiteness((0..turns).fold(cell, |(column, row), _| (last - row, column)));
                    let cost = if self.is_inverted { white - 0.5 } else { 0.5 - white };
                    (0..1 << bit).for_each(|rest| sums[1 << bit | rest] = sums[rest] + cost);
                }
                sums
            };
            let tables: Vec<_> = cells.rchunks(CHUNK).map(table).collect();
            costs.extend(family.codes().iter().enumerate().map(|(id, &bits)| {
                let terms = tables
                    .iter()
                    .enumerate()
                    .map(|(at, sums)| sums[(bits >> (CHUNK * at)) as usize % (1 << CHUNK)]);
                (terms.sum::<f32>(), id as u32, turns as u8)
            }));
        }
        if costs.len() > count {
            costs.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0));
            costs.truncate(count);
        }
        let found = |(_, id, turns): (f32, u32, u8)| {
            let code = self.as_seen(Code(family.codes()[id as usize]), false, turns.into());
            Match { family, id, is_mirrored: false, turns: turns.into(), code }
        };
        costs.into_iter().map(found).collect()
    }

    /// How surprising it is, in bits, that `pattern` lies as near to a code as it does; 0 if that is common.
    /// Unlike [`matches`](Self::matches), this looks only among the codes that begin as the pattern does.
    pub fn likeness(&self, pattern: Code) -> f32 {
        let sorted = |family: &Family| {
            let mut codes = family.codes().to_vec();
            codes.sort_unstable();
            codes
        };
        let index = self.sorted.get_or_init(|| self.families.iter().map(sorted).collect());
        let start = |bits: u64| bits >> self.layout.bits().len().saturating_sub(INDEXED_CELLS);
        let mut least = COMMON_CHANCE;
        for upright in self.layout.rotations(self.polarized(pattern)) {
            for (&family, codes) in self.families.iter().zip(index) {
                let from = codes.partition_point(|&bits| start(bits) < start(upright.0));
                let to = codes.partition_point(|&bits| start(bits) <= start(upright.0));
                let mut fewest = u32::MAX;
                for_each_near(&codes[from..to], upright, |_, code| {
                    fewest = fewest.min(code.distance(upright))
                });
                if fewest <= RADIUS {
                    least = least.min(chance(family, fewest));
                }
            }
        }
        if least < COMMON_CHANCE { self.surprise(least, pattern) } else { 0.0 }
    }

    /// The most [`evidence`](Self::evidence) that any of the markers can give.
    pub fn best_evidence(&self) -> f32 {
        self.families.iter().map(|&family| -chance(family, 0).log2() as f32).fold(0.0, f32::max)
    }

    /// How surprising it is, in bits, that a `pattern` which is no marker lies as near to `found` as it does.
    /// `None` if it has too many wrong cells to correct.
    pub fn evidence(&self, found: Match, pattern: Code) -> Option<f32> {
        let errors = pattern.distance(found.code);
        let chance = chance(found.family, errors);
        (errors == 0 || chance <= MAX_CHANCE).then(|| self.surprise(chance, found.code))
    }

    /// The marker that `pattern` shows with at least `min_bits` of evidence, if there is one.
    pub fn proof(&self, pattern: Code, min_bits: f32) -> Option<Match> {
        if self.surprise(0.0, pattern).min(self.best_evidence()) < min_bits {
            return None;
        }
        let proven = self
            .matches(pattern)
            .into_iter()
            .filter(|&found| self.evidence(found, pattern) >= Some(min_bits));
        proven.min_by_key(|found| (found.code.distance(pattern), found.is_mirrored))
    }

    /// A match's `chance` in bits. Stripes and boxes are far commoner in the world than among random patterns,
    /// so a `code` that is little more than those proves less.
    fn surprise(&self, chance: f64, code: Code) -> f32 {
        (-chance.log2() as f32).min(BITS_PER_CHANGE * self.layout.changes(code) as f32)
    }

    /// The cells that a marker with the `printed` code shows in the picture.
    fn as_seen(&self, printed: Code, is_mirrored: bool, turns: usize) -> Code {
        let upright = if is_mirrored { self.layout.mirrored(printed) } else { printed };
        self.polarized((0..turns).fold(upright, |code, _| self.layout.turned(code)))
    }

    /// `code` with black and white swapped, if this book's markers are inverted.
    fn polarized(&self, code: Code) -> Code {
        if self.is_inverted { self.layout.code_from(|cell| !self.layout.is_white(code, cell)) } else { code }
    }
}

/// Visits each of `codes` that lies within [`RADIUS`] of `pattern`, with its index.
fn for_each_near(codes: &[u64], pattern: Code, mut visit: impl FnMut(u32, Code)) {
    for (index, &bits) in codes.iter().enumerate() {
        // Clearing the lowest bit a few times is much faster than counting bits, where no instruction does that.
        if (0..RADIUS).fold(bits ^ pattern.0, |bits, _| bits & bits.wrapping_sub(1)) == 0 {
            visit(index as u32, Code(bits));
        }
    }
}

/// The chance that a random pattern lies within `errors` cells of some marker of `family`.
fn chance(family: Family, errors: u32) -> f64 {
    let cells = family.layout().bits().len() as i32;
    let ways = (1..=errors as i32).scan(1.0, |ways, k| {
        *ways *= f64::from(cells + 1 - k) / f64::from(k);
        Some(*ways)
    });
    (1.0 + ways.sum::<f64>()) * 4.0 * f64::from(family.id_count()) / 2f64.powi(cells)
}
