//! Each pass's time by the GPU's own clock. Browsers blur or withhold that clock, so this is native only.

use std::time::Duration;

use glam::UVec2;

use super::program::Program;
use super::{Error, Gpu, Result};

/// Each takes two of a set's queries.
const MAX_PASSES: u32 = wgpu::QUERY_SET_MAX_QUERIES / 2;

/// How long the GPU took over one pass.
#[derive(Clone, Debug)]
pub struct PassTime {
    /// The shaders that were fused into it, in their order.
    pub shaders: Vec<&'static str>,
    /// The size of its result, in texels.
    pub size: UVec2,
    /// From the pass's start to its end. A GPU may overlap passes that do not depend on each other.
    pub time: Duration,
}

/// The passes that have been encoded while [`Gpu::time_passes`] runs.
pub(super) struct Timestamps {
    queries: wgpu::QuerySet,
    passes: Vec<PassTime>,
}

impl Timestamps {
    /// The set for `program`'s start and end, and the first of their two indices.
    pub fn reserve(&mut self, program: &Program) -> Result<(wgpu::QuerySet, u32)> {
        let index = self.passes.len() as u32;
        if index == MAX_PASSES {
            return Err(Error::Unsupported("too many passes to time at once"));
        }
        let shaders = program.stages.iter().map(|stage| stage.pass.module.name).collect();
        self.passes.push(PassTime { shaders, size: program.size, time: Duration::ZERO });
        Ok((self.queries.clone(), 2 * index))
    }
}

impl Gpu {
    /// Whether [`time_passes`](Self::time_passes) works.
    pub fn has_timestamps(&self) -> bool {
        self.device().features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    /// Runs `work`, and times every pass that any thread gives this device meanwhile. Uploads and
    /// readbacks are no passes.
    pub fn time_passes<T>(&self, work: impl FnOnce() -> T) -> Result<(T, Vec<PassTime>)> {
        if !self.has_timestamps() {
            return Err(Error::Unsupported("this GPU has no timestamp queries"));
        }
        let queries = self.device().create_query_set(&wgpu::QuerySetDescriptor {
            label: Some("timestamps"),
            ty: wgpu::QueryType::Timestamp,
            count: 2 * MAX_PASSES,
        });
        self.executor().timestamps = Some(Timestamps { queries, passes: Vec::new() });
        let result = work();
        let timestamps = self.executor().timestamps.take();
        let Timestamps { queries, mut passes } =
            timestamps.ok_or(Error::Unsupported("passes were being timed already"))?;
        if !passes.is_empty() {
            let (ticks, tick_ns) =
                (self.resolve(&queries, 2 * passes.len())?, self.queue().get_timestamp_period());
            for (pass, [start, end]) in passes.iter_mut().zip(ticks.as_chunks().0) {
                pass.time = Duration::from_nanos(end.saturating_sub(*start)).mul_f32(tick_ns);
            }
        }
        Ok((result, passes))
    }

    /// The first `count` values of `queries`.
    fn resolve(&self, queries: &wgpu::QuerySet, count: usize) -> Result<Vec<u64>> {
        use wgpu::BufferUsages as Usage;
        let bytes = (count * size_of::<u64>()) as u64;
        let [resolved, readable] =
            [Usage::QUERY_RESOLVE | Usage::COPY_SRC, Usage::MAP_READ | Usage::COPY_DST]
                .map(|usage| self.executor().pool.buffer(bytes, usage));
        let wait = || self.device().poll(wgpu::PollType::wait_indefinitely()).map_err(|_| Error::Lost);
        let mut encoder = self.device().create_command_encoder(&Default::default());
        encoder.resolve_query_set(queries, 0..count as u32, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, bytes);
        self.queue().submit([encoder.finish()]);
        readable.map_async(wgpu::MapMode::Read, .., drop);
        wait()?;
        self.health()?;
        let mut ticks = vec![0; count];
        bytemuck::cast_slice_mut(&mut ticks)
            .copy_from_slice(&readable.get_mapped_range(..bytes).map_err(|_| Error::Lost)?);
        readable.unmap();
        Ok(ticks)
    }
}
