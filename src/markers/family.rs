//! The marker families.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::layout::{Code, Layout};
use super::tables::{APRILTAG_3, CodeTable, DEFAULT, PATTERNS};
use super::{Dictionary, Error};

/// A set of markers: a built-in dictionary, the first ids of one, or a [`Dictionary`] of your own.
///
/// ```
/// use shaderlens::markers::Family;
///
/// let family: Family = "aruco_4x4_50".parse()?;
/// assert_eq!((family.id_count(), family.cells_across()), (50, 6));
/// # Ok::<(), shaderlens::markers::Error>(())
/// ```
#[derive(Clone, Copy, Serialize)]
#[serde(into = "String")]
pub struct Family {
    table: &'static CodeTable,
    id_count: u32,
}

impl Family {
    /// The ten families that are looked for by default, each with all of its ids.
    pub fn all() -> impl Iterator<Item = Self> {
        DEFAULT.iter().map(Self::whole)
    }

    /// Those, and the ones that must be asked for.
    pub fn built_in() -> impl Iterator<Item = Self> {
        Self::all().chain(APRILTAG_3.iter().map(Self::whole))
    }

    /// Ids run from 0 to one less than this.
    pub fn id_count(self) -> u32 {
        self.id_count
    }

    /// Cells across the square whose corners are reported, its border included.
    pub fn cells_across(self) -> usize {
        self.layout().across()
    }

    /// ARToolKit's pictures, which have no codes.
    pub(super) fn of_patterns() -> Self {
        Self::whole(&PATTERNS)
    }

    pub(super) fn layout(self) -> &'static Layout {
        &self.table.layout
    }

    /// Whether it is one of the built-in AprilTag families. A user's dictionary is none, whatever its name.
    pub(super) fn is_apriltag(self) -> bool {
        self.table.name.starts_with("apriltag_") && Self::named(&self.table.name).is_some()
    }

    /// Whether Kalibr prints its boards with these codes.
    pub(super) fn has_april_grid_layout(self) -> bool {
        self.table.name == "apriltag_36h11"
    }

    /// Whether an id means the same marker in both, as in `aruco_4x4` and `aruco_4x4_50`.
    pub(super) fn shares_codes_with(self, other: Self) -> bool {
        std::ptr::eq(self.table, other.table)
    }

    /// The code of marker `id`, upright.
    pub(super) fn code(self, id: u32) -> Result<Code, Error> {
        self.codes().get(id as usize).map(|&bits| Code(bits)).ok_or(Error::NoSuchId { family: self, id })
    }

    /// The bits of every marker, by id.
    pub(super) fn codes(self) -> &'static [u64] {
        self.table.codes().map_or(&[], |codes| &codes[..self.id_count as usize])
    }

    /// The built-in family with this `name`, whether or not its codes have been loaded.
    fn named(name: &str) -> Option<Self> {
        let named = |whole: Self| match name.strip_prefix(&whole.table.name)? {
            "" => Some(whole),
            suffix => {
                let &id_count = whole.table.prefixes.iter().find(|count| suffix == format!("_{count}"))?;
                Some(Self { id_count, ..whole })
            }
        };
        Self::built_in().find_map(named)
    }

    fn whole(table: &'static CodeTable) -> Self {
        Self { table, id_count: table.id_count }
    }
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let family = Self::named(name).ok_or_else(|| Error::UnknownFamily(name.to_owned()))?;
        family.table.codes().map(|_| family).ok_or_else(|| Error::CodesNotLoaded(name.to_owned()))
    }
}

impl TryFrom<String> for Family {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}

impl TryFrom<&Dictionary> for Family {
    type Error = Error;

    fn try_from(dictionary: &Dictionary) -> Result<Self, Error> {
        if Self::named(&dictionary.name).is_some() || dictionary.name == PATTERNS.name {
            return Err(Error::Dictionary("its name is that of a built-in family"));
        }
        dictionary.table().map(Self::whole)
    }
}

impl<'de> Deserialize<'de> for Family {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NameOrDictionary)
    }
}

struct NameOrDictionary;

impl<'de> Visitor<'de> for NameOrDictionary {
    type Value = Family;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a family's name, or a dictionary")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Family, E> {
        name.parse().map_err(E::custom)
    }

    fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Family, M::Error> {
        Family::try_from(&Dictionary::deserialize(MapAccessDeserializer::new(map))?)
            .map_err(de::Error::custom)
    }
}

impl PartialEq for Family {
    fn eq(&self, other: &Self) -> bool {
        self.shares_codes_with(*other) && self.id_count == other.id_count
    }
}

impl Eq for Family {}

impl Hash for Family {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.table.name, self.id_count).hash(hasher);
    }
}

impl fmt::Display for Family {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.table.name)?;
        if self.id_count == self.table.id_count { Ok(()) } else { write!(out, "_{}", self.id_count) }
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
