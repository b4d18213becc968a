//! The matrix readers.

use super::{Effort, Options, Reading, Region};
use crate::filters::Frame;
use crate::gpu::Result;

pub(super) async fn read(_: &Frame, _: &[Region], _: &Options, _: Effort) -> Result<Reading> {
    Ok(Reading::default())
}
