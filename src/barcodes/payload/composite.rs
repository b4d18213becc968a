//! The bits of a GS1 Composite's 2D component as element strings (ISO/IEC 24723, 5).

use super::bits::Bits;
use super::compaction::{Mode, SEPARATOR, date, general_field, unpadded};

/// A CC-A's codewords are digits of this base, seven to a number of 69 bits.
const CC_A_BASE: u128 = 928;

/// The bits that a CC-A's data codewords hold.
pub(super) fn cc_a_bits(codewords: &[u16]) -> Option<Vec<bool>> {
    let mut bits = Vec::new();
    for group in codewords.chunks(7) {
        let value = group.iter().fold(0, |value, &codeword| value * CC_A_BASE + u128::from(codeword));
        let count = (CC_A_BASE.pow(group.len() as u32)).ilog2();
        (value >> count == 0).then_some(())?;
        bits.extend((0..count).rev().map(|bit| value >> bit & 1 == 1));
    }
    Some(bits)
}

/// The element strings, with a group separator for each FNC1. `None` if the bits break the standard's rules.
pub(super) fn parse(bits: &[bool]) -> Option<String> {
    let bits = &mut Bits(bits);
    let text = if bits.skip(1, 0b0) {
        general_field(bits, Mode::Numeric)?
    } else if bits.skip(2, 0b10) {
        date_and_lot(bits)?
    } else {
        bits.take(2).and_then(|_| field_90(bits))?
    };
    unpadded(&text)
}

/// A production or expiry date, if there is one, and then a lot number without its identifier.
fn date_and_lot(bits: &mut Bits) -> Option<String> {
    let dated = if bits.skip(2, 0b11) {
        String::new()
    } else {
        let date = date(bits.take(16)?)?;
        format!("{}{date}", [11, 17][bits.take(1)?])
    };
    let rest = general_field(bits, Mode::Numeric)?;
    Some(match rest.strip_prefix(SEPARATOR) {
        Some(without_lot) => dated + without_lot,
        None if rest.is_empty() => dated,
        None => format!("{dated}10{rest}"),
    })
}

/// Field 90 where it starts with up to three digits and a capital, and perhaps the next field's identifier.
fn field_90(bits: &mut Bits) -> Option<String> {
    const COMMON_LETTERS: &[u8; 16] = b"BDHIJKLNPQRSTVWZ";
    const ESCAPE: usize = 31;
    // A choice of three is written 0, 10 or 11.
    let mut choice = || if bits.skip(1, 0) { Some(0) } else { Some(bits.take(2)? - 1) };
    let (mode, next_identifier) = (choice()?, ["", "21", "8004"][choice()?]);
    let (number, letter) = match bits.take(5)? {
        ESCAPE => (bits.take(10)?, b'A' + bits.take(5).filter(|&letter| letter < 26)? as u8),
        number => (number, COMMON_LETTERS[bits.take(4)?]),
    };
    let rest = match mode {
        0 => general_field(bits, Mode::Alphanumeric)?,
        1 => general_field(bits, Mode::Numeric)?,
        _ => capitals(bits) + &general_field(bits, Mode::Numeric)?,
    };
    let (value, after) = rest.split_once(SEPARATOR).unwrap_or((&rest, ""));
    let number = if number == 0 { String::new() } else { number.to_string() };
    Some(format!("90{number}{}{value}{SEPARATOR}{next_identifier}{after}", char::from(letter)))
}

/// Capitals of five bits and digits of six, up to an FNC1.
fn capitals(bits: &mut Bits) -> String {
    const FNC1: usize = 31;
    let mut character = || match bits.take(5)? {
        FNC1 => None,
        letter @ ..26 => Some(char::from(b'A' + letter as u8)),
        high => Some(char::from((2 * high + bits.take(1)? - 4) as u8)),
    };
    std::iter::from_fn(&mut character).chain([SEPARATOR]).collect()
}
