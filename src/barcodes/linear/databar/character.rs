//! DataBar's finder patterns and characters, measured between like edges so that ink spread cancels.

use rxing::oned::rss::rss_utils::getRSSvalue;

pub(super) const FINDER_RUNS: usize = 5;
pub(super) const FINDER_MODULES: f32 = 15.0;
pub(super) const CHARACTER_RUNS: usize = 8;
/// A distance further than this from a whole number of modules could be either of two.
const MAX_ROUNDING: f32 = 0.42;
/// A character's module is within this share of its finder's, even in perspective.
const MAX_SCALE_CHANGE: f32 = 0.2;

/// The first three runs of each finder. Two single modules follow.
const OMNI_FINDERS: [[u8; 3]; 9] =
    [[3, 8, 2], [3, 5, 5], [3, 3, 7], [3, 1, 9], [2, 7, 4], [2, 5, 6], [2, 3, 8], [1, 5, 7], [1, 3, 9]];
const EXPANDED_FINDERS: [[u8; 3]; 6] = [[1, 8, 4], [3, 6, 4], [3, 4, 6], [3, 2, 8], [2, 6, 5], [2, 2, 9]];

/// A finder pattern, by its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finder {
    Omni(usize),
    Expanded(usize),
}

impl Finder {
    /// The finder between these six edges, if its single modules come last.
    pub fn between(edges: &[f32]) -> Option<Self> {
        let scale = FINDER_MODULES / (edges[FINDER_RUNS] - edges[0]);
        pitch(edges, 3, scale).filter(|&modules| modules == 2)?;
        let pitches = [pitch(edges, 0, scale)?, pitch(edges, 1, scale)?, pitch(edges, 2, scale)?];
        let find = |table: &[[u8; 3]]| table.iter().position(|&[a, b, c]| [a + b, b + c, c + 1] == pitches);
        find(&OMNI_FINDERS).map(Self::Omni).or_else(|| find(&EXPANDED_FINDERS).map(Self::Expanded))
    }
}

/// Characters with the same number of modules in their odd runs.
struct Group {
    odd_modules: u32,
    widest_odd: u32,
    /// How many values the lower digit can take.
    combinations: u32,
    first_value: u32,
}

/// One of the three character sets, from the tables of ISO/IEC 24724.
pub(super) struct CharacterSet {
    modules: u32,
    /// 0 if one of the odd runs is always a single module, 1 if one of the even runs is.
    narrow_parity: usize,
    /// 0 if the odd runs are the value's higher digit, 1 if the even runs are.
    high_parity: usize,
    groups: &'static [Group],
}

const fn group(odd_modules: u32, widest_odd: u32, combinations: u32, first_value: u32) -> Group {
    Group { odd_modules, widest_odd, combinations, first_value }
}

pub(super) const OUTER: CharacterSet = CharacterSet {
    modules: 16,
    narrow_parity: 1,
    high_parity: 0,
    groups: &[
        group(12, 8, 1, 0),
        group(10, 6, 10, 161),
        group(8, 4, 34, 961),
        group(6, 3, 70, 2015),
        group(4, 1, 126, 2715),
    ],
};
pub(super) const INNER: CharacterSet = CharacterSet {
    modules: 15,
    narrow_parity: 0,
    high_parity: 1,
    groups: &[group(5, 2, 4, 0), group(7, 4, 20, 336), group(9, 6, 48, 1036), group(11, 8, 81, 1516)],
};
pub(super) const EXPANDED: CharacterSet = CharacterSet {
    modules: 17,
    narrow_parity: 0,
    high_parity: 0,
    groups: &[
        group(12, 7, 4, 0),
        group(10, 5, 20, 348),
        group(8, 4, 52, 1388),
        group(6, 3, 104, 2948),
        group(4, 1, 204, 3988),
    ],
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Character {
    pub value: u32,
    /// Its runs as digits in base 3, lowest first: its share of the checksum.
    pub weight: u32,
}

impl CharacterSet {
    /// The character between nine edges that run towards a finder of the given `module`.
    pub fn read(&self, edges: &[f32], module: f32) -> Option<Character> {
        let scale = self.modules as f32 / (edges[CHARACTER_RUNS] - edges[0]);
        ((scale.abs() * module - 1.0).abs() < MAX_SCALE_CHANGE).then_some(())?;
        // The pitches fix the runs but for how much of each is bar. The single module settles that.
        let mut runs = [0_i32; CHARACTER_RUNS];
        for run in 1..CHARACTER_RUNS {
            runs[run] = i32::from(pitch(edges, run - 1, scale)?) - runs[run - 1];
        }
        let lack = 1 - runs[self.narrow_parity..].iter().step_by(2).min()?;
        let mut sets = [[0_u32; CHARACTER_RUNS / 2]; 2];
        for (run, width) in runs.iter().enumerate() {
            let width = if run % 2 == self.narrow_parity { width + lack } else { width - lack };
            sets[run % 2][run / 2] = u32::try_from(width).ok().filter(|&width| width > 0)?;
        }
        self.character(sets)
    }

    /// The character with these odd and even runs, if there is one.
    fn character(&self, sets: [[u32; CHARACTER_RUNS / 2]; 2]) -> Option<Character> {
        let sums = sets.map(|set| set.iter().sum::<u32>());
        let group =
            self.groups.iter().find(|group| sums == [group.odd_modules, self.modules - group.odd_modules])?;
        let widest = [group.widest_odd, 9 - group.widest_odd];
        let digit = |parity: usize| {
            let fits = sets[parity].iter().all(|&width| width <= widest[parity]);
            fits.then(|| getRSSvalue(&sets[parity], widest[parity], parity == self.narrow_parity))
        };
        let (high, low) = (digit(self.high_parity)?, digit(1 - self.high_parity)?);
        let weight = (0..CHARACTER_RUNS).rev().fold(0, |weight, run| 3 * weight + sets[run % 2][run / 2]);
        (low < group.combinations)
            .then_some(Character { value: group.first_value + high * group.combinations + low, weight })
    }
}

/// The whole number of modules in two runs from edge `first`.
fn pitch(edges: &[f32], first: usize, scale: f32) -> Option<u8> {
    let modules = (edges[first + 2] - edges[first]) * scale;
    let whole = (modules + 0.5) as u8;
    ((modules - f32::from(whole)).abs() < MAX_ROUNDING).then_some(whole)
}
