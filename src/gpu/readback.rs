//! Asynchronous reads from the GPU.

use std::future::poll_fn;
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};

use bytemuck::Pod;
use glam::UVec2;

use super::meter::{self, in_wgpu};
use super::pool::{extent, row_pitch, rows_layout};
use super::program::Copy;
use super::{Error, Format, Gpu, Image, Result, lock, platform, shader};

shader! {
    pub(super) Identity = "gpu/identity" {}
    Widen = "gpu/widen" { source: Image }
}

/// An image's texels on the CPU, row by row without padding.
#[derive(Clone, Debug)]
pub struct Pixels {
    /// Width and height in texels.
    pub size: UVec2,
    /// [`Format::Rgba8`], [`Format::Rgba32Float`] or [`Format::Rgba32Uint`].
    pub format: Format,
    words: Vec<u32>,
}

impl Pixels {
    /// The texels as bytes.
    pub fn bytes(&self) -> &[u8] {
        self.texels()
    }

    /// The texels as `u8`, `[u8; 4]`, `u32`, `f32`, `[f32; 4]` and so on.
    ///
    /// # Panics
    /// If `T` is aligned to more than four bytes, or does not divide the data.
    pub fn texels<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.words)
    }
}

/// How far the mapping of a read's buffers has come.
#[derive(Default)]
struct Progress {
    pending: usize,
    failed: bool,
    waker: Option<Waker>,
}

struct Part {
    buffer: Arc<wgpu::Buffer>,
    size: UVec2,
    format: Format,
}

/// A read that has been submitted. Reads finish in the order in which they were started.
pub struct Readback {
    gpu: Gpu,
    parts: Vec<Part>,
    submission: Option<wgpu::SubmissionIndex>,
    progress: Arc<Mutex<Progress>>,
    /// How often the device had refused work when the read began.
    refusals: usize,
}

impl Gpu {
    /// Computes `image` and copies it to the CPU. Formats other than those of [`Pixels`] are widened
    /// to one of them first, so pack four greys to a texel where the bytes matter.
    pub async fn read(&self, image: &Image) -> Result<Pixels> {
        let mut pixels = self.start_read(&[(image, image.size().y)])?.finish().await?;
        pixels.pop().ok_or(Error::Lost)
    }

    /// Computes `image` and waits until it is done, reading back next to nothing.
    pub async fn finish(&self, image: &Image) -> Result<()> {
        let corner = match image.format().readable() {
            Format::Rgba32Uint => {
                Widen { source: image.clone() }.pass().render(UVec2::ONE, Format::Rgba32Uint)
            }
            _ => Copy { source: image.clone() }.pass().render(UVec2::ONE, Format::Rgba8),
        };
        self.read(&corner).await.map(drop)
    }

    /// Submits the given number of top rows of each image for reading, in one round trip.
    pub fn start_read(&self, images: &[(&Image, u32)]) -> Result<Readback> {
        let mut batch = self.batch()?;
        let mut parts = Vec::new();
        for &(image, rows) in images {
            let image = readable(image);
            let texture = batch.compute(&image)?;
            let (size, format) = (image.size().with_y(rows.clamp(1, image.size().y)), image.format());
            let pitch = row_pitch(size.x, format);
            let bytes = u64::from(pitch) * u64::from(size.y);
            let buffer = batch
                .executor
                .pool
                .buffer(bytes, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
            let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: rows_layout(pitch) };
            let encoder = batch.encoder();
            in_wgpu(|| {
                encoder.copy_texture_to_buffer(texture.view.texture().as_image_copy(), target, extent(size))
            });
            meter::count(|cost| cost.readback_bytes += bytes);
            parts.push(Part { buffer, size, format });
        }
        let submission = batch.submit();
        // Buffers of a refused submission would never map.
        self.health()?;
        meter::count(|cost| cost.round_trips += u32::from(!parts.is_empty()));

        let progress = Arc::new(Mutex::new(Progress { pending: parts.len(), ..Default::default() }));
        for part in &parts {
            let progress = progress.clone();
            let on_mapped = move |mapped: std::result::Result<(), _>| {
                let mut progress = lock(&progress);
                progress.pending -= 1;
                progress.failed |= mapped.is_err();
                progress.waker.take().into_iter().for_each(Waker::wake);
            };
            in_wgpu(|| part.buffer.map_async(wgpu::MapMode::Read, .., on_mapped));
        }
        Ok(Readback { gpu: self.clone(), parts, submission, progress, refusals: self.refusals() })
    }
}

fn readable(image: &Image) -> Image {
    match image.format().readable() {
        format if format == image.format() => image.clone(),
        Format::Rgba32Uint => Widen { source: image.clone() }.pass().render(image.size(), Format::Rgba32Uint),
        format => Identity {}.pass().map(image, format),
    }
}

impl Readback {
    /// Whether [`finish`](Self::finish) would return at once.
    pub fn is_ready(&self) -> bool {
        let polled = in_wgpu(|| self.gpu.device().poll(wgpu::PollType::Poll));
        polled.is_err() || self.gpu.is_lost() || lock(&self.progress).pending == 0
    }

    /// The pixels of each image. Natively this blocks the thread, after letting joined futures submit
    /// their work; in a browser it never blocks.
    pub async fn finish(self) -> Result<Vec<Pixels>> {
        if let Some(submission) = &self.submission {
            platform::drive(&self.gpu, submission, || self.is_ready()).await;
        }
        let failed = poll_fn(|context| {
            let mut progress = lock(&self.progress);
            progress.waker = Some(context.waker().clone());
            if progress.pending == 0 || self.gpu.is_lost() {
                Poll::Ready(progress.failed)
            } else {
                Poll::Pending
            }
        })
        .await;
        self.gpu.health()?;
        if failed {
            return Err(Error::Lost);
        }
        // WebGPU reports late, so another frame may have been told; the buffers then hold older pixels.
        if self.gpu.refusals() != self.refusals {
            return Err(Error::Driver("other work failed while this was in flight".into()));
        }
        self.parts.iter().map(Part::pixels).collect()
    }
}

impl Drop for Readback {
    fn drop(&mut self) {
        if !self.gpu.is_lost() && !lock(&self.progress).failed {
            in_wgpu(|| self.parts.iter().for_each(|part| part.buffer.unmap()));
        }
    }
}

impl Part {
    fn pixels(&self) -> Result<Pixels> {
        let pitch = row_pitch(self.size.x, self.format) as usize;
        let row_bytes = (self.size.x * self.format.bytes()) as usize;
        let range = ..(pitch * self.size.y as usize) as u64;
        // Losing the device unmaps its buffers, before WebGPU says that it is lost.
        let mapped = in_wgpu(|| self.buffer.get_mapped_range(range)).map_err(|_| Error::Lost)?;
        let mut words = vec![0; row_bytes / 4 * self.size.y as usize];
        for (row, padded) in
            bytemuck::cast_slice_mut(&mut words).chunks_mut(row_bytes).zip(mapped.chunks(pitch))
        {
            row.copy_from_slice(&padded[..row_bytes]);
        }
        Ok(Pixels { size: self.size, format: self.format, words })
    }
}
