//! Exact histograms: GPUCV's vertex scatter with additive blending, or atomics in a compute shader.

use glam::{UVec2, UVec3, Vec4};

use super::plan::Ways;
use super::{Result, Toolkit, Way};
use crate::gpu::{Draw, Format, Image, Topology, shader};

shader! {
    Scatter = "filters/histogram_scatter" use "filters/levels" { source: Image, channel: Vec4, capacity: u32 }
    Sum = "filters/histogram_sum" { votes: Image }
    Count = "filters/histogram_compute" use "filters/levels" { source: Image, channel: Vec4, band: u32 }
}

const LEVELS: usize = 256;
/// Half floats, the widest that phones blend, hold every whole number up to this.
const VOTES_PER_CHANNEL: u32 = 2048;
/// The rows that a workgroup counts: enough to outweigh adding its 256 counts to the result.
const BAND_ROWS: u32 = 4;

/// The ways to a row of 256 counts of one of `image`'s channels.
pub(super) fn counts(image: &Image, channel: usize) -> Ways {
    let (source, channel) = (image.clone(), Vec4::AXES[channel]);
    let build = move |way| {
        let (source, size, row) = (source.clone(), source.size(), UVec2::new(LEVELS as u32, 1));
        if way == Way::Compute {
            let bands = UVec3::new(size.y.div_ceil(BAND_ROWS), 1, 1);
            return Count { source, channel, band: BAND_ROWS }.pass().compute(row, Format::R32Uint, bands);
        }
        let rows = size.x.saturating_mul(size.y).div_ceil(4 * VOTES_PER_CHANNEL);
        let points = Draw { topology: Topology::Points, vertices: size.x, instances: size.y, additive: true };
        let scatter = Scatter { source, channel, capacity: VOTES_PER_CHANNEL }.pass();
        let votes = scatter.draw(row.with_y(rows), Format::Rgba16Float, points);
        Sum { votes }.pass().render(row, Format::Rgba32Uint)
    };
    Ways { ways: &[Way::Compute, Way::Scatter], taps: 1, build: Box::new(build) }
}

impl Toolkit {
    /// How many pixels have each level: one list for a grey image, or one each for red, green and blue.
    pub async fn histogram(&self, image: &Image) -> Result<Vec<[u32; LEVELS]>> {
        let mut rows = Vec::new();
        for channel in 0..image.format().channels().min(3) as usize {
            rows.push(
                self.switch.choose(&self.gpu, "histogram", image, counts(image, channel), &mut None).await?,
            );
        }
        let rows =
            self.gpu.start_read(&rows.iter().map(|row| (row, 1)).collect::<Vec<_>>())?.finish().await?;
        Ok(rows.iter().map(|row| std::array::from_fn(|level| row.texels::<[u32; 4]>()[level][0])).collect())
    }
}
