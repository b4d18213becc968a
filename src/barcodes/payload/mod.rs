//! What a symbol says: exact bytes, text and GS1 fields, worked out in one place for all formats.
//!
//! A 2D symbol's corrected codewords are parsed here and not by rxing, whose parsers give text from which
//! the bytes cannot be had back, and would bring 150 KB of character tables into the download.

mod aztec;
mod bits;
mod charset;
mod compaction;
mod composite;
mod content;
mod data_matrix;
mod databar;
#[cfg(feature = "fuzzing")]
pub mod fuzz;
mod join;
mod maxicode;
mod message;
mod pdf417;
mod qr;

pub(crate) use self::content::Payload;
pub(crate) use self::join::join_composites;
pub use self::join::join_sets;
pub(crate) use self::qr::QrVersion;
