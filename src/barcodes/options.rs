//! Which symbols a scan returns, and how their optional features are taken.

use serde::Deserialize;

use super::{Barcode, Format, RegionKind};

/// What to read.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(
    target_family = "wasm",
    derive(tsify::Tsify),
    tsify(rename = "BarcodeOptions"),
    serde(rename_all = "camelCase")
)]
#[serde(default)]
pub struct Options {
    /// The formats to read; none means all that are read by default. Asking for `ean_13` without `upc_a`
    /// gives a UPC-A as the EAN-13 that it also is.
    pub formats: Vec<Format>,
    /// The lengths of text that are allowed. A format may have several entries; one with none keeps its
    /// usual limits.
    pub lengths: Vec<Lengths>,
    /// The formats whose optional check character must be there and be right. It stays in the text.
    pub check_characters: Vec<Format>,
    /// Whether a Code 39 is Full ASCII, in which `+A` is `a`.
    pub full_ascii: bool,
    /// Whether to return only symbols that carry a GTIN or GS1 fields.
    pub gs1_only: bool,
}

/// The lengths of text, in characters, that are allowed in one format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Lengths {
    /// The format that they apply to.
    pub format: Format,
    /// The shortest.
    pub min: usize,
    /// The longest.
    pub max: usize,
}

impl Options {
    /// Whether a symbol of `format` is worth reading.
    pub(super) fn wants(&self, format: Format) -> bool {
        self.lists(format) || (format == Format::UpcA && self.lists(Format::Ean13))
    }

    pub(super) fn wants_any(&self, kind: RegionKind) -> bool {
        Format::ALL
            .iter()
            .any(|&format| format.is_linear() == (kind == RegionKind::Linear) && self.wants(format))
    }

    /// Whether any wanted format takes a survey of its grid. Stacked codes are read along their rows, and a rune
    /// from its bullseye.
    pub(super) fn wants_grids(&self) -> bool {
        let is_exempt = |format| matches!(format, Format::Pdf417 | Format::MicroPdf417 | Format::AztecRune);
        Format::ALL.iter().any(|&format| !format.is_linear() && !is_exempt(format) && self.wants(format))
    }

    /// Whether results may have this format.
    pub(super) fn lists(&self, format: Format) -> bool {
        if self.formats.is_empty() { format.is_default() } else { self.formats.contains(&format) }
    }

    /// Whether `text` has an allowed length; `None` if no lengths are given for `format`.
    pub(super) fn allows_length(&self, format: Format, text: &str) -> Option<bool> {
        let entries = self.lengths.iter().filter(|lengths| lengths.format == format);
        entries
            .map(|lengths| (lengths.min..=lengths.max).contains(&text.chars().count()))
            .reduce(|a, b| a | b)
    }

    /// Whether a finished result passes the limits on length and on GS1 data.
    pub(super) fn admits(&self, barcode: &Barcode) -> bool {
        self.allows_length(barcode.format, &barcode.text) != Some(false)
            && (!self.gs1_only || barcode.gtin.is_some() || barcode.gs1.is_some())
    }
}
