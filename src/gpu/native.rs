//! What differs outside a browser: the back ends to try, waiting, and the caller's own textures.

use std::sync::Arc;

use glam::UVec2;

use super::image::State;
use super::meter::in_wgpu;
use super::pool::{Texture, Writer};
use super::{Error, Format, Gpu, Image, Result};

/// OpenGL is opened only if the others fail, because loading its driver is slow.
pub(super) fn backends() -> impl Iterator<Item = wgpu::Backends> {
    let allowed = wgpu::Backends::all().with_env();
    [wgpu::Backends::PRIMARY & allowed, wgpu::Backends::GL & allowed]
        .into_iter()
        .filter(|set| !set.is_empty())
}

pub(super) async fn open(backends: wgpu::Backends) -> Result<Gpu> {
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    let gpu =
        Gpu::request(&wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..descriptor }), None).await?;
    gpu.self_test().await?;
    Ok(gpu)
}

/// Returns once `submission` is done. Futures joined with this one first get a turn to submit their
/// own work, so that the GPU is busy while the CPU takes up this result.
pub(super) async fn drive(gpu: &Gpu, submission: &wgpu::SubmissionIndex, is_ready: impl Fn() -> bool) {
    futures_lite::future::yield_now().await;
    let wait = wgpu::PollType::Wait { submission_index: Some(submission.clone()), timeout: None };
    if !is_ready() && in_wgpu(|| gpu.device().poll(wait)).is_err() {
        gpu.health_handle().lost.store(true, std::sync::atomic::Ordering::Relaxed);
    }
}

impl Gpu {
    /// An image of the caller's own texture, which must be on this device, have `format` and allow
    /// `TEXTURE_BINDING`.
    pub fn import(&self, texture: &wgpu::Texture, format: Format) -> Result<Image> {
        if texture.format() != format.texture()
            || !texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING)
        {
            return Err(Error::Unsupported("the texture must have the given format, and TEXTURE_BINDING"));
        }
        let resident = Texture {
            view: texture.create_view(&Default::default()),
            owner: self.id(),
            writer: Writer::Pass,
        };
        Ok(Image::new(
            UVec2::new(texture.width(), texture.height()),
            format,
            State::Resident(Arc::new(resident)),
        ))
    }

    /// Computes `image` and lends its texture, whose contents last for as long as `image` is kept.
    pub fn texture(&self, image: &Image) -> Result<wgpu::Texture> {
        Ok(self.batch()?.compute(image)?.view.texture().clone())
    }
}
