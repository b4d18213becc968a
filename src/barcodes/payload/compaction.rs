//! The packing of GS1 element strings that DataBar Expanded and GS1 Composite share (ISO/IEC 24724, 7.2.5.5).

use super::bits::Bits;
use super::message::GROUP_SEPARATOR;

/// Ends a field of variable length.
pub(super) const SEPARATOR: char = GROUP_SEPARATOR as char;
const ALPHANUMERICS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ*,-./";
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const PUNCTUATION: &str = "!\"%&'()*+,-./:;<=>?_ ";

/// The six digits of a date that is packed as 12 months of 32 days.
pub(super) fn date(packed: usize) -> Option<String> {
    let (year, month, day) = (packed / 384, packed / 32 % 12 + 1, packed % 32);
    (year < 100).then(|| format!("{year:02}{month:02}{day:02}"))
}

/// `text` without the separators that pad it; `None` if nothing is left.
pub(super) fn unpadded(text: &str) -> Option<String> {
    Some(text.trim_end_matches(SEPARATOR).to_owned()).filter(|text| !text.is_empty())
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Numeric,
    Alphanumeric,
    Iso646,
}

/// The general-purpose field, which starts in `mode` and runs to the end. Padding is made of latches.
pub(super) fn general_field(bits: &mut Bits, mut mode: Mode) -> Option<String> {
    let digit = |value: usize| char::from_digit(value as u32, 10).unwrap_or(SEPARATOR);
    let pick = |table: &str, value: usize, first: usize| table.chars().nth(value - first);
    let mut text = String::new();
    loop {
        if mode == Mode::Numeric {
            if bits.skip(4, 0b0000) {
                mode = Mode::Alphanumeric;
            } else if let Some(pair) = bits.take(7) {
                text.extend([(pair - 8) / 11, (pair - 8) % 11].map(digit));
            } else {
                text.extend(bits.take(4).map(|last| digit(last - 1)));
                return Some(text);
            }
            continue;
        }
        if bits.skip(3, 0b000) {
            mode = Mode::Numeric;
            continue;
        }
        let Some(prefix) = bits.peek(5) else { return Some(text) };
        match (prefix, mode) {
            (0b00100, Mode::Alphanumeric) => mode = bits.take(5).and(Some(Mode::Iso646))?,
            (0b00100, _) => mode = bits.take(5).and(Some(Mode::Alphanumeric))?,
            (..0b01111, _) => text.push(digit(bits.take(5)? - 5)),
            (0b01111, _) => {
                bits.take(5)?;
                text.push(SEPARATOR);
                mode = Mode::Numeric;
            }
            (_, Mode::Alphanumeric) => text.push(pick(ALPHANUMERICS, bits.take(6)?, 32)?),
            (..0b11101, _) => text.push(pick(LETTERS, bits.take(7)?, 64)?),
            _ => text.push(pick(PUNCTUATION, bits.take(8)?, 232)?),
        }
    }
}
