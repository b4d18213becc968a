//! The symbologies that are read from one profile by their table of patterns.
//!
//! Each is a record: which patterns can follow each other, and a function from their values to text. The
//! readers of sharp and of blurred bars know nothing else about formats.

mod codabar;
mod code_11;
mod code_128;
mod code_39;
mod code_93;
mod ean;
mod msi;
mod telepen;
mod two_of_five;

use std::sync::LazyLock;

pub(super) use self::ean::{ADD_ONS, add_on_digits};
use super::pattern::{Alphabet, alphabet, backwards};
use crate::barcodes::{Format, Options, Payload};

/// The standards let a wide element be 2 to 3 times a narrow one.
const WIDE_RATIOS: [f32; 3] = [2.0, 2.5, 3.0];
/// The quiet zone that most standards ask for.
pub(super) const QUIET_MODULES: usize = 10;
/// Paper beside a symbol whose ends cannot be mistaken: a 3-module margin, less what blur takes of it.
const SHORT_QUIET_MODULES: f32 = 2.0;
/// Ends that also occur inside symbols need a margin that outdoes any space.
const LONG_QUIET_MODULES: f32 = 4.5;
/// A margin narrower than this is no margin.
pub(super) const FLUSH_MODULES: f32 = 0.7;
/// What a length that the caller has named proves: a wrong reading has another about seven times in eight.
const LENGTH_BITS: f32 = 3.0;

/// A symbol's content, and how much its check characters prove.
#[derive(Clone)]
pub(super) struct Decoded {
    pub payload: Payload,
    /// Random characters pass its checks once in two to this power.
    pub check_bits: f32,
    /// Whether it may be one row of a stacked symbology that is not read.
    pub may_be_row: bool,
}

impl Decoded {
    /// Text that has passed a check with so many possible values: 1 for none.
    pub fn new(format: Format, text: &str, modulus: u16) -> Self {
        Self::of(Payload::linear(format, text), modulus)
    }

    pub fn of(payload: Payload, modulus: u16) -> Self {
        Self { payload, check_bits: f32::from(modulus).log2(), may_be_row: false }
    }

    /// Text whose check character is optional. It is refused if that is asked for and not `is_right`, and
    /// else gets the identifier's `modifier` for a checked symbol.
    fn optionally_checked(
        format: Format,
        text: &str,
        (is_right, modulus, modifier): (bool, u16, char),
        options: &Options,
    ) -> Option<Self> {
        if !options.check_characters.contains(&format) {
            return Some(Self::new(format, text, 1));
        }
        is_right.then(|| Self::new(format, text, modulus).with_modifier(modifier))
    }

    fn with_modifier(self, modifier: char) -> Self {
        Self { payload: self.payload.with_modifier(modifier), ..self }
    }
}

/// One symbology, at one wide-to-narrow ratio, met from one of its ends.
#[derive(Clone)]
pub(super) struct Symbology {
    pub format: Format,
    /// Other formats that have the same bars.
    also: &'static [Format],
    pub slots: Vec<Alphabet>,
    /// Whether the slots are a start, a character that repeats, and a stop.
    pub repeats: bool,
    pub is_reversed: bool,
    pub quiet_modules: f32,
    /// How much of each margin must be inside the picture, so that this is no piece of a longer symbol.
    /// If negative, the picture may end within the outer bars.
    pub seen_modules: f32,
    /// The shortest text, unless the options give lengths.
    min_length: usize,
    /// From the value of each slot's pattern, start and stop included, in reading order.
    spell: fn(&[u8], &Options) -> Option<Decoded>,
}

/// Every symbology: each one reversed, and then forwards.
pub(super) static SYMBOLOGIES: LazyLock<Vec<Symbology>> = LazyLock::new(|| {
    Format::ALL
        .iter()
        .flat_map(|&format| of(format))
        .flat_map(|forward| [forward.reversed(), forward])
        .collect()
});

/// The records for one format.
fn of(format: Format) -> Vec<Symbology> {
    let each_ratio = |symbology: fn(f32) -> Symbology| WIDE_RATIOS.map(symbology).into();
    match format {
        Format::Ean13 => vec![ean::ean_13()],
        Format::Ean8 => vec![ean::ean_8()],
        Format::UpcE => vec![ean::upc_e()],
        Format::Code128 => vec![code_128::symbology()],
        Format::Code93 => vec![code_93::symbology()],
        Format::Telepen => vec![telepen::symbology()],
        Format::Code39 => each_ratio(code_39::symbology),
        Format::Codabar => each_ratio(codabar::symbology),
        Format::Code11 => each_ratio(code_11::symbology),
        Format::Msi => each_ratio(msi::symbology),
        Format::Itf => each_ratio(two_of_five::interleaved),
        Format::Industrial2Of5 => each_ratio(two_of_five::industrial),
        Format::Iata2Of5 => each_ratio(two_of_five::iata),
        Format::Matrix2Of5 => each_ratio(two_of_five::matrix),
        // These have the bars of EAN-13 or of Code 39.
        Format::UpcA | Format::Code32 | Format::Pzn => Vec::new(),
        // These have readers of their own.
        Format::DataBar
        | Format::DataBarExpanded
        | Format::DataBarLimited
        | Format::Pharmacode
        | Format::DxFilmEdge
        | Format::QrCode
        | Format::MicroQrCode
        | Format::RmQrCode
        | Format::DataMatrix
        | Format::Aztec
        | Format::AztecRune
        | Format::Pdf417
        | Format::MicroPdf417
        | Format::MaxiCode => Vec::new(),
    }
}

impl Symbology {
    /// A symbology of a start, any number of characters and a stop, whose ends cannot be mistaken.
    fn repeating(
        format: Format,
        slots: [&str; 3],
        wide: f32,
        spell: fn(&[u8], &Options) -> Option<Decoded>,
    ) -> Self {
        Self {
            format,
            also: &[],
            slots: slots.iter().map(|slot| alphabet(slot, wide)).collect(),
            repeats: true,
            is_reversed: false,
            quiet_modules: SHORT_QUIET_MODULES,
            seen_modules: -FLUSH_MODULES,
            min_length: 1,
            spell,
        }
    }

    /// The same, if a piece of it can look like a whole symbol. Short ones also occur by chance.
    fn with_weak_ends(self, min_length: usize) -> Self {
        Self { quiet_modules: LONG_QUIET_MODULES, seen_modules: LONG_QUIET_MODULES, min_length, ..self }
    }

    fn reversed(&self) -> Self {
        let slots = self.slots.iter().rev().map(backwards).collect();
        Self { slots, is_reversed: true, ..*self }
    }

    /// Whether it can yield a format that the caller asked for.
    pub fn is_wanted(&self, options: &Options) -> bool {
        options.wants(self.format) || self.also.iter().any(|&format| options.wants(format))
    }

    /// The width of a symbol, in modules, that has about `runs` bars and spaces.
    pub fn modules(&self, runs: f32) -> f32 {
        if self.repeats {
            // Telepen's characters differ in their runs, and others' in their width.
            let sample = self.slots[1].iter().take(11);
            runs * sample.clone().map(|pattern| pattern.modules).sum::<f32>()
                / sample.map(|pattern| pattern.runs()).sum::<usize>() as f32
        } else {
            self.slots.iter().map(|slot| slot[0].modules).sum()
        }
    }

    /// What patterns of these `values`, in the profile's order, say, if they pass the format's checks.
    pub fn decode(&self, mut values: Vec<u8>, options: &Options) -> Option<Decoded> {
        if self.is_reversed {
            values.reverse();
        }
        let mut decoded = (self.spell)(&values, options)?;
        let Payload { format, text, .. } = &decoded.payload;
        match options.allows_length(*format, text) {
            None => (text.len() >= self.min_length).then_some(())?,
            Some(is_allowed) => {
                (is_allowed && !text.is_empty()).then_some(())?;
                decoded.check_bits += LENGTH_BITS * f32::from(self.repeats);
            }
        }
        Some(decoded)
    }

    /// The values of the patterns that `runs`, in modules, consist of.
    pub fn values(&self, mut runs: &[f32]) -> Option<Vec<u8>> {
        let mut values = Vec::new();
        while !runs.is_empty() {
            let slot = match values.len() {
                index if !self.repeats || index == 0 => index,
                _ if runs.len() == self.slots[2][0].runs() => 2,
                _ => 1,
            };
            let (value, pattern) = self.slots.get(slot)?.iter().enumerate().find(|(_, pattern)| {
                pattern.runs() <= runs.len()
                    && pattern.elements.iter().zip(runs).all(|(a, &b)| a.modules == b)
            })?;
            values.push(value as u8);
            runs = &runs[pattern.runs()..];
        }
        Some(values)
    }
}

/// The values between start and stop.
fn inner(values: &[u8]) -> &[u8] {
    &values[1..values.len() - 1]
}

/// The characters of `table` that `values` index.
fn letters(values: &[u8], table: &str) -> String {
    values.iter().map(|&value| char::from(table.as_bytes()[usize::from(value)])).collect()
}

fn digits(values: &[u8]) -> String {
    letters(values, "0123456789")
}

/// Whether the last value is the sum of the others modulo `modulus`, weighted from the right by 1, 2 and
/// so on up to `max_weight`, and then from 1 again.
fn has_weighted_check(values: &[u8], max_weight: usize, modulus: usize) -> bool {
    values.split_last().is_some_and(|(&check, data)| {
        let weighted =
            data.iter().rev().enumerate().map(|(i, &value)| (i % max_weight + 1) * usize::from(value));
        weighted.sum::<usize>() % modulus == usize::from(check)
    })
}

/// Whether the last of these decimal digits is their check digit by Luhn's rule.
fn has_luhn_digit(digits: &[u8]) -> bool {
    let weighted = digits.iter().rev().enumerate().map(|(i, &digit)| usize::from(digit) << (i % 2));
    weighted.map(|value| value / 10 + value % 10).sum::<usize>().is_multiple_of(10)
}
