//! What a scan returns.

use std::ops::Not;

use rxing::common::Eci;
use serde::Serialize;

use super::format::Format;
use crate::geometry::Quad;
use crate::gs1::Gs1Field;

/// A code that was read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Barcode {
    /// The symbology.
    pub format: Format,
    /// What is printed, in the character set that the symbol declares. GS1 separators are U+001D.
    pub text: String,
    /// Clockwise from the symbol's own top-left.
    pub corners: Quad,
    /// The data exactly as encoded, before any character set is applied.
    pub bytes: Vec<u8>,
    /// The ISO/IEC 15424 identifier, such as `]C1` for GS1-128.
    pub symbology_id: String,
    /// The trade item number as 14 digits, if the symbol carries one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gtin: Option<String>,
    /// The two or five digits beside an EAN or UPC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub add_on: Option<String>,
    /// The fields of a well-formed GS1 message, in order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gs1: Option<Vec<Gs1Field>>,
    /// The element strings in the 2D component of a GS1 Composite. They are in `gs1` too, and after a DataBar
    /// or GS1-128 also at the end of `text` and `bytes`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub composite: Option<String>,
    /// Whether the symbol says that it has a 2D component, which was not read: fields are missing.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub lacks_composite: bool,
    /// Where the symbol belongs in a set that holds one message, of which `text` is only a part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sequence: Option<Sequence>,
    /// The symbols of a set, in order, if this is their joined message. `corners` enclose them all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Barcode>,
    /// Whether the symbol holds settings for a scanner, and no data.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub reader_init: bool,
    /// The tracker's identity, in video.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub track_id: Option<u32>,
    #[serde(skip)]
    pub(crate) linkage: Linkage,
    /// The base-2 logarithm of the odds that the read is right. Error correction makes it infinite for 2D codes.
    #[serde(skip)]
    pub(crate) evidence_bits: f32,
}

impl Barcode {
    /// Whether this is the 2D component of a GS1 Composite, which is no result until it is joined to its bars.
    pub(crate) fn is_component(&self) -> bool {
        self.linkage == Linkage::Component
    }

    /// Whether a 2D component may stand above these bars, and has yet to be read. EAN and UPC have no flag for it.
    pub(crate) fn may_have_component(&self) -> bool {
        let is_retail = matches!(self.format, Format::Ean13 | Format::Ean8 | Format::UpcA | Format::UpcE);
        self.lacks_composite || (is_retail && self.composite.is_none())
    }

    /// Whether both may be reads of one symbol. An add-on or a 2D component is small and is read in only some
    /// frames, so its absence is no difference.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let agree = |a: &Option<String>, b: &Option<String>| a.is_none() || b.is_none() || a == b;
        let leads_to =
            |a: &Self, b: &Self| a.lacks_composite && b.composite.is_some() && b.bytes.starts_with(&a.bytes);
        self.format == other.format
            && (self.bytes == other.bytes || leads_to(self, other) || leads_to(other, self))
            && self.sequence == other.sequence
            && agree(&self.add_on, &other.add_on)
            && agree(&self.composite, &other.composite)
    }

    /// How many of a symbol's optional neighbours were read with it: its add-on and its 2D component.
    pub(crate) fn extras(&self) -> usize {
        usize::from(self.add_on.is_some()) + usize::from(self.composite.is_some())
    }
}

/// A symbol's place in a structured-append or Macro PDF417 set.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Sequence {
    /// From 0.
    pub index: u32,
    /// How many symbols the set has. Of a Macro PDF417 set, only the last need say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    /// What the symbols of one set share: a QR code's parity, the three-digit groups of a Data Matrix's or
    /// PDF417's file id, or an Aztec Code's message id. It is empty where there is none.
    pub id: String,
    #[serde(skip)]
    pub(super) encoding: Encoding,
}

/// What a symbol declares about its bytes. A part of a set keeps this, for when the set is joined.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Encoding {
    /// Where among the bytes each character set starts. `None`, as before the first, is not declared.
    pub charsets: Vec<(usize, Option<Eci>)>,
    pub usage: Usage,
}

/// The convention that a symbol says its data follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Usage {
    #[default]
    Plain,
    Gs1,
    /// An industry's own, which the first letter or two digits name; in a MaxiCode, a carrier's.
    Industry,
}

/// A symbol's part in a GS1 Composite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Linkage {
    None,
    /// Bars whose flag announces a 2D component.
    Linked,
    Component,
}

/// What a region looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub enum RegionKind {
    /// Parallel bars.
    #[serde(rename = "1d")]
    Linear,
    /// A grid of modules.
    #[serde(rename = "2d")]
    Matrix,
}

/// Something that looks like a code.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Region {
    /// Bars or a grid.
    pub kind: RegionKind,
    /// A rough outline, clockwise. For bars the first side runs across them, and the second along them.
    pub corners: Quad,
    /// How like a code it is, from 0 to 1. Most codes score over 0.5 and most print under 0.4.
    pub score: f32,
    /// The width of a module, good to about a factor of two.
    #[serde(skip)]
    pub(crate) module_px: f32,
}

/// What a scan found.
#[derive(Clone, Debug, Default)]
pub struct Scan {
    /// Codes that were read.
    pub barcodes: Vec<Barcode>,
    /// Regions that were not, best first.
    pub regions: Vec<Region>,
}
