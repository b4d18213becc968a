//! Patterns of bars and spaces: the characters and guards that symbologies are made of.
//!
//! They are written as their standards print them, one letter to a bar or space: a width in modules, `w` for
//! a wide element, `g` for the gap between two characters.

use std::array::from_fn;

use glam::Vec4;

/// A bar or a space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Element {
    pub modules: f32,
    /// A gap between characters, whose width the printer chooses.
    pub is_gap: bool,
}

/// The most elements in a pattern (a Telepen character), in whole vectors.
pub(super) const LANES: usize = 16;

/// One character or guard.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    pub elements: Vec<Element>,
    /// The width of them all.
    pub modules: f32,
    /// Gaps, and the lanes past the last element, are 0.
    pub widths: Widths,
    /// 1 for each element that is no gap.
    pub counted: Widths,
}

/// The widths of a few runs, with the sums that comparing them takes.
#[derive(Clone, Debug)]
pub(super) struct Widths {
    lanes: [Vec4; LANES / 4],
    pub sum: f32,
    pub sum_of_squares: f32,
    /// The first run, less the second, plus the third, and so on.
    pub alternating_sum: f32,
}

impl Widths {
    #[inline(always)]
    fn new([a, b, c, d]: [Vec4; LANES / 4]) -> Self {
        let sums = (a + b) + (c + d);
        let (odd, even) = (sums.x + sums.z, sums.y + sums.w);
        let sum_of_squares = (a * a + b * b + (c * c + d * d)).element_sum();
        Self { lanes: [a, b, c, d], sum: odd + even, sum_of_squares, alternating_sum: odd - even }
    }

    /// The products with `widths`, lane by lane.
    #[inline(always)]
    pub fn times(&self, widths: &[f32; LANES]) -> Self {
        let product = |index: usize| self.lanes[index] * Vec4::from_slice(&widths[4 * index..]);
        Self::new([product(0), product(1), product(2), product(3)])
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f32 {
        let ([a, b, c, d], [x, y, z, w]) = (self.lanes, other.lanes);
        (a * x + b * y + (c * z + d * w)).element_sum()
    }
}

impl FromIterator<Element> for Pattern {
    fn from_iter<I: IntoIterator<Item = Element>>(elements: I) -> Self {
        let elements: Vec<Element> = elements.into_iter().collect();
        let lanes = |value: fn(&Element) -> f32| from_fn(|lane| elements.get(lane).map_or(0.0, value));
        let counted = Widths::new([Vec4::ONE; LANES / 4]).times(&lanes(|element| f32::from(!element.is_gap)));
        let modules = lanes(|element| element.modules);
        Self { modules: modules.iter().sum(), widths: counted.times(&modules), counted, elements }
    }
}

impl Pattern {
    /// How many bars and spaces it has.
    pub fn runs(&self) -> usize {
        self.elements.len()
    }
}

/// The patterns that may stand in one place, in the order of their values. Those with equally many elements
/// have their gaps at the same place.
pub(super) type Alphabet = Vec<Pattern>;

/// Every pattern of `bars` with every pattern of `spaces` between them.
pub(super) fn interleaved(bars: &str, spaces: &str) -> String {
    let pairs = bars.split(' ').flat_map(|bars| spaces.split(' ').map(move |spaces| (bars, spaces)));
    let weave =
        |(bars, spaces): (&str, &str)| bars.chars().zip(spaces.chars()).flat_map(<[char; 2]>::from).collect();
    pairs.map(weave).collect::<Vec<String>>().join(" ")
}

pub(super) fn backwards(alphabet: &Alphabet) -> Alphabet {
    alphabet.iter().map(|pattern| pattern.elements.iter().rev().copied().collect()).collect()
}

/// The patterns of a symbology that has no wide elements.
pub(super) fn modular(patterns: &str) -> Alphabet {
    alphabet(patterns, f32::NAN)
}

pub(super) fn alphabet(patterns: &str, wide: f32) -> Alphabet {
    let element = |letter| match letter {
        b'w' => Element { modules: wide, is_gap: false },
        b'g' => Element { modules: 1.0, is_gap: true },
        digit => Element { modules: f32::from(digit - b'0'), is_gap: false },
    };
    patterns.split_whitespace().map(|pattern| pattern.bytes().map(element).collect()).collect()
}

/// `patterns`, each followed by the gap between characters.
pub(super) fn with_gaps(patterns: &str) -> String {
    patterns.replace(' ', "g ") + "g"
}
