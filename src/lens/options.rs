//! The choice of jobs.

use serde::Deserialize;

/// Which jobs a [`Lens`](super::Lens) runs, and how. The default runs none.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
#[serde(default, rename = "Jobs")]
pub struct Options {
    /// Reads barcodes.
    #[cfg(feature = "barcodes")]
    pub barcodes: Option<crate::barcodes::Options>,
    /// Finds markers.
    #[cfg(feature = "markers")]
    pub markers: Option<crate::markers::Options>,
    /// Finds lines.
    #[cfg(feature = "lines")]
    pub lines: Option<crate::lines::Options>,
    /// Keeps each stage's time and image. An image costs nothing unless it is read or previewed.
    pub inspect: bool,
}
