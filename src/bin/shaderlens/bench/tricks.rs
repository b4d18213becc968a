//! The papers' tricks, each beside the plain way that the toolkit takes. Times leave transfers out.

use serde_json::json;
use shaderlens::block_on;
use shaderlens::filters::{Chain, Toolkit, Way};
use shaderlens::glam::{IVec2, UVec2};
use shaderlens::gpu::{Draw, Format, Gpu, Image, Module, Pass, Topology};

use super::filters::time_resident;
use super::pictures::Named;
use super::report::{Report, median_run};
use crate::{Result, picture};

static SHARPEN: Module =
    Module { name: "sharpen", wgsl: include_str!("../../../../shaders/bench/sharpen.wgsl") };
static BLUR: Module = Module { name: "blur", wgsl: include_str!("../../../../shaders/bench/blur.wgsl") };
static TILED: Module = Module { name: "tiled", wgsl: include_str!("../../../../shaders/bench/tiled.wgsl") };

/// The side of `tiled.wgsl`'s workgroups.
const TILE_PX: u32 = 16;

/// Prints a job, a way to do it, and its milliseconds.
type Print<'a> = &'a mut dyn FnMut(&str, &str, f64) -> Result;

pub fn time_all(gpu: &Gpu, inputs: &[Named], report: &mut Report) -> Result {
    for input in inputs {
        let mut print = |job: &str, way: &str, ms: f64| {
            report.row([
                ("job", json!(job)),
                ("input", json!(input.name)),
                ("way", json!(way)),
                ("ms", json!(ms)),
            ])
        };
        own_shaders(gpu, &gpu.upload(&picture::pixels(&input.image)?)?, &mut print)?;
        toolkit_ways(&Toolkit::on(gpu), input, &mut print)?;
    }
    Ok(())
}

/// The tricks that only these shaders try.
fn own_shaders(gpu: &Gpu, source: &Image, print: Print) -> Result {
    let size = source.size();
    let mut time = |job: &str, way: &str, build: &dyn Fn() -> Image| {
        print(job, way, median_run(|| Ok(block_on(gpu.finish(&build()))?))?.0)
    };

    for (way, from_vertex) in [("coordinates per pixel", false), ("coordinates from vertices", true)] {
        time("sharpen, 5 taps", way, &|| {
            let triangle = Draw { topology: Topology::Triangles, vertices: 3, instances: 1, additive: false };
            let pass = Pass::new(&SHARPEN, &[]).with("source", source.clone());
            pass.with_source(format!("const FROM_VERTEX = {from_vertex};")).draw(
                size,
                Format::Rgba8,
                triangle,
            )
        })?;
    }

    let blur = |image: Image, along: IVec2, transposes: bool, format| {
        let size = if transposes { UVec2::new(image.size().y, image.size().x) } else { image.size() };
        let constants =
            format!("const ALONG = vec2i({}, {}); const TRANSPOSES = {transposes};", along.x, along.y);
        Pass::new(&BLUR, &[]).with("source", image).with_source(constants).render(size, format)
    };
    let job = "Gaussian, 7 by 7";
    for (bits, between) in [(8, Format::Rgba8), (16, Format::Rgba16Float), (32, Format::Rgba32Float)] {
        let build = || blur(blur(source.clone(), IVec2::X, false, between), IVec2::Y, false, Format::Rgba8);
        time(job, &format!("{bits} bits between passes"), &build)?;
    }
    let turn = |image| blur(image, IVec2::X, true, Format::Rgba8);
    time(job, "transposed passes", &|| turn(turn(source.clone())))?;
    if gpu.has_compute() {
        let groups = ((size + TILE_PX - 1) / TILE_PX).extend(1);
        let build =
            || Pass::new(&TILED, &[]).with("source", source.clone()).compute(size, Format::Rgba8, groups);
        time(job, "compute shader", &build)?;
    }
    Ok(())
}

/// Each way of two operators, and a chain within regions.
fn toolkit_ways(toolkit: &Toolkit, input: &Named, print: Print) -> Result {
    let ways: [(_, &[_]); 2] = [
        ("box size=7", &[Way::Direct, Way::Separable]),
        ("otsu", &[Way::Scatter, Way::Gather, Way::Compute]),
    ];
    for (text, ways) in ways {
        for &way in ways.iter().filter(|&&way| way != Way::Compute || toolkit.gpu().has_compute()) {
            toolkit.prefer(&[way]);
            print(text, &way.to_string(), time_resident(toolkit, &text.parse()?, input)?)?;
        }
    }
    toolkit.prefer(&[]);

    let (text, width, height) = ("bilateral | gaussian | sobel", input.image.width(), input.image.height());
    let band = format!("0,0;{},0;{width},{height};{},{height}", width / 10, width - width / 10);
    print(text, "whole picture", time_resident(toolkit, &text.parse()?, input)?)?;
    for (way, region) in
        [("rectangle, 1/10", format!("0,0,{},{}", width / 2, height / 5)), ("diagonal, 1/10", band)]
    {
        print(text, way, time_resident(toolkit, &text.parse::<Chain>()?.within(region.parse()?), input)?)?;
    }
    Ok(())
}
