//! What tells one search from another: a still, a frame of video, or a run that is logged for fitting.

use super::ranking::Features;
use crate::barcodes::attempt::Method;
use crate::barcodes::results::Region;

/// How much a search may try. The unit of cost is that of [`Features::cost`].
pub trait Policy: Send {
    /// What a read at `region` is worth, as a cost. An attempt is made if its chance times this exceeds its cost.
    fn worth(&self, region: &Region, method: Method) -> f32;

    /// Whether there is budget left for an attempt of this `chance`. It is asked just before the attempt, so a policy
    /// that counts time starts its clock here.
    fn affords(&mut self, chance: f32) -> bool;

    /// Takes note of an attempt that was made.
    fn record(&mut self, record: &Record);
}

/// An attempt that was made.
pub struct Record<'a> {
    pub region: &'a Region,
    pub method: Method,
    pub features: &'a Features,
    /// The number of the attempt that led to it, if any. Attempts are numbered from 0.
    #[cfg_attr(target_family = "wasm", allow(dead_code, reason = "only the log for fitting reads it"))]
    pub led_by: Option<usize>,
    /// The codes that it was the first to read.
    pub reads: usize,
}
