//! Families that users define, and the checks on them.

use std::sync::Mutex;

use serde::Deserialize;

use super::Error;
use super::layout::{Code, Layout};
use super::tables::CodeTable;
use crate::gpu::lock;

const MAX_CODES: usize = 1 << 16;

/// A family of your own.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(rename = "MarkerDictionary"))]
#[serde(deny_unknown_fields)]
pub struct Dictionary {
    /// What results call it.
    pub name: String,
    /// For each id, its code's cells row by row: `1` for white and `0` for black. Spaces are skipped.
    pub codes: Vec<String>,
    /// Every cell, row by row and with the quiet zone: `b` for black, `w` for white, `d` for the code's and `x`
    /// for neither. By default, the code is a square in a black border of one cell.
    #[serde(default)]
    pub layout: Option<String>,
}

impl Dictionary {
    /// Tables last as long as the program, so that a family is a plain value. Equal ones are kept once.
    pub(super) fn table(&self) -> Result<&'static CodeTable, Error> {
        static KEPT: Mutex<Vec<&CodeTable>> = Mutex::new(Vec::new());
        let refuse = |reason| Err(Error::Dictionary(reason));
        let digits =
            |code: &String| code.bytes().filter(|digit| !digit.is_ascii_whitespace()).collect::<Vec<_>>();
        if !(1..=MAX_CODES).contains(&self.codes.len()) {
            return refuse("it must have from 1 to 65536 codes");
        }
        if self.name.trim().is_empty()
            || !self.name.chars().all(|letter| letter.is_alphanumeric() || "_- ".contains(letter))
        {
            return refuse("its name must be of letters, digits, spaces, _ and -");
        }
        let layout = match (&self.layout, digits(&self.codes[0]).len().isqrt()) {
            (Some(letters), _) => Layout::parse(letters)?,
            (None, side @ 3..=8) => Layout::bordered(side),
            (None, _) => return refuse("without a layout, codes are squares of 3 by 3 to 8 by 8 cells"),
        };
        let read = |digits: Vec<u8>| {
            let is_sound =
                digits.len() == layout.bits().len() && digits.iter().all(|digit| b"01".contains(digit));
            is_sound.then(|| digits.iter().fold(0, |bits, digit| bits << 1 | u64::from(digit & 1)))
        };
        let Some(codes) = self.codes.iter().map(digits).map(read).collect::<Option<Vec<_>>>() else {
            return refuse("each code must have a 0 or a 1 for each of the layout's code cells");
        };
        let least_turn =
            |&bits: &u64| layout.rotations(Code(bits)).iter().fold(bits, |least, turned| least.min(turned.0));
        let mut distinct: Vec<_> = codes.iter().map(least_turn).collect();
        distinct.sort_unstable();
        if distinct.windows(2).any(|pair| pair[0] == pair[1]) {
            return refuse("two of its codes are the same, or the same when turned");
        }

        let mut kept = lock(&KEPT);
        let is_same = |table: &&&CodeTable| {
            table.name == self.name && table.layout == layout && table.codes() == Some(&codes)
        };
        if let Some(&table) = kept.iter().find(is_same) {
            return Ok(table);
        }
        let table = &*Box::leak(Box::new(CodeTable::with_codes(&self.name, layout, codes)));
        kept.push(table);
        Ok(table)
    }
}
