//! Konrad's blocks of sound, and a full keyboard of the richest patch.

use serde_json::json;
use shaderlens::block_on;
use shaderlens::gpu::Gpu;
use shaderlens::synth::{Controls, Frame, Note, Patch, Synth};

use super::report::{Report, median_run};
use crate::Result;

const RATE_HZ: u32 = 44_100;

pub fn blocks(gpu: &Gpu, report: &mut Report) -> Result {
    for (patch, voices) in [("sine", 1), ("square", 1), ("pad", 64)] {
        let mut synth = Synth::new(gpu, RATE_HZ)?;
        block_on(synth.load(patch, &Patch::built_in(patch)?))?;
        for id in 0..voices {
            let (frequency_hz, gain) = (220.0 + 11.0 * f64::from(id), 0.5 / voices as f32);
            let controls = Controls { frequency_hz, gain, pan: 0.0, timbre: 0.0 };
            synth.play(patch, Note { id, controls, ..Note::default() })?;
        }
        for frames in [4096, 8192, 16384] {
            let mut block = vec![Frame::default(); frames];
            let (ms, ()) = median_run(|| Ok(block_on(synth.render(&mut block))?))?;
            report.row([
                ("patch", json!(patch)),
                ("voices", json!(voices)),
                ("samples", json!(frames)),
                ("ms", json!(ms)),
                ("times_real_time", json!(frames as f64 / f64::from(RATE_HZ) * 1e3 / ms)),
            ])?;
        }
    }
    Ok(())
}
