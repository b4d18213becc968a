//! Filter chains, from pixels in memory to pixels in memory.

use serde_json::{Value, json};
use shaderlens::block_on;
use shaderlens::filters::{Chain, Harris, Operator, Toolkit};
use shaderlens::gpu::{Cost, Gpu, metered};

use super::pictures::Named;
use super::report::{Report, median_run};
use crate::{Result, picture};

pub const LONG_CHAINS: [&str; 2] = [
    "bilateral | gray | gaussian | sobel | threshold level=40",
    "gray | gaussian sigma=2 | sobel | threshold level=40 | dilate",
];
/// What the toolkit measures in a picture, which is no part of a chain.
const MEASURES: [&str; 2] = ["histogram", "corners"];

/// `text` is a chain, or one of [`MEASURES`].
pub fn time_chain(toolkit: &Toolkit, text: &str, input: &Named) -> Result<(f64, Cost)> {
    let pixels = picture::pixels(&input.image)?;
    let chain: Option<Chain> = (!MEASURES.contains(&text)).then(|| text.parse()).transpose()?;
    let work = async || -> Result {
        match (&chain, text) {
            (Some(chain), _) => _ = toolkit.filter(chain, &pixels).await?,
            (None, "histogram") => _ = toolkit.histogram(&toolkit.gpu().upload(&pixels)?).await?,
            (None, _) => _ = toolkit.corners(&toolkit.gpu().upload(&pixels)?, Harris::default()).await?,
        }
        Ok(())
    };
    median_run(|| {
        let (outcome, cost) = block_on(metered(work()));
        outcome.map(|()| cost)
    })
}

/// The time of `chain` on a picture that is on the GPU already, and stays there.
pub fn time_resident(toolkit: &Toolkit, chain: &Chain, input: &Named) -> Result<f64> {
    let source = toolkit.gpu().upload(&picture::pixels(&input.image)?)?;
    let work = || Ok(block_on(toolkit.gpu().finish(&block_on(toolkit.apply(chain, &source))?))?);
    Ok(median_run(work)?.0)
}

/// Times `chosen`, or else every operator.
pub fn chains(gpu: &Gpu, chosen: &[String], inputs: &[Named], report: &mut Report) -> Result {
    let toolkit = Toolkit::on(gpu);
    let texts: Vec<&str> = match chosen {
        [] => Operator::all().map(|operator| operator.name).chain(MEASURES).chain(LONG_CHAINS).collect(),
        _ => chosen.iter().map(String::as_str).collect(),
    };
    for text in texts {
        for input in inputs {
            let (ms, cost) = time_chain(&toolkit, text, input)?;
            let resident_ms = if MEASURES.contains(&text) {
                Value::Null
            } else {
                json!(time_resident(&toolkit, &text.parse()?, input)?)
            };
            report.row([
                ("job", json!(text)),
                ("input", json!(input.name)),
                ("ms", json!(ms)),
                ("without_transfers_ms", resident_ms),
                ("passes", json!(cost.passes)),
            ])?;
        }
    }
    Ok(())
}
