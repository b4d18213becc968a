//! Where the GPU's time goes in each job.

use serde_json::json;
use shaderlens::filters::{Chain, Toolkit};
use shaderlens::frame::Plane;
use shaderlens::glam::UVec2;
use shaderlens::gpu::{self, Gpu, Image, Picture};
use shaderlens::lens::{Part, Route, Source};
use shaderlens::{Lens, block_on};

use super::filters::LONG_CHAINS;
use super::pictures::Named;
use super::report::{Report, median_run};
use super::vision::options_of;
use crate::{Result, picture};

/// A picture that goes through the shaders even where the lens would locate its barcodes on the CPU.
struct ThroughShaders<'a>(Picture<'a>);

impl Source for ThroughShaders<'_> {
    fn size(&self) -> UVec2 {
        self.0.size()
    }

    fn routes(&self) -> &'static [Route] {
        &[Route::Luma]
    }

    async fn luma(&self, part: Part) -> gpu::Result<Plane> {
        self.0.luma(part).await
    }

    async fn texture(&self, gpu: &Gpu, part: Part) -> gpu::Result<Image> {
        self.0.texture(gpu, part).await
    }
}

pub fn of_jobs(gpu: &Gpu, inputs: &[Named], report: &mut Report) -> Result {
    for input in inputs {
        let source = ThroughShaders(picture::pixels(&input.image)?);
        let mut time = |job: &str, work: &dyn Fn() -> Result| -> Result {
            let (whole_ms, ()) = median_run(work)?;
            let (_, passes) = median_run(|| {
                let (outcome, passes) = gpu.time_passes(work)?;
                outcome.map(|()| passes)
            })?;
            let rows = passes.iter().map(|pass| {
                let size = format!("{}x{}", pass.size.x, pass.size.y);
                (pass.shaders.join(" + "), size, pass.time.as_secs_f64() * 1e3)
            });
            let sum_ms = rows.clone().map(|(.., ms)| ms).sum();
            let totals = [("all passes", sum_ms), ("the whole job, by the CPU's clock", whole_ms)];
            for (pass, size, ms) in rows.chain(totals.map(|(name, ms)| (name.into(), String::new(), ms))) {
                report.row([
                    ("job", json!(job)),
                    ("input", json!(input.name)),
                    ("pass", json!(pass)),
                    ("texels", json!(size)),
                    ("ms", json!(ms)),
                ])?;
            }
            Ok(())
        };
        for job in ["barcodes", "markers", "lines"] {
            let lens = Lens::with_gpu(gpu, options_of(job));
            time(job, &|| Ok(block_on(lens.detect(&source)).map(drop)?))?;
        }
        let (toolkit, chain) = (Toolkit::on(gpu), LONG_CHAINS[1].parse::<Chain>()?);
        time("five filters", &|| Ok(block_on(toolkit.filter(&chain, &source.0)).map(drop)?))?;
    }
    Ok(())
}
