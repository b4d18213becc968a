//! Counts what a piece of work costs, even while other work is interleaved with it.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::time::Duration;

use web_time::Instant;

/// What a future cost. The counts predict a phone better than a desktop's clock does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// From first poll to result.
    pub total: Duration,
    /// The future's own work: all the time that it ran, less the time inside wgpu.
    pub cpu: Duration,
    /// Passes run, after fusing.
    pub passes: u32,
    /// Texels in the passes' results.
    pub fragments: u64,
    /// Waits for the GPU.
    pub round_trips: u32,
    /// Bytes copied to the CPU.
    pub readback_bytes: u64,
    /// Textures, buffers and pipelines made: none once warm.
    pub allocations: u32,
    in_wgpu: Duration,
}

thread_local! {
    /// The cost of the future that this thread is polling.
    static CURRENT: Cell<Cost> = Cell::default();
}

pub(super) fn count(add: impl FnOnce(&mut Cost)) {
    let mut cost = CURRENT.get();
    add(&mut cost);
    CURRENT.set(cost);
}

/// Runs a call into wgpu, whose time is not ours.
pub(super) fn in_wgpu<T>(call: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = call();
    count(|cost| cost.in_wgpu += start.elapsed());
    result
}

/// Awaits `work` and says what it cost. An outer meter sees none of an inner one's counts.
pub async fn metered<T>(work: impl Future<Output = T>) -> (T, Cost) {
    let mut work = pin!(work);
    let (start, mut running, mut cost) = (Instant::now(), Duration::ZERO, Cost::default());
    let result = poll_fn(|context| {
        let (outer, polled) = (CURRENT.replace(cost), Instant::now());
        let poll = work.as_mut().poll(context);
        running += polled.elapsed();
        cost = CURRENT.replace(outer);
        poll
    })
    .await;
    (result, Cost { total: start.elapsed(), cpu: running.saturating_sub(cost.in_wgpu), ..cost })
}
