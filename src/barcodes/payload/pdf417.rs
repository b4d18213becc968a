//! PDF417 codewords to bytes (ISO/IEC 15438, 5.4).

use super::message::Message;

/// Codewords from here on switch modes; those below are data.
const BASE: u16 = 900;
pub(super) const TEXT: u16 = 900;
pub(super) const BYTES: u16 = 901;
const NUMERIC: u16 = 902;
const ONE_BYTE: u16 = 913;
/// As the first codeword, marks the 2D component of a GS1 Composite.
pub(super) const LINKAGE: u16 = 920;
const READER_INITIALIZATION: u16 = 921;
const MACRO_TERMINATOR: u16 = 922;
const MACRO_FIELD: u16 = 923;
const BYTES_IN_SIXES: u16 = 924;
const USER_ECI: u16 = 925;
const GENERAL_ECI: u16 = 926;
const CHARSET_ECI: u16 = 927;
/// What follows says where the symbol belongs in a set, and is not data.
const MACRO_BLOCK: u16 = 928;

const MIXED: &[u8; 25] = b"0123456789&\r\t,:#-.$/+%*=^";
const PUNCTUATION: &[u8; 29] = b";<>@[\\]_`~!\r\t,:\n-.$/\"|*()?{}'";

/// The four alphabets of text compaction.
#[derive(Clone, Copy)]
enum Submode {
    Upper,
    Lower,
    Mixed,
    Punctuation,
}

/// Parses data codewords that start in `mode`. `None` if they break the rules of their modes.
pub(super) fn parse(mut rest: &[u16], mut mode: u16) -> Option<Message> {
    let (mut message, mut submode) = (Message::default(), Submode::Upper);
    loop {
        let run = take_run(&mut rest);
        match mode {
            TEXT => submode = text(run, submode, &mut message.bytes),
            NUMERIC => run.chunks(15).try_for_each(|group| number(group, &mut message.bytes))?,
            _ => bytes(run, mode == BYTES_IN_SIXES, &mut message.bytes)?,
        }
        match rest.split_off_first().copied() {
            None => return Some(message),
            Some(MACRO_BLOCK) => return macro_block(rest, &mut message).map(|()| message),
            Some(latch @ (TEXT | BYTES | NUMERIC | BYTES_IN_SIXES)) => {
                (mode, submode) = (latch, Submode::Upper)
            }
            Some(ONE_BYTE) => message.bytes.push(u8::try_from(*rest.split_off_first()?).ok()?),
            Some(CHARSET_ECI) => message.switch_charset((*rest.split_off_first()?).into()),
            Some(READER_INITIALIZATION) => message.reader_init = true,
            Some(USER_ECI) => rest = rest.get(1..)?,
            Some(GENERAL_ECI) => rest = rest.get(2..)?,
            Some(_) => return None,
        }
    }
}

/// The data codewords up to the next one that switches modes.
fn take_run<'a>(rest: &mut &'a [u16]) -> &'a [u16] {
    let run;
    (run, *rest) = rest.split_at(rest.iter().position(|&codeword| codeword >= BASE).unwrap_or(rest.len()));
    run
}

/// The symbol's index, its set's file id and optional fields. A terminator marks the set's last symbol.
fn macro_block(mut rest: &[u16], message: &mut Message) -> Option<()> {
    const SEGMENT_COUNT: u16 = 1;
    let value = |codewords: &[u16]| {
        let mut digits = Vec::new();
        number(codewords, &mut digits)?;
        str::from_utf8(&digits).ok()?.parse::<usize>().ok()
    };
    let (index, id) = take_run(&mut rest).split_at_checked(2)?;
    let index = value(index)?;
    let stated = rest.windows(4).find_map(|field| value(field.strip_prefix(&[MACRO_FIELD, SEGMENT_COUNT])?));
    let count = stated.or(rest.contains(&MACRO_TERMINATOR).then_some(index + 1));
    message.set_sequence(
        index,
        count,
        id.iter().fold(String::new(), |id, group| id + &format!("{group:03}")),
    );
    Some(())
}

/// Two values of 30 to a codeword. Returns the submode that stays latched.
fn text(run: &[u16], mut latched: Submode, bytes: &mut Vec<u8>) -> Submode {
    use Submode::{Lower, Mixed, Punctuation, Upper};
    let mut shifted = None;
    for value in run.iter().flat_map(|codeword| [codeword / 30, codeword % 30]) {
        match (shifted.take().unwrap_or(latched), value as u8) {
            (Punctuation, 29) | (Mixed, 28) => latched = Upper,
            (Punctuation, value) => bytes.push(PUNCTUATION[usize::from(value)]),
            (_, 26) => bytes.push(b' '),
            (Lower, 27) => shifted = Some(Upper),
            (_, 27) => latched = Lower,
            (_, 28) => latched = Mixed,
            (_, 29) => shifted = Some(Punctuation),
            (Mixed, 25) => latched = Punctuation,
            (Mixed, value) => bytes.push(MIXED[usize::from(value)]),
            (Upper, value) => bytes.push(b'A' + value),
            (Lower, value) => bytes.push(b'a' + value),
        }
    }
    latched
}

/// Five codewords hold six bytes. Unless the run is all sixes, its last one to five hold one each.
fn bytes(run: &[u16], is_all_sixes: bool, bytes: &mut Vec<u8>) -> Option<()> {
    let (groups, singles) = run.split_at(run.len().saturating_sub(usize::from(!is_all_sixes)) / 5 * 5);
    for group in groups.chunks(5) {
        let value = group.iter().fold(0, |value, &codeword| value * u64::from(BASE) + u64::from(codeword));
        bytes.extend(value.to_be_bytes().strip_prefix(&[0, 0])?);
    }
    singles.iter().try_for_each(|&codeword| u8::try_from(codeword).ok().map(|byte| bytes.push(byte)))
}

/// Up to 15 codewords are one number, whose leading 1 only guards the zeros after it.
fn number(group: &[u16], bytes: &mut Vec<u8>) -> Option<()> {
    let mut digits: Vec<u32> = Vec::new();
    for &codeword in group {
        let mut carry = u32::from(codeword);
        for digit in &mut digits {
            carry += *digit * u32::from(BASE);
            (*digit, carry) = (carry % 10, carry / 10);
        }
        while carry > 0 {
            digits.push(carry % 10);
            carry /= 10;
        }
    }
    (digits.pop()? == 1).then(|| bytes.extend(digits.iter().rev().map(|&digit| b'0' + digit as u8)))
}
