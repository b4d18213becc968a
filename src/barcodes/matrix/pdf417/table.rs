//! A full or compact PDF417's dimensions, and the rows and columns of the codewords that were seen in it.

use glam::{Vec2, ivec2};

use super::codewords::Observation;
use super::layout::Layout;
use super::patterns::{self, CODEWORD_MODULES, START, STOP};
use super::votes::{Votes, commonest, nearest_row};
use crate::barcodes::matrix::grid::Grid;
use crate::barcodes::matrix::lattice::Tie;
use crate::barcodes::payload::Payload;
use crate::geometry::median;

/// The usual height of a row, which keeps the two axes of a fit alike.
pub const ROW_MODULES: f32 = 3.0;
/// A row indicator is 30 times its group of three rows, plus one fact about the symbol.
const INDICATOR_BASE: usize = 30;
const MOST_CODEWORDS: usize = 928;

/// What the row indicators declare.
#[derive(Clone, Copy)]
pub struct Dimensions {
    pub rows: usize,
    pub columns: usize,
    level: usize,
}

impl Dimensions {
    /// `None` if no symbol has them.
    pub fn new(rows: usize, columns: usize, level: usize) -> Option<Self> {
        ((2 << level) + 1..=MOST_CODEWORDS).contains(&(rows * columns)).then_some(Self {
            rows,
            columns,
            level,
        })
    }

    /// By vote among the left row indicators.
    pub fn of(lines: &[Vec<Observation>]) -> Option<Self> {
        let indicators =
            lines.iter().filter_map(|line| line.first()).filter(|observation| observation.column == 0);
        let fact = |cluster: usize| {
            let facts = indicators.clone().filter(|observation| observation.cluster == cluster);
            commonest(&facts.map(|observation| observation.value % INDICATOR_BASE).collect::<Vec<_>>())
        };
        let (row_groups, level_and_rest, last_column) = (fact(0)?, fact(1)?, fact(2)?);
        Self::new(3 * row_groups + level_and_rest % 3 + 1, last_column + 1, level_and_rest / 3)
    }

    /// The patterns of a row's left and right indicators.
    pub fn indicators(&self, row: usize) -> [u32; 2] {
        let facts = [(self.rows - 1) / 3, 3 * self.level + (self.rows - 1) % 3, self.columns - 1];
        [0, 2].map(|turn| patterns::cluster(row)[row / 3 * INDICATOR_BASE + facts[(row + turn) % 3]])
    }

    /// A compact symbol has no right indicator and no stop pattern.
    pub fn layout(&self, is_compact: bool) -> Layout {
        let width = (self.columns + if is_compact { 2 } else { 4 }) * CODEWORD_MODULES + 1;
        let mut modules = Grid::zeros(ivec2(width as i32, self.rows as i32));
        for row in 0..self.rows {
            let [left, right] = self.indicators(row);
            let (elements, closing_bar) = modules.row_mut(row).as_chunks_mut::<CODEWORD_MODULES>();
            for (column, pattern) in
                [(0, START), (1, left), (self.columns + 2, right), (self.columns + 3, STOP)]
            {
                elements.get_mut(column).into_iter().for_each(|element| patterns::draw(pattern, element));
            }
            closing_bar.fill(1.0);
        }
        let columns = (2..self.columns + 2).map(|column| column * CODEWORD_MODULES).collect();
        Layout { modules, columns, first_cluster: 0, checks: 2 << self.level, parse: Payload::from_pdf417 }
    }
}

/// The observations of each data codeword, and where they were.
pub struct Table {
    pub votes: Votes,
    /// In modules from the top-left of the start pattern.
    pub ties: Vec<Tie>,
}

impl Table {
    /// `lines` run from one end of the symbol to the other, in either order.
    pub fn new(lines: &[Vec<Observation>], Dimensions { rows, columns, .. }: Dimensions) -> Self {
        let mut table = Self { votes: Votes::new(rows * columns), ties: Vec::new() };
        let mut placed = Vec::new();
        let stated_row = |line: &Vec<Observation>| {
            let indicator = line.first().filter(|observation| observation.column == 0)?;
            Some(indicator.value / INDICATOR_BASE * 3 + indicator.cluster).filter(|&row| row < rows)
        };
        let stated: Vec<Option<usize>> = lines.iter().map(stated_row).collect();
        for (index, line) in lines.iter().enumerate() {
            // The median over the lines around outvotes a misread indicator, and stands in for a lost one.
            let near = stated[index.saturating_sub(2)..].iter().take(5).flatten();
            let Some(mut row) = median(near.map(|&row| row as f32).collect()) else { continue };
            for observation in line.iter().take_while(|observation| observation.column <= columns) {
                let nearest = nearest_row(row, observation.cluster);
                if !(0.0..rows as f32).contains(&nearest) {
                    continue;
                }
                // A line drifts across rows slowly, so one odd cluster moves it only part of the way.
                row = (row + nearest) / 2.0;
                placed.push((observation, nearest as usize));
                if observation.column > 0 {
                    table.votes.add(nearest as usize * columns + observation.column - 1, observation.value);
                }
            }
        }
        let winners: Vec<Option<usize>> = table.votes.winners(2).collect();
        let tie = |(observation, row): (&Observation, usize)| {
            /// An observation that no other confirms may be three rows off.
            const UNCONFIRMED: f32 = 0.02;
            let is_confirmed = match observation.column {
                0 => observation.value / INDICATOR_BASE == row / 3,
                column => winners[row * columns + column - 1] == Some(observation.value),
            };
            let module = Vec2::new(
                (observation.column as f32 + 1.5) * CODEWORD_MODULES as f32,
                (row as f32 + 0.5) * ROW_MODULES,
            );
            // A line may cross a row at any height, so that coordinate is the less sure.
            let weight = Vec2::new(1.0, 0.1) * if is_confirmed { 1.0 } else { UNCONFIRMED };
            Tie { module, pixel: observation.centre, weight }
        };
        table.ties = placed.into_iter().map(tie).collect();
        table
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::barcodes::matrix::correction::Word;

    proptest! {
        #![proptest_config(crate::barcodes::matrix::tests::seeded(500))]

        #[test]
        fn garbage_codewords_are_never_corrected(words in prop::collection::vec(0..929_u16, 36), level in 0..5_usize) {
            let dimensions = Dimensions { rows: 12, columns: 3, level };
            let words: Vec<_> = words.into_iter().map(|value| Word { value, doubt: value as u8 % 3 }).collect();
            prop_assert!(dimensions.layout(false).decode(&words).is_none());
        }
    }
}
