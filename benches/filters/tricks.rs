//! The papers' tricks, each beside the plain way that the toolkit takes. Times leave transfers out.

use shaderlens::glam::{IVec2, UVec2};
use shaderlens::gpu::{Draw, Format, Gpu, Image, Module, Pass, Topology};

use crate::{Result, time};

static SHARPEN: Module = Module { name: "sharpen", wgsl: include_str!("sharpen.wgsl") };
static BLUR: Module = Module { name: "blur", wgsl: include_str!("blur.wgsl") };
static TILED: Module = Module { name: "tiled", wgsl: include_str!("tiled.wgsl") };

/// The side of `tiled.wgsl`'s workgroups.
const TILE_PX: u32 = 16;

pub fn time_all(gpu: &Gpu, source: &Image) -> Result {
    let size = source.size();
    let show =
        |job: &str, who: &str, build: &dyn Fn() -> Image| time(job, who, async || gpu.finish(&build()).await);

    for (who, from_vertex) in [("coordinates per pixel", false), ("coordinates from vertices", true)] {
        show("sharpen, 5 taps", who, &|| {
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
    for (who, between) in [("8", Format::Rgba8), ("16", Format::Rgba16Float), ("32", Format::Rgba32Float)] {
        let build = || blur(blur(source.clone(), IVec2::X, false, between), IVec2::Y, false, Format::Rgba8);
        show(job, &format!("{who} bits between passes"), &build)?;
    }
    let turn = |image| blur(image, IVec2::X, true, Format::Rgba8);
    show(job, "transposed passes", &|| turn(turn(source.clone())))?;
    if gpu.has_compute() {
        let groups = ((size + TILE_PX - 1) / TILE_PX).extend(1);
        let build =
            || Pass::new(&TILED, &[]).with("source", source.clone()).compute(size, Format::Rgba8, groups);
        show(job, "compute shader", &build)?;
    }
    Ok(())
}
