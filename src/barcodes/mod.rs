//! Finds and reads barcodes. A localizer marks where they may be, and one queue of attempts hands those
//! places to the 1D and 2D readers.

mod attempt;
mod evidence;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod fitting;
mod format;
mod linear;
mod localizer;
mod matrix;
mod merge;
mod options;
mod payload;
mod results;
mod search;
mod still;
mod stream;

pub use self::format::{Format, UnknownFormat};
pub use self::options::{Lengths, Options};
use self::payload::Payload;
#[cfg(feature = "fuzzing")]
pub use self::payload::fuzz::parse_anything;
pub use self::payload::join_sets;
pub use self::results::{Barcode, Region, RegionKind, Scan, Sequence};
pub use self::search::Outlook;
pub use self::still::scan;
pub use self::stream::{Allowance, Stream};
pub use crate::gs1::Gs1Field;
