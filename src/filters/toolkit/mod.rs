//! Chains of named operators, and what applies them.

mod blobs;
mod chain;
mod corners;
mod declare;
mod error;
mod filtered;
mod histogram;
mod hysteresis;
#[cfg(not(target_family = "wasm"))]
mod jobs;
mod operators;
mod parameter;
mod plan;
mod region;
mod switch;
mod syntax;
mod values;

pub use blobs::{Blob, HsvRange};
pub use chain::Chain;
pub use corners::{Corner, Harris};
pub use declare::Operator;
pub use error::FilterError;
pub use filtered::Filtered;
#[cfg(not(target_family = "wasm"))]
pub use jobs::{Job, Jobs};
pub use operators::*;
pub use parameter::{Allowed, Parameter};
pub use region::Region;
pub use switch::{Decision, Way};
pub use values::{Matrix, Rgb, Wgsl};

use self::plan::Plan;
use self::switch::Switch;
use crate::gpu::{Gpu, Image, Picture};

type Result<T> = std::result::Result<T, FilterError>;

/// Applies [`Chain`]s on one GPU, and remembers which way of each operator is faster there.
pub struct Toolkit {
    gpu: Gpu,
    switch: Switch,
}

impl Toolkit {
    /// A toolkit on the first GPU that works.
    pub async fn new() -> Result<Self> {
        Ok(Self::on(&Gpu::new().await?))
    }

    /// A toolkit on a GPU that is already open, which may be the caller's own wgpu device.
    pub fn on(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), switch: Switch::default() }
    }

    /// The GPU, to upload and read images.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Uploads `picture`, applies `chain` and reads the result back.
    pub async fn filter(&self, chain: &Chain, picture: &Picture<'_>) -> Result<Filtered> {
        let result = self.apply(chain, &self.gpu.upload(picture)?).await?;
        self.read(&result).await
    }

    /// The result of `chain` on `image`. It stays on the GPU, and is computed when first needed.
    pub async fn apply(&self, chain: &Chain, image: &Image) -> Result<Image> {
        self.run(chain, image, None).await
    }

    /// Times each operator of `chain` that has several ways, and says which way it takes on `image`.
    pub async fn explain(&self, chain: &Chain, image: &Image) -> Result<Vec<Decision>> {
        let mut decisions = Vec::new();
        self.run(chain, image, Some(&mut decisions)).await?;
        Ok(decisions)
    }

    /// Overrides the switch: operators take one of `ways` where they can. With none, it decides again.
    pub fn prefer(&self, ways: &[Way]) {
        self.switch.prefer(ways);
    }

    async fn run(&self, chain: &Chain, source: &Image, mut log: Option<&mut Vec<Decision>>) -> Result<Image> {
        let steps = chain.steps()?;
        let reach_px = steps.iter().fold(0, |sum: u32, step| sum.saturating_add(step.reach_px));
        let cutout = match chain.region().map(|region| region.cutout(source.size(), reach_px)) {
            Some(None) => return Ok(source.clone()),
            cutout => cutout.flatten(),
        };
        let mut image = cutout.as_ref().map_or_else(|| source.clone(), |cutout| cutout.cut(source));
        for step in steps {
            image = match (step.plan)(&image) {
                Plan::Ready(result) => result,
                Plan::Later(finish) => finish(self.gpu.clone()).await?,
                Plan::Ways(ways) => self.switch.choose(&self.gpu, step.name, &image, ways, &mut log).await?,
            };
        }
        match cutout {
            Some(cutout) => cutout.paste(image, source),
            None => Ok(image),
        }
    }
}
