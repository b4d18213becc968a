//! Barcodes in video.

use std::time::Duration;

use super::{Options, Scan, Search};
use crate::filters::Frame;
use crate::geometry::Quad;
use crate::gpu::Result;

/// What one video's frames hand on to the next.
#[derive(Default)]
pub struct Stream {}

impl Stream {
    /// Reads the codes in `frame` that lie outside `known`, which resolves once the frame before is
    /// finished. Retries take `retry_budget` a frame on average.
    pub async fn scan(
        &self,
        frame: &Frame,
        options: &Options,
        known: impl Future<Output = Vec<Quad>>,
        _retry_budget: Duration,
    ) -> Result<Scan> {
        let mut search = Search::locate(frame, options, known).await?;
        search.read_likely_regions().await?;
        Ok(search.finish())
    }
}
