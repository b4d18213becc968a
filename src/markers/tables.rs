//! Each family's layout and codes, and the built-in families.

use std::sync::{LazyLock, OnceLock};

use super::layout::Layout;

/// AprilTag 3 searched for its codes in steps of this prime, so a table need only say how many steps lie between them.
const APRILTAG_STEP: u64 = 982_451_653;
const OPENCV_PREFIXES: &[u32] = &[50, 100, 250, 1000];

/// A family's layout and codes.
pub struct CodeTable {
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
        CodeTable {
            prefixes: $prefixes,
            ..CodeTable::new($name, Layout::bordered($side), id_count, Source::Bits(packed))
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
pub static DEFAULT: LazyLock<[CodeTable; 10]> = LazyLock::new(|| {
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
pub static APRILTAG_3: LazyLock<Vec<CodeTable>> = LazyLock::new(|| {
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
        Some(CodeTable::new(name, Layout::parse(&letters).ok()?, id_count, source))
    };
    tables.into_iter().filter_map(table).collect()
});

/// What ARToolKit's pictures are reported as.
pub static PATTERNS: LazyLock<CodeTable> =
    LazyLock::new(|| CodeTable::new("artoolkit", Layout::framed_picture(10, 1), 0, Source::Bits(&[])));

impl CodeTable {
    fn new(name: &str, layout: Layout, id_count: u32, source: Source) -> Self {
        Self { name: name.into(), layout, id_count, prefixes: &[], source, codes: OnceLock::new() }
    }

    /// The table of a user's dictionary.
    pub fn with_codes(name: &str, layout: Layout, codes: Vec<u64>) -> Self {
        let table = Self::new(name, layout, codes.len() as u32, Source::Given);
        Self { codes: codes.into(), ..table }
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
pub(crate) fn load_codes(family: &str, file: &[u8]) -> Result<(), super::Error> {
    let table = APRILTAG_3.iter().find(|table| table.name == family);
    let codes = table.map(|table| (table, unpack_steps(file, table.layout.bits().len())));
    let (table, codes) = codes
        .filter(|(table, codes)| codes.len() == table.id_count as usize)
        .ok_or_else(|| super::Error::CodesNotLoaded(family.into()))?;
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
