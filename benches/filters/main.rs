//! Times chains, and the papers' tricks, on one picture. `run.py` calls this and adds OpenCV's times.
//!
//! Usage: `cargo bench --bench filters -- PICTURE [CHAIN | histogram | corners | tricks]...`

mod tricks;

use std::error::Error;
use std::time::{Duration, Instant};

use serde_json::json;
use shaderlens::block_on;
use shaderlens::filters::{Chain, FilterError, Harris, Toolkit, Way};
use shaderlens::gpu::{Layout, Picture};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// The first run compiles shaders, and in the second the switch holds its trials.
const WARM_UP_RUNS: usize = 2;
const MIN_RUNS: usize = 3;
const MIN_SPAN: Duration = Duration::from_millis(60);

/// Prints the median time of `work`.
fn time<T, E: Error + 'static>(
    job: &str,
    who: &str,
    work: impl AsyncFn() -> std::result::Result<T, E>,
) -> Result {
    (0..WARM_UP_RUNS).try_for_each(|_| block_on(work()).map(drop))?;
    let mut times = Vec::new();
    while times.len() < MIN_RUNS || times.iter().sum::<Duration>() < MIN_SPAN {
        let start = Instant::now();
        block_on(work())?;
        times.push(start.elapsed());
    }
    times.sort_unstable();
    println!("{}", json!({"job": job, "who": who, "ms": times[times.len() / 2].as_secs_f64() * 1e3}));
    Ok(())
}

fn main() -> Result {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let rgba = image::open(arguments.next().ok_or("name a picture")?)?.into_rgba8();
    let picture = Picture::new(rgba.width(), rgba.height(), Layout::Rgba, &rgba)?;
    let toolkit = block_on(Toolkit::new())?;
    let upload = || toolkit.gpu().upload(&picture);
    eprintln!("{}x{} on {}", rgba.width(), rgba.height(), toolkit.gpu().name());

    for job in arguments {
        match job.as_str() {
            "tricks" => {
                tricks::time_all(toolkit.gpu(), &upload()?)?;
                time_ways(&toolkit, &picture)?;
            }
            "histogram" => time(&job, "shaderlens", async || toolkit.histogram(&upload()?).await)?,
            "corners" => {
                time(&job, "shaderlens", async || toolkit.corners(&upload()?, Harris::default()).await)?
            }
            text => {
                let chain = text.parse()?;
                time(&job, "shaderlens", async || toolkit.filter(&chain, &picture).await)?;
            }
        }
    }
    Ok(())
}

/// Each way of some operators, and a chain within regions, without transfers.
fn time_ways(toolkit: &Toolkit, picture: &Picture) -> Result {
    let source = toolkit.gpu().upload(picture)?;
    let resident = |job: &str, who: &str, chain: Chain| {
        time(job, who, async || -> std::result::Result<(), FilterError> {
            Ok(toolkit.gpu().finish(&toolkit.apply(&chain, &source).await?).await?)
        })
    };
    let windows =
        ["box size=3", "box size=5", "box size=7"].map(|text| (text, vec![Way::Direct, Way::Separable]));
    for (text, ways) in windows.into_iter().chain([("otsu", vec![Way::Scatter, Way::Gather, Way::Compute])]) {
        for way in ways {
            toolkit.prefer(&[way]);
            resident(text, &way.to_string(), text.parse()?)?;
        }
    }
    toolkit.prefer(&[]);

    let (text, [width, height]) = ("bilateral | gaussian | sobel", picture.size().to_array());
    let band = format!("0,0;{},0;{width},{height};{},{height}", width / 10, width - width / 10);
    resident(text, "whole picture", text.parse()?)?;
    for (who, region) in
        [("rectangle, 1/10", format!("0,0,{},{}", width / 2, height / 5)), ("diagonal, 1/10", band)]
    {
        resident(text, who, text.parse::<Chain>()?.within(region.parse()?))?;
    }
    Ok(())
}
