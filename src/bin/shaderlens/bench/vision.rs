//! The picture jobs. Times run from pixels in memory to results in memory.

use serde_json::{Value, json};
use shaderlens::filters::Toolkit;
use shaderlens::frame::Lap;
use shaderlens::gpu::Gpu;
use shaderlens::lines::{self, Method};
use shaderlens::{Detection, Lens, Options, block_on, markers};

use super::filters::time_chain;
use super::pictures::{Named, sample_at};
use super::report::{Report, median_run};
use crate::{Result, picture};

fn time_lens(gpu: &Gpu, options: Options, input: &Named) -> Result<(f64, Detection)> {
    let (lens, pixels) = (Lens::with_gpu(gpu, options), picture::pixels(&input.image)?);
    median_run(|| Ok(block_on(lens.detect(&pixels))?))
}

fn row(job: &str, input: &Named, (ms, found): (f64, Detection)) -> [(&'static str, Value); 9] {
    [
        ("job", json!(job)),
        ("input", json!(input.name)),
        ("ms", json!(ms)),
        ("cpu_ms", json!(found.timing.cpu_ms)),
        ("found", json!(found.barcodes.len() + found.markers.len() + found.lines.len())),
        ("route", json!(found.timing.route)),
        ("passes", json!(found.timing.passes)),
        ("fragments", json!(found.timing.fragments)),
        ("readback_bytes", json!(found.timing.readback_bytes)),
    ]
}

pub fn options_of(job: &str) -> Options {
    let wants = |name| job == name || job == "all three";
    Options {
        barcodes: wants("barcodes").then(Default::default),
        markers: wants("markers").then(Default::default),
        lines: wants("lines").then(Default::default),
        ..Default::default()
    }
}

pub fn jobs(gpu: &Gpu, inputs: &[Named], report: &mut Report) -> Result {
    for job in ["barcodes", "markers", "lines", "all three"] {
        for input in inputs {
            report.row(row(job, input, time_lens(gpu, options_of(job), input)?))?;
        }
    }
    Ok(())
}

pub fn hough(gpu: &Gpu, inputs: &[Named], report: &mut Report) -> Result {
    let methods = [("pclines", Method::Pclines), ("polar", Method::Polar), ("gather", Method::Gather)];
    for (name, method) in
        methods.into_iter().filter(|&(_, method)| method != Method::Polar || gpu.has_compute())
    {
        let lines = Some(lines::Options { method, working_side: u32::MAX, ..Default::default() });
        for input in inputs {
            let options = Options { lines: lines.clone(), ..Default::default() };
            report.row(row(name, input, time_lens(gpu, options, input)?))?;
        }
    }
    Ok(())
}

pub fn marker_stages(gpu: &Gpu, inputs: &[Named], report: &mut Report) -> Result {
    let markers = markers::Options { families: vec!["aruco_original".parse()?], ..Default::default() };
    let lens =
        Lens::with_gpu(gpu, Options { markers: Some(markers.clone()), inspect: true, ..Default::default() });
    for input in inputs {
        let (pixels, mut laps) = (picture::pixels(&input.image)?, Vec::new());
        let (ms, mut found) = median_run(|| {
            let found = block_on(lens.detect(&pixels))?;
            laps.extend_from_slice(&found.timing.laps);
            Ok(found)
        })?;
        let camera = markers.intrinsics_for(pixels.size());
        let (pose_ms, ()) = median_run(|| {
            markers::estimate_poses(&mut found.markers, markers.size, &camera);
            Ok(())
        })?;

        let name = format!("{} ({} found)", input.name, found.markers.len());
        let stages = found.timing.laps.iter().map(|lap| (lap.stage, median_ms(&laps, lap.stage)));
        for (stage, ms) in stages.chain([("marker pose", pose_ms), ("in all", ms)]) {
            report.row([("input", json!(name)), ("stage", json!(stage)), ("ms", json!(ms))])?;
        }
    }
    Ok(())
}

fn median_ms(laps: &[Lap], stage: &str) -> f64 {
    let mut times: Vec<f64> = laps.iter().filter(|lap| lap.stage == stage).map(|lap| lap.ms).collect();
    let middle = times.len() / 2;
    *times.select_nth_unstable_by(middle, f64::total_cmp).1
}

/// The jobs that the papers of `docs/papers.md` timed, each at its paper's size.
pub fn papers(gpu: &Gpu, report: &mut Report) -> Result {
    let (inputs, toolkit) = (sample_at(&[(1280, 720), (640, 480), (1024, 768)])?, Toolkit::on(gpu));
    let mut print = |job: &str, input: &Named, ms: f64| {
        report.row([("job", json!(job)), ("input", json!(input.name)), ("ms", json!(ms))])
    };
    for job in ["barcodes", "markers"] {
        print(job, &inputs[0], time_lens(gpu, options_of(job), &inputs[0])?.0)?;
    }
    for (chain, input) in
        [("video_scale", 1), ("cartoon", 1), ("harris", 1), ("demosaic | rgb_to_hsv | canny", 2)]
    {
        print(chain, &inputs[input], time_chain(&toolkit, chain, &inputs[input])?.0)?;
    }
    Ok(())
}
