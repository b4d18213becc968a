//! The segments of a QR, Micro QR or rMQR symbol to bytes (ISO/IEC 18004, 7.4).

use rxing::common::Eci;

use super::bits::{Bits, unpacked};
use super::message::{GROUP_SEPARATOR, Message};
use crate::barcodes::format::Format;
use crate::barcodes::results::Usage;

const ALPHANUMERIC: &[u8; 45] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ $%*+-./:";
const DIGITS: &[u8; 10] = b"0123456789";
/// The one subset of Hanzi mode that is defined.
const GB2312_SUBSET: usize = 1;

/// For numeric, alphanumeric, byte and Kanji mode, the bits of the character count in each version of rMQR.
#[rustfmt::skip]
const RECTANGULAR_COUNT_BITS: [[u8; 32]; 4] = [
    [4, 5, 6, 7, 7, 5, 6, 7, 7, 8, 4, 6, 7, 7, 8, 8, 5, 6, 7, 7, 8, 8, 7, 7, 8, 8, 9, 7, 8, 8, 8, 9],
    [3, 5, 5, 6, 6, 5, 5, 6, 6, 7, 4, 5, 6, 6, 7, 7, 5, 6, 6, 7, 7, 8, 6, 7, 7, 7, 8, 6, 7, 7, 8, 8],
    [3, 4, 5, 5, 6, 4, 5, 5, 6, 6, 3, 5, 5, 6, 6, 7, 4, 5, 6, 6, 7, 7, 6, 6, 7, 7, 7, 6, 6, 7, 7, 8],
    [2, 3, 4, 5, 5, 3, 4, 5, 5, 6, 2, 4, 5, 5, 6, 6, 3, 5, 5, 6, 6, 7, 5, 5, 6, 6, 7, 5, 6, 6, 6, 7],
];

/// A kind of QR code, and the number of its size from 1.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum QrVersion {
    Model1(u8),
    Model2(u8),
    Micro(u8),
    Rectangular(u8),
}

#[derive(Clone, Copy)]
enum Mode {
    Numeric,
    Alphanumeric,
    Byte,
    Kanji,
    Hanzi,
    Fnc1First,
    Fnc1Second,
    StructuredAppend,
    Eci,
}

impl QrVersion {
    pub fn number(self) -> u8 {
        let (Self::Model1(number) | Self::Model2(number) | Self::Micro(number) | Self::Rectangular(number)) =
            self;
        number
    }

    pub fn format(self) -> Format {
        match self {
            Self::Model1(_) | Self::Model2(_) => Format::QrCode,
            Self::Micro(_) => Format::MicroQrCode,
            Self::Rectangular(_) => Format::RmQrCode,
        }
    }

    /// The bits of a mode indicator and of the terminator.
    fn indicator_and_terminator_bits(self) -> [usize; 2] {
        match self {
            Self::Model1(_) | Self::Model2(_) => [4, 4],
            Self::Micro(number) => [number - 1, 2 * number + 1].map(usize::from),
            Self::Rectangular(_) => [3, 3],
        }
    }

    fn mode(self, indicator: usize) -> Option<Mode> {
        use Mode::{Alphanumeric, Byte, Eci, Fnc1First, Fnc1Second, Hanzi, Kanji, Numeric, StructuredAppend};
        const SHORT: [Mode; 7] = [Numeric, Alphanumeric, Byte, Kanji, Fnc1First, Fnc1Second, Eci];
        Some(match (self, indicator) {
            (Self::Micro(_), _) => *SHORT[..4].get(indicator)?,
            (Self::Rectangular(_), _) => *SHORT.get(indicator.checked_sub(1)?)?,
            (_, 1) => Numeric,
            (_, 2) => Alphanumeric,
            (_, 3) => StructuredAppend,
            (_, 4) => Byte,
            (_, 5) => Fnc1First,
            (_, 7) => Eci,
            (_, 8) => Kanji,
            (_, 9) => Fnc1Second,
            (_, 13) => Hanzi,
            _ => return None,
        })
    }

    /// The bits of the character count that follows the indicator of `mode`.
    fn count_bits(self, mode: Mode) -> usize {
        const BY_RANGE: [[u8; 3]; 4] = [[10, 12, 14], [9, 11, 13], [8, 16, 16], [8, 10, 12]];
        let mode = (mode as usize).min(Mode::Kanji as usize);
        usize::from(match self {
            Self::Model1(number) | Self::Model2(number) => {
                BY_RANGE[mode][usize::from(number > 9) + usize::from(number > 26)]
            }
            Self::Micro(number) => number + [2, 1, 1, 0][mode],
            Self::Rectangular(number) => RECTANGULAR_COUNT_BITS[mode][usize::from(number - 1)],
        })
    }
}

/// `None` if the data codewords break the rules of their modes.
pub(super) fn parse(codewords: &[u8], version: QrVersion) -> Option<Message> {
    // The first four modules of a model 1 symbol are its fixed corner.
    let (stream, first) = (unpacked(codewords), if let QrVersion::Model1(_) = version { 4 } else { 0 });
    let (mut bits, mut message) = (Bits(stream.get(first..)?), Message::default());
    let [indicator_bits, terminator_bits] = version.indicator_and_terminator_bits();
    // A full symbol may cut the terminator short.
    while bits.0.iter().take(terminator_bits).any(|&bit| bit) {
        match version.mode(bits.take(indicator_bits)?)? {
            Mode::Fnc1First => message.encoding.usage = Usage::Gs1,
            Mode::Fnc1Second => {
                message.encoding.usage = Usage::Industry;
                // The application indicator is two digits, or a letter plus 100.
                match bits.take(8)? as u8 {
                    number @ ..100 => message.push_digit_pair(number),
                    letter => message.bytes.push(letter - 100),
                }
            }
            Mode::StructuredAppend => {
                let (index, last, parity) = (bits.take(4)?, bits.take(4)?, bits.take(8)?);
                message.set_sequence(index, Some(last + 1), parity.to_string());
            }
            Mode::Eci => message.switch_charset(eci(&mut bits)? as u32),
            Mode::Hanzi if bits.take(4)? != GB2312_SUBSET => return None,
            mode => segment(mode, bits.take(version.count_bits(mode))?, &mut bits, &mut message)?,
        }
    }
    Some(message)
}

fn segment(mode: Mode, count: usize, bits: &mut Bits, message: &mut Message) -> Option<()> {
    let bytes = match mode {
        Mode::Numeric => grouped(bits, count, DIGITS, &[4, 7, 10])?,
        Mode::Alphanumeric if message.encoding.usage != Usage::Plain => {
            with_separators(&grouped(bits, count, ALPHANUMERIC, &[6, 11])?)
        }
        Mode::Alphanumeric => grouped(bits, count, ALPHANUMERIC, &[6, 11])?,
        Mode::Byte => (0..count).map(|_| Some(bits.take(8)? as u8)).collect::<Option<_>>()?,
        Mode::Kanji => double_bytes(bits, count, 0xc0, |code| if code < 0x1f00 { 0x8140 } else { 0xc140 })?,
        Mode::Hanzi => double_bytes(bits, count, 0x60, |code| if code < 0x0a00 { 0xa1a1 } else { 0xa6a1 })?,
        _ => return None,
    };
    match mode {
        Mode::Kanji => message.push_implied(&bytes, Eci::Shift_JIS),
        Mode::Hanzi => message.push_implied(&bytes, Eci::GB18030),
        _ => message.bytes.extend(bytes),
    }
    Some(())
}

/// Characters packed as digits of a number in the base of their alphabet; `group_bits` has the width
/// of a group of one, of two and so on.
fn grouped(bits: &mut Bits, count: usize, alphabet: &[u8], group_bits: &[usize]) -> Option<Vec<u8>> {
    let mut characters = vec![0; count];
    for group in characters.chunks_mut(group_bits.len()) {
        let mut value = bits.take(group_bits[group.len() - 1])?;
        for character in group.iter_mut().rev() {
            (*character, value) = (alphabet[value % alphabet.len()], value / alphabet.len());
        }
        if value != 0 {
            return None;
        }
    }
    Some(characters)
}

/// After FNC1, one percent sign is a separator, and two are a percent sign.
fn with_separators(characters: &[u8]) -> Vec<u8> {
    let mut characters = characters.iter().copied().peekable();
    let next = || match characters.next()? {
        b'%' => Some(characters.next_if_eq(&b'%').unwrap_or(GROUP_SEPARATOR)),
        other => Some(other),
    };
    std::iter::from_fn(next).collect()
}

/// Two-byte characters squeezed into 13 bits: rows of `row_length`, from the `offset` of their range.
fn double_bytes(
    bits: &mut Bits,
    count: usize,
    row_length: usize,
    offset: fn(usize) -> usize,
) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for _ in 0..count {
        let value = bits.take(13)?;
        let code = ((value / row_length) << 8) | (value % row_length);
        bytes.extend(((code + offset(code)) as u16).to_be_bytes());
    }
    Some(bytes)
}

/// An ECI's number: 7 bits after the prefix 0, 14 after 10, or 21 after 110.
fn eci(bits: &mut Bits) -> Option<usize> {
    let length = (1..=3).find(|_| bits.take(1) == Some(0))?;
    bits.take(7 * length)
}
