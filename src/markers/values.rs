//! The values that options take, each checked as it is made.

use std::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer};

use super::Error;

/// Whether markers of an unusual kind are wanted. In JSON: `false`, `true` or `"only"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(all(feature = "cli", not(target_family = "wasm")), derive(clap::ValueEnum))]
pub enum Wanted {
    /// Only the usual ones.
    #[default]
    No,
    /// Both kinds.
    Also,
    /// Only the unusual ones.
    Only,
}

impl Wanted {
    pub(super) fn admits(self, is_unusual: bool) -> bool {
        self != if is_unusual { Self::No } else { Self::Only }
    }
}

impl<'de> Deserialize<'de> for Wanted {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(BooleanOrOnly)
    }
}

struct BooleanOrOnly;

impl Visitor<'_> for BooleanOrOnly {
    type Value = Wanted;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("true, false or \"only\"")
    }

    fn visit_bool<E>(self, is_wanted: bool) -> Result<Wanted, E> {
        Ok(if is_wanted { Wanted::Also } else { Wanted::No })
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Wanted, E> {
        if word == "only" {
            Ok(Wanted::Only)
        } else {
            Err(E::invalid_value(de::Unexpected::Str(word), &self))
        }
    }
}

/// A whole number of quarter turns clockwise, made from degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "i32")]
pub struct Rotation(u8);

impl Rotation {
    pub(super) fn quarter_turns(self) -> u8 {
        self.0
    }
}

impl TryFrom<i32> for Rotation {
    type Error = Error;

    fn try_from(degrees: i32) -> Result<Self, Error> {
        if degrees % 90 == 0 {
            Ok(Self((degrees / 90).rem_euclid(4) as u8))
        } else {
            Err(Error::Rotation(degrees))
        }
    }
}

/// A positive, finite number.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Positive(f64);

impl Positive {
    /// The number.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Positive {
    type Error = Error;

    fn try_from(number: f64) -> Result<Self, Error> {
        if number > 0.0 && number.is_finite() { Ok(Self(number)) } else { Err(Error::NotPositive(number)) }
    }
}

/// A positive, finite length. The default is a marker's default size, 5 cm.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Metres(f64);

impl Metres {
    /// The number of metres.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl Default for Metres {
    fn default() -> Self {
        Self(0.05)
    }
}

impl TryFrom<f64> for Metres {
    type Error = Error;

    fn try_from(metres: f64) -> Result<Self, Error> {
        Positive::try_from(metres).map(|_| Self(metres)).map_err(|_| Error::Length(metres))
    }
}
