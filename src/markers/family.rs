//! The marker families and their codes.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::Error;
use super::code::Code;

/// A set of markers: one of the ten dictionaries, or the first ids of one.
///
/// ```
/// use shaderlens::markers::Family;
///
/// let family: Family = "aruco_4x4_50".parse()?;
/// assert_eq!((family.id_count(), family.cells_across()), (50, 6));
/// # Ok::<(), shaderlens::markers::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Family {
    dictionary: usize,
    id_count: u32,
}

struct Dictionary {
    name: &'static str,
    /// Cells across the code, without the black border.
    side: usize,
    /// Written by `scripts/marker_codes.py`, which describes the layout.
    packed: &'static [u8],
    /// The lengths of the prefixes that OpenCV offers as dictionaries of their own.
    prefixes: &'static [u32],
}

macro_rules! dictionary {
    ($name:literal, $side:literal, $prefixes:expr) => {
        Dictionary {
            name: $name,
            side: $side,
            packed: include_bytes!(concat!("codes/", $name, ".bin")),
            prefixes: $prefixes,
        }
    };
}

const OPENCV_PREFIXES: &[u32] = &[50, 100, 250, 1000];

static DICTIONARIES: [Dictionary; 10] = [
    dictionary!("aruco_original", 5, &[]),
    dictionary!("aruco_4x4", 4, OPENCV_PREFIXES),
    dictionary!("aruco_5x5", 5, OPENCV_PREFIXES),
    dictionary!("aruco_6x6", 6, OPENCV_PREFIXES),
    dictionary!("aruco_7x7", 7, OPENCV_PREFIXES),
    dictionary!("aruco_mip_36h12", 6, &[]),
    dictionary!("apriltag_16h5", 4, &[]),
    dictionary!("apriltag_25h9", 5, &[]),
    dictionary!("apriltag_36h10", 6, &[]),
    dictionary!("apriltag_36h11", 6, &[]),
];

impl Family {
    /// The ten families, each with all of its ids.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..DICTIONARIES.len()).map(Self::whole)
    }

    /// Ids run from 0 to one less than this.
    pub fn id_count(self) -> u32 {
        self.id_count
    }

    /// Cells across the black square, its border included.
    pub fn cells_across(self) -> usize {
        self.dictionary().side + 2
    }

    /// Whether an id means the same marker in both, as in `aruco_4x4` and `aruco_4x4_50`.
    pub(super) fn shares_codes_with(self, other: Self) -> bool {
        self.dictionary == other.dictionary
    }

    /// The inner cells of marker `id`, upright.
    pub(super) fn code(self, id: u32) -> Result<Code, Error> {
        let &bits = self.codes().get(id as usize).ok_or(Error::NoSuchId { family: self, id })?;
        Ok(Code::new(self.dictionary().side, bits))
    }

    /// The bits of every marker, by id.
    pub(super) fn codes(self) -> &'static [u64] {
        static UNPACKED: [OnceLock<Vec<u64>>; DICTIONARIES.len()] = [const { OnceLock::new() }; _];
        let Dictionary { side, packed, .. } = *self.dictionary();
        let unpack = |id: usize| {
            let (start, end) = (id * side * side, (id + 1) * side * side);
            let bytes =
                packed[start / 8..end.div_ceil(8)].iter().fold(0, |all, &byte| all << 8 | u64::from(byte));
            Code::new(side, bytes >> (end.next_multiple_of(8) - end)).bits()
        };
        let all = || (0..Self::whole(self.dictionary).id_count as usize).map(unpack).collect();
        &UNPACKED[self.dictionary].get_or_init(all)[..self.id_count as usize]
    }

    fn whole(dictionary: usize) -> Self {
        let Dictionary { side, packed, .. } = DICTIONARIES[dictionary];
        Self { dictionary, id_count: (packed.len() * 8 / (side * side)) as u32 }
    }

    fn dictionary(self) -> &'static Dictionary {
        &DICTIONARIES[self.dictionary]
    }
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let named = |whole: Self| {
            let dictionary = whole.dictionary();
            match name.strip_prefix(dictionary.name)? {
                "" => Some(whole),
                suffix => {
                    let &id_count = dictionary.prefixes.iter().find(|count| suffix == format!("_{count}"))?;
                    Some(Self { id_count, ..whole })
                }
            }
        };
        Self::all().find_map(named).ok_or_else(|| Error::UnknownFamily(name.to_owned()))
    }
}

impl fmt::Display for Family {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.dictionary().name)?;
        if *self == Self::whole(self.dictionary) { Ok(()) } else { write!(out, "_{}", self.id_count) }
    }
}

impl fmt::Debug for Family {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl From<Family> for String {
    fn from(family: Family) -> Self {
        family.to_string()
    }
}

impl TryFrom<String> for Family {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}
