//! The bars and spaces of PDF417's codewords, and of MicroPDF417's row address patterns.
//!
//! A pattern is a number with one bit for each module, the first highest, set for ink.

use std::sync::LazyLock;

use rxing::pdf417::pdf_417_common::{CODEWORD_TABLE, SYMBOL_TABLE};

pub const CODEWORD_MODULES: usize = 17;
pub const ADDRESS_MODULES: usize = 10;
/// The codewords of one cluster.
pub const VALUES: usize = 929;
pub const ADDRESSES: usize = 52;
pub const START: u32 = 0b1_1111_1110_1010_1000;
/// Without the bar that closes every row.
pub const STOP: u32 = 0b1_1111_1101_0001_0100;

/// The row address patterns at the sides and in the centre (ISO/IEC 24728, table 2), from the widths of
/// their three bars and spaces.
#[rustfmt::skip]
const SIDE_ADDRESSES: [u16; ADDRESSES] = from_widths([
    221311, 311311, 312211, 222211, 213211, 214111, 223111, 313111, 322111, 412111, 421111, 331111, 241111,
    232111, 231211, 321211, 411211, 411121, 411112, 321112, 312112, 311212, 311221, 311131, 311122, 311113,
    221113, 221122, 221131, 221221, 222121, 312121, 321121, 231121, 231112, 222112, 213112, 212212, 212221,
    212131, 212122, 212113, 211213, 211123, 211132, 211141, 211231, 211222, 211312, 211321, 211411, 212311,
]);
#[rustfmt::skip]
const CENTRE_ADDRESSES: [u16; ADDRESSES] = from_widths([
    112231, 121231, 122131, 131131, 131221, 132121, 141121, 141211, 142111, 133111, 132211, 131311, 122311,
    123211, 124111, 115111, 114211, 114121, 123121, 123112, 122212, 122221, 121321, 121411, 112411, 113311,
    113221, 113212, 113122, 122122, 131122, 131113, 122113, 113113, 112213, 112222, 112312, 112321, 111421,
    111331, 111322, 111232, 111223, 111133, 111124, 111214, 112114, 121114, 121123, 121132, 112132, 112141,
]);

const fn from_widths(widths: [u32; ADDRESSES]) -> [u16; ADDRESSES] {
    let (mut patterns, mut place) = ([0; ADDRESSES], 0);
    while place < 6 * ADDRESSES {
        let (index, run) = (place / 6, place as u32 % 6);
        let width = widths[index] / 10_u32.pow(5 - run) % 10;
        patterns[index] = patterns[index] << width | if run % 2 == 0 { (1 << width) - 1 } else { 0 };
        place += 1;
    }
    patterns
}

/// The inner modules of each codeword, by cluster and value. Packing rxing's tables while compiling leaves a
/// quarter of their size.
const PACKED: [u16; 3 * VALUES] = {
    let (mut packed, mut i, patterns, places) = ([0; 3 * VALUES], 0, &SYMBOL_TABLE, &CODEWORD_TABLE);
    while i < packed.len() {
        packed[places[i] as usize - 1] = inner_modules(patterns[i]);
        i += 1;
    }
    packed
};

/// A codeword's pattern without its first module, which is always ink, and its last, which never is.
const fn inner_modules(pattern: u32) -> u16 {
    (pattern >> 1) as u16 & 0x7fff
}

struct Codewords {
    /// By cluster and value.
    patterns: Vec<u32>,
    /// The place in `patterns`, by inner modules.
    indices: Vec<u16>,
}

static CODEWORDS: LazyLock<Codewords> = LazyLock::new(|| {
    let mut indices = vec![0; 1 << (CODEWORD_MODULES - 2)];
    (0..).zip(&PACKED).for_each(|(index, &inner)| indices[usize::from(inner)] = index);
    let patterns = PACKED.iter().map(|&inner| 1 << (CODEWORD_MODULES - 1) | u32::from(inner) << 1).collect();
    Codewords { patterns, indices }
});

/// What a row is made of.
#[derive(Clone, Copy, PartialEq)]
pub enum Element {
    Codeword,
    SideAddress,
    CentreAddress,
}

impl Element {
    pub fn modules(self) -> usize {
        if self == Self::Codeword { CODEWORD_MODULES } else { ADDRESS_MODULES }
    }

    /// Its bars and spaces together.
    pub fn runs(self) -> usize {
        if self == Self::Codeword { 8 } else { 6 }
    }

    /// The pattern with an `index`: for a codeword, its value plus [`VALUES`] times its cluster.
    pub fn pattern(self, index: usize) -> u32 {
        match self {
            Self::Codeword => cluster(index / VALUES)[index % VALUES],
            Self::SideAddress => SIDE_ADDRESSES[index].into(),
            Self::CentreAddress => CENTRE_ADDRESSES[index].into(),
        }
    }

    /// The inverse of [`Self::pattern`].
    pub fn index(self, pattern: u32) -> Option<usize> {
        let addresses = match self {
            Self::Codeword => {
                let index = usize::from(CODEWORDS.indices[usize::from(inner_modules(pattern))]);
                return (CODEWORDS.patterns[index] == pattern).then_some(index);
            }
            Self::SideAddress => &SIDE_ADDRESSES,
            Self::CentreAddress => &CENTRE_ADDRESSES,
        };
        addresses.iter().position(|&address| u32::from(address) == pattern)
    }
}

/// The patterns of the codewords in a row, by value. Rows take turns at three sets, the clusters.
pub fn cluster(row: usize) -> &'static [u32] {
    &CODEWORDS.patterns[row % 3 * VALUES..][..VALUES]
}

/// Sets `modules` to 1 for the ink of `pattern` and to -1 for its paper.
pub fn draw(pattern: u32, modules: &mut [f32]) {
    for (bit, module) in modules.iter_mut().rev().enumerate() {
        *module = if pattern >> bit & 1 == 1 { 1.0 } else { -1.0 };
    }
}
