//! The tables of codes: the built-in ones, and users' own.

use std::sync::{LazyLock, Mutex, OnceLock};

use serde::Deserialize;

use super::Error;
use super::layout::Layout;
use crate::gpu::lock;

/// AprilTag 3 searched for its codes in steps of this prime, so a table need only say how many steps lie between them.
const APRILTAG_STEP: u64 = 982_451_653;
const OPENCV_PREFIXES: &[u32] = &[50, 100, 250, 1000];
const MAX_USER_CODES: usize = 1 << 16;

/// A family's layout and codes.
pub struct Table {
    pub name: String,
    pub layout: Layout,
    pub id_count: u32,
    /// The lengths of the prefixes that OpenCV offers as dictionaries of their own.
    pub prefixes: &'static [u32],
    source: Source,
    codes: OnceLock<Vec<u64>>,
}

/// The files are written by `scripts/marker_codes.py`, which describes their form.
#[derive(Clone, Copy)]
enum Source {
    Bits(&'static [u8]),
    Steps(&'static [u8]),
    /// Set from outside: by a user, or from a download.
    Given,
}

macro_rules! bordered {
    ($name:literal, $side:literal, $prefixes:expr) => {{
        let packed = include_bytes!(concat!("codes/", $name, ".bin"));
        let id_count = (packed.len() * 8 / ($side * $side)) as u32;
        Table {
            prefixes: $prefixes,
            ..Table::new($name, Layout::bordered($side), id_count, Source::Bits(packed))
        }
    }};
}

macro_rules! small {
    ($name:literal) => {
        ($name, Source::Steps(include_bytes!(concat!("codes/", $name, ".bin"))))
    };
}

/// A browser fetches these only when they are asked for.
macro_rules! large {
    ($name:literal) => {
        (
            $name,
            cfg_select! {
                target_family = "wasm" => Source::Given,
                _ => Source::Steps(include_bytes!(concat!("codes/large/", $name, ".bin"))),
            },
        )
    };
}

/// The families that are looked for by default.
pub static DEFAULT: LazyLock<[Table; 10]> = LazyLock::new(|| {
    [
        bordered!("aruco_original", 5, &[]),
        bordered!("aruco_4x4", 4, OPENCV_PREFIXES),
        bordered!("aruco_5x5", 5, OPENCV_PREFIXES),
        bordered!("aruco_6x6", 6, OPENCV_PREFIXES),
        bordered!("aruco_7x7", 7, OPENCV_PREFIXES),
        bordered!("aruco_mip_36h12", 6, &[]),
        bordered!("apriltag_16h5", 4, &[]),
        bordered!("apriltag_25h9", 5, &[]),
        bordered!("apriltag_36h10", 6, &[]),
        bordered!("apriltag_36h11", 6, &[]),
    ]
});

/// AprilTag 3's families, which have code outside a white square, and take a search for light shapes.
pub static APRILTAG_3: LazyLock<Vec<Table>> = LazyLock::new(|| {
    let tables = [
        (small!("apriltag_standard41h12"), 2115, "ddddddddd dbbbbbbbd dbwwwwwbd dbwdddwbd dbwdddwbd"),
        (large!("apriltag_standard52h13"), 48714, "dddddddddd dbbbbbbbbd dbwwwwwwbd dbwddddwbd dbwddddwbd"),
        (small!("apriltag_circle21h7"), 38, "xxxdddxxx xbbbbbbbx xbwwwwwbx dbwdddwbd dbwdddwbd"),
        (
            large!("apriltag_circle49h12"),
            65535,
            "xxxxdddxxxx xxdddddddxx xdbbbbbbbdx xdbwwwwwbdx ddbwdddwbdd ddbwdddwbdd",
        ),
        (large!("apriltag_custom48h12"), 42211, "dddddddddd dbbbbbbbbd dbwwwwwwbd dbwddddwbd dbwdxxdwbd"),
    ];
    let table = |((name, source), id_count, upper_half): ((&str, Source), u32, &str)| {
        let rows: Vec<_> = upper_half.split(' ').collect();
        let letters: String = rows.iter().chain(rows[..rows[0].len() / 2].iter().rev()).copied().collect();
        Some(Table::new(name, Layout::parse(&letters).ok()?, id_count, source))
    };
    tables.into_iter().filter_map(table).collect()
});

/// What ARToolKit's pictures are reported as.
pub static PATTERNS: LazyLock<Table> =
    LazyLock::new(|| Table::new("artoolkit", Layout::framed_picture(10, 1), 0, Source::Bits(&[])));

impl Table {
    fn new(name: &str, layout: Layout, id_count: u32, source: Source) -> Self {
        Self { name: name.into(), layout, id_count, prefixes: &[], source, codes: OnceLock::new() }
    }

    /// The bits of every marker, by id. `None` until a download has been given to [`load_codes`].
    pub fn codes(&self) -> Option<&[u64]> {
        let length = self.layout.bits().len();
        let codes = match self.source {
            Source::Bits(packed) => {
                self.codes.get_or_init(|| unpack_bits(packed, length, self.id_count as usize))
            }
            Source::Steps(packed) => self.codes.get_or_init(|| unpack_steps(packed, length)),
            Source::Given => self.codes.get()?,
        };
        Some(codes)
    }
}

/// Takes the file of one of the large families.
#[cfg(target_family = "wasm")]
pub(crate) fn load_codes(family: &str, file: &[u8]) -> Result<(), Error> {
    let table = APRILTAG_3.iter().find(|table| table.name == family);
    let codes = table.map(|table| (table, unpack_steps(file, table.layout.bits().len())));
    let (table, codes) = codes
        .filter(|(table, codes)| codes.len() == table.id_count as usize)
        .ok_or_else(|| Error::CodesNotLoaded(family.into()))?;
    table.codes.get_or_init(|| codes);
    Ok(())
}

fn unpack_bits(packed: &[u8], length: usize, count: usize) -> Vec<u64> {
    let unpack = |id: usize| {
        let (start, end) = (id * length, (id + 1) * length);
        let bytes =
            packed[start / 8..end.div_ceil(8)].iter().fold(0, |all, &byte| all << 8 | u64::from(byte));
        bytes >> (end.next_multiple_of(8) - end) & ((1 << length) - 1)
    };
    (0..count).map(unpack).collect()
}

fn unpack_steps(packed: &[u8], length: usize) -> Vec<u64> {
    let (shifts, steps) = packed.split_at(length.min(packed.len()));
    let mut spiral = 0_u64;
    let unpack = |number: &[u8]| {
        let steps = number.iter().fold(0, |all, &byte| all << 7 | u64::from(byte & 0x7f));
        spiral = spiral.wrapping_add(steps.wrapping_mul(APRILTAG_STEP));
        shifts
            .iter()
            .enumerate()
            .fold(0, |code, (bit, &shift)| code | (spiral >> bit & 1).wrapping_shl(shift.into()))
    };
    steps.split_inclusive(|&byte| byte < 0x80).map(unpack).collect()
}

/// A family of your own.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(rename = "MarkerDictionary"))]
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
    pub(super) fn table(&self) -> Result<&'static Table, Error> {
        static KEPT: Mutex<Vec<&Table>> = Mutex::new(Vec::new());
        let refuse = |reason| Err(Error::Dictionary(reason));
        let digits =
            |code: &String| code.bytes().filter(|digit| !digit.is_ascii_whitespace()).collect::<Vec<_>>();
        if !(1..=MAX_USER_CODES).contains(&self.codes.len()) {
            return refuse("it must have from 1 to 65536 codes");
        }
        if self.name.is_empty()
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
        let least_turn = |&bits: &u64| {
            layout.rotations(super::layout::Code(bits)).iter().fold(bits, |least, turned| least.min(turned.0))
        };
        let mut distinct: Vec<_> = codes.iter().map(least_turn).collect();
        distinct.sort_unstable();
        if distinct.windows(2).any(|pair| pair[0] == pair[1]) {
            return refuse("two of its codes are the same, or the same when turned");
        }

        let mut kept = lock(&KEPT);
        let is_same = |table: &&&Table| {
            table.name == self.name && table.layout == layout && table.codes() == Some(&codes)
        };
        if let Some(&table) = kept.iter().find(is_same) {
            return Ok(table);
        }
        let table = Table::new(&self.name, layout, codes.len() as u32, Source::Given);
        let table = &*Box::leak(Box::new(Table { codes: codes.into(), ..table }));
        kept.push(table);
        Ok(table)
    }
}
