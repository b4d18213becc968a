//! What to look for, and what is known about the camera.

use glam::UVec2;
use serde::{Deserialize, Deserializer, de};

use super::{Board, Error, Family, Intrinsics, Metres, Pattern, PatternRatio, Positive, Rotation, Wanted};

/// What to find, and how to turn corners into poses.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(
    target_family = "wasm",
    derive(tsify::Tsify),
    serde(rename_all = "camelCase"),
    tsify(rename = "MarkerOptions")
)]
#[serde(default, deny_unknown_fields, remote = "Self")]
pub struct Options {
    /// The families to look for: ten by default. Naming the ones in use is faster, and reads smaller markers.
    #[cfg_attr(target_family = "wasm", tsify(type = "(string | MarkerDictionary)[]"))]
    pub families: Vec<Family>,
    /// The texts of ARToolKit's `.patt` files. Their markers are of the family `artoolkit`, with ids from 0.
    #[cfg_attr(target_family = "wasm", tsify(type = "string[]"))]
    pub patterns: Vec<Pattern>,
    /// The side of their pictures over that of the black square: 0.5 by default.
    #[cfg_attr(target_family = "wasm", tsify(type = "number"))]
    pub pattern_ratio: PatternRatio,
    /// Whether to report markers that are seen in a mirror or from behind: not by default.
    #[cfg_attr(target_family = "wasm", tsify(type = "boolean | \"only\""))]
    pub mirrored: Wanted,
    /// Whether to read markers with black and white swapped: not by default.
    #[cfg_attr(target_family = "wasm", tsify(type = "boolean | \"only\""))]
    pub inverted: Wanted,
    /// The side of a marker's square, in metres: 0.05 by default. It scales the translations.
    #[cfg_attr(target_family = "wasm", tsify(type = "number"))]
    pub size: Metres,
    /// The camera's calibration. Without it, the focal length is estimated from the markers.
    pub intrinsics: Option<Intrinsics>,
    /// Where that estimate starts: the focal length on 35 mm film, in millimetres, as a photo's EXIF has it.
    #[cfg_attr(target_family = "wasm", tsify(type = "number"))]
    pub focal_length_35mm: Option<Positive>,
    /// The camera's zoom factor now.
    #[cfg_attr(target_family = "wasm", tsify(type = "number"))]
    pub zoom: Option<Positive>,
    /// How far the picture is turned clockwise from the one that `intrinsics` were measured on, in degrees.
    #[cfg_attr(target_family = "wasm", tsify(type = "0 | 90 | 180 | 270"))]
    pub rotation: Option<Rotation>,
    /// Markers in a known layout, which get one pose between them. Their family is looked for too.
    pub board: Option<Board>,
}

impl<'de> Deserialize<'de> for Options {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // `remote = "Self"` has made the derived code an inherent function, which is what this calls.
        let options = Self::deserialize(deserializer)?;
        options.check().map_err(de::Error::custom)?;
        Ok(options)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            families: Family::all().collect(),
            patterns: Vec::new(),
            pattern_ratio: PatternRatio::default(),
            mirrored: Wanted::No,
            inverted: Wanted::No,
            size: Metres::default(),
            intrinsics: None,
            focal_length_35mm: None,
            zoom: None,
            rotation: None,
            board: None,
        }
    }
}

impl Options {
    /// Refuses options that contradict each other. Deserializing does so too.
    pub fn check(&self) -> Result<(), Error> {
        let families: Vec<_> =
            self.families.iter().chain(self.board.as_ref().map(|board| &board.family)).collect();
        for (index, one) in families.iter().enumerate() {
            if families[..index].iter().any(|other| other != one && other.to_string() == one.to_string()) {
                return Err(Error::Dictionary("another one in the options has the same name"));
            }
        }
        self.board.as_ref().map_or(Ok(()), |board| board.check(self.size))
    }

    /// The families named, and the board's if they lack its codes.
    pub(super) fn searched_families(&self) -> impl Iterator<Item = Family> {
        let is_missing =
            |wanted: &Family| !self.families.iter().any(|named| named.shares_codes_with(*wanted));
        self.families.iter().copied().chain(self.board.as_ref().map(|board| board.family).filter(is_missing))
    }

    /// The intrinsics given, adapted to a picture of `size`, or those that an estimate starts from.
    pub fn intrinsics_for(&self, size: UVec2) -> Intrinsics {
        let zoom = self.zoom.map(Positive::get);
        match &self.intrinsics {
            Some(given) => given.adapted(size, zoom, self.rotation),
            None => Intrinsics::typical(size).adapted(size, zoom, None),
        }
    }
}
