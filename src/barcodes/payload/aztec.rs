//! Aztec Code's bit stream to bytes (ISO/IEC 24778, 7.3).

use super::bits::Bits;
use super::message::Message;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Upper,
    Lower,
    Mixed,
    Punctuation,
    Digit,
}

/// The characters from code 1 on; in punctuation mode, `PAIRS` has the codes 1 to 5.
const UPPER: &[u8; 27] = b" ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const MIXED: &[u8; 27] = b" \x01\x02\x03\x04\x05\x06\x07\x08\t\n\x0b\x0c\r\x1b\x1c\x1d\x1e\x1f@\\^_`|~\x7f";
const DIGITS: &[u8; 13] = b" 0123456789,.";
const PAIRS: [&[u8]; 5] = [b"\r", b"\r\n", b". ", b", ", b": "];
const PUNCTUATION: &[u8; 25] = b"!\"#$%&'()*+,-./:;<=>?[]{}";
/// A latch to mixed mode and straight back, which opens the header of a symbol in a set.
const STRUCTURED_APPEND: usize = 29 << 5 | 29;

/// `None` if the corrected bits break the rules of their modes.
pub(super) fn parse(bits: &[bool]) -> Option<Message> {
    use Mode::{Digit, Lower, Mixed, Punctuation, Upper};
    let mut bits = Bits(bits);
    let mut message = Message::default();
    let (mut latched, mut shifted) = (Upper, None);
    let mut is_in_header = bits.peek(10) == Some(STRUCTURED_APPEND);
    while let Some(code) = bits.take(if shifted.unwrap_or(latched) == Digit { 4 } else { 5 }) {
        let mode = shifted.take().unwrap_or(latched);
        match (mode, code) {
            (Punctuation, 0) => flag(&mut bits, &mut message)?,
            (_, 0) => (latched, shifted) = (mode, Some(Punctuation)),
            (Lower, 28) | (Digit, 15) => shifted = Some(Upper),
            (Mixed, 29) | (Punctuation, 31) | (Digit, 14) => latched = Upper,
            (Upper | Mixed, 28) => latched = Lower,
            (Upper | Lower, 29) => latched = Mixed,
            (Upper | Lower, 30) => latched = Digit,
            (Mixed, 30) => latched = Punctuation,
            (_, 31) => {
                latched = mode;
                // The ones that pad the last codeword read as a byte run that is cut short.
                if byte_run(&mut bits, &mut message).is_none() {
                    break;
                }
            }
            (Upper, _) => message.bytes.push(UPPER[code - 1]),
            (Lower, _) => message.bytes.push(UPPER[code - 1].to_ascii_lowercase()),
            (Mixed, _) => message.bytes.push(MIXED[code - 1]),
            (Digit, _) => message.bytes.push(DIGITS[code - 1]),
            (Punctuation, ..6) => message.bytes.extend(PAIRS[code - 1]),
            (Punctuation, _) => message.bytes.push(PUNCTUATION[code - 6]),
        }
        // The header is the set's name between spaces, if it has one, then the symbol's place and their number.
        if is_in_header
            && let [ref named @ .., place @ b'A'..=b'Z', last @ b'A'..=b'Z'] = message.bytes[..]
            && let [] | [b' ', .., b' '] = named
        {
            let id = named.trim_ascii().iter().copied().map(char::from).collect();
            message.set_sequence((place - b'A').into(), Some(usize::from(last - b'A') + 1), id);
            message.drop_bytes();
            is_in_header = false;
        }
    }
    Some(message)
}

fn byte_run(bits: &mut Bits, message: &mut Message) -> Option<()> {
    let length = match bits.take(5)? {
        0 => bits.take(11)? + 31,
        length => length,
    };
    for _ in 0..length {
        message.bytes.push(bits.take(8)? as u8);
    }
    Some(())
}

/// FLG(0) is FNC1; FLG(1) to FLG(6) bring an ECI of that many digits.
fn flag(bits: &mut Bits, message: &mut Message) -> Option<()> {
    match bits.take(3)? {
        0 => message.push_fnc1(),
        7 => return None,
        digits => {
            let mut digit = || bits.take(4)?.checked_sub(2).filter(|&digit| digit < 10);
            let eci = (0..digits).try_fold(0, |eci, _| Some(eci * 10 + digit()?))?;
            message.switch_charset(eci as u32);
        }
    }
    Some(())
}
