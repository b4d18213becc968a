//! The codes that are searched for, and how much a match with one of them proves.

use super::Family;
use super::code::Code;

/// How many cells of a pattern may differ from a marker that it is compared with.
const RADIUS: u32 = 4;
/// Wrong cells are corrected only while a random pattern is less likely than this to be corrected
/// into some code of the family.
const MAX_CHANCE: f64 = 1e-4;
/// What each change of colour in a code is worth, as evidence.
const BITS_PER_CHANGE: f32 = 2.0;

/// A marker that a pattern resembles.
#[derive(Clone, Copy)]
pub struct Match {
    pub family: Family,
    pub id: u32,
    /// Quarter turns clockwise from the upright marker to the pattern.
    pub turns: usize,
    /// The marker's code, turned like the pattern.
    pub code: Code,
}

/// Every marker of `families` within [`RADIUS`] cells of `pattern`, in any rotation.
pub fn matches(families: &[Family], pattern: Code) -> Vec<Match> {
    let rotations = |code: Code| std::iter::successors(Some(code), |code| Some(code.turned())).take(4);
    let mut found = Vec::new();
    for &family in families.iter().filter(|family| family.cells_across() == pattern.side() + 2) {
        for (back, upright) in rotations(pattern).enumerate() {
            let turns = (4 - back) % 4;
            for (id, &bits) in family.codes().iter().enumerate() {
                if is_within_radius(bits ^ upright.bits()) {
                    let code = (0..turns).fold(Code::new(pattern.side(), bits), |code, _| code.turned());
                    found.push(Match { family, id: id as u32, turns, code });
                }
            }
        }
    }
    found
}

/// Clearing the lowest bit a few times is much faster than counting bits, where no instruction does that.
fn is_within_radius(difference: u64) -> bool {
    (0..RADIUS).fold(difference, |bits, _| bits & bits.wrapping_sub(1)) == 0
}

/// The chance that a random pattern lies within `errors` cells of some marker of `family`.
fn chance(family: Family, errors: u32) -> f64 {
    let cells = (family.cells_across() as i32 - 2).pow(2);
    let ways = (1..=errors as i32).scan(1.0, |ways, k| {
        *ways *= f64::from(cells + 1 - k) / f64::from(k);
        Some(*ways)
    });
    (1.0 + ways.sum::<f64>()) * 4.0 * f64::from(family.id_count()) / 2f64.powi(cells)
}

/// The most [`Match::evidence`] that any marker of `families` with `cells_across` can give.
pub fn best_evidence(families: &[Family], cells_across: usize) -> f32 {
    let on_grid = families.iter().filter(|family| family.cells_across() == cells_across);
    on_grid.map(|&family| -chance(family, 0).log2() as f32).fold(0.0, f32::max)
}

impl Match {
    /// How surprising it is, in bits, that a pattern which is no marker matches with `errors` wrong cells.
    /// `None` if that is too many to correct.
    ///
    /// Stripes and boxes are far commoner in the world than among random patterns, so a code that is
    /// little more than those proves less.
    pub fn evidence(&self, errors: u32) -> Option<f32> {
        let chance = chance(self.family, errors);
        (errors == 0 || chance <= MAX_CHANCE)
            .then(|| (-chance.log2() as f32).min(BITS_PER_CHANGE * self.code.changes() as f32))
    }
}
