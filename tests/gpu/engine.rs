use shaderlens::block_on;
use shaderlens::glam::{Mat3, UVec2, UVec3, Vec2, Vec3, Vec4};
use shaderlens::gpu::{Draw, Error, Format, Gpu, Image, Layout, Module, Pass, Picture, Topology, metered};

use crate::common::gpu;

fn pass(wgsl: &str) -> Pass {
    Pass::new(&Module { name: "test", wgsl: "" }, &[]).with_source(wgsl)
}

fn ramp(size: UVec2) -> Image {
    pass("fn shade(at: vec2f) -> vec4f { return vec4f(floor(at), 7.0, 255.0) / 255.0; }")
        .render(size, Format::Rgba8)
}

fn scaled(image: &Image, gain: f32) -> Image {
    let wgsl = "const ONE = 1.0; // `fn` in a comment\n\
                fn times(x: vec4f) -> vec4f { return x * params.r * ONE; }\n\
                fn pixel(color: vec4f) -> vec4f { return times(vec4f(color.r, color.gba)); }";
    pass(wgsl).with("r", gain).map(image, Format::Rgba8)
}

#[test]
fn every_layout_and_odd_size_comes_back_as_it_went_up() {
    for (width, height) in [(1, 1), (7, 3), (1021, 300)] {
        for layout in [Layout::Gray, Layout::Rgb, Layout::Rgba] {
            let bytes: Vec<u8> =
                (0..width * height * layout.bytes() as u32).map(|i| (i * 31 % 251) as u8).collect();
            let image = gpu().upload(&Picture::new(width, height, layout, &bytes).unwrap()).unwrap();
            let expected = bytes.chunks(layout.bytes()).map(|pixel| match *pixel {
                [r, g, b, a] => [r, g, b, a],
                [r, g, b] => [r, g, b, 255],
                _ => [pixel[0], pixel[0], pixel[0], 255],
            });
            let pixels = block_on(gpu().read(&image)).unwrap();
            assert!(expected.eq(pixels.texels::<[u8; 4]>().iter().copied()), "{width}×{height} {layout:?}");
        }
    }
}

#[test]
fn values_of_every_alignment_reach_the_shader() {
    let wgsl = "fn shade(at: vec2f) -> vec4f {
        return vec4f(params.a + params.b.y, params.c.z + f32(params.d), params.e[2][1], params.f[1].w);
    }";
    let image = pass(wgsl)
        .with("a", 1.0)
        .with("b", Vec2::new(0.0, 2.0))
        .with("c", Vec3::new(0.0, 0.0, 4.0))
        .with("d", 5u32)
        .with("e", Mat3::from_translation(Vec2::new(6.0, 7.0)))
        .with("f", [Vec4::ZERO, Vec4::splat(8.0)])
        .render(UVec2::ONE, Format::Rgba32Float);
    assert_eq!(block_on(gpu().read(&image)).unwrap().texels::<f32>(), [3.0, 9.0, 7.0, 8.0]);
}

#[test]
fn per_pixel_passes_fuse_without_changing_the_result() {
    let size = UVec2::new(200, 3);
    let fused = scaled(&scaled(&ramp(size), 2.0), 0.25);
    let kept = scaled(&ramp(size), 2.0);
    let (fused, one) = block_on(metered(gpu().read(&fused)));
    let (apart, two) = block_on(metered(gpu().read(&scaled(&kept, 0.25))));
    assert_eq!((one.passes, two.passes), (1, 2));
    // A product that lies halfway between two levels may round either way, as it does on NVIDIA's GPUs.
    let pairs = std::iter::zip(fused.as_ref().unwrap().bytes(), apart.as_ref().unwrap().bytes());
    assert!(pairs.into_iter().all(|(fused, apart)| fused.abs_diff(*apart) <= 1));
    // 2 × 199 is stored as 255.
    assert_eq!(fused.unwrap().texels::<[u8; 4]>()[199][0], 64);
}

#[test]
fn a_kept_image_is_computed_once_and_a_warm_frame_allocates_nothing() {
    let gpu = block_on(Gpu::new()).unwrap();
    let frame = || async {
        let shared = ramp(UVec2::new(64, 64));
        gpu.read(&scaled(&shared, 0.5)).await.unwrap();
        gpu.read(&scaled(&shared, 0.7)).await.unwrap();
    };
    let [cold, warm] = [(); 2].map(|()| block_on(metered(frame())).1);
    assert!(cold.allocations > 0);
    assert_eq!((warm.allocations, warm.passes), (0, 3));
}

#[test]
fn a_graph_of_many_passes_reuses_two_textures() {
    let gpu = block_on(Gpu::new()).unwrap();
    let add_one = "fn shade(at: vec2f) -> vec4f { return source_at(vec2i(at)) + 1.0; }";
    let size = UVec2::splat(32);
    let zero = Image::from_pixels::<f32>(size, Format::R32Float, &[]);
    let sum = (0..400).fold(zero, |sum, _| pass(add_one).with("source", sum).render(size, Format::R32Float));
    assert_eq!(block_on(gpu.read(&sum)).unwrap().texels::<f32>()[0], 400.0);
    assert!(gpu.memory_bytes() < 20 * 32 * 32 * 4);
}

#[test]
fn photos_of_many_sizes_do_not_pile_up() {
    let gpu = block_on(Gpu::new()).unwrap();
    let levels = vec![0; 6000 * 6000];
    for side in 5995..6000 {
        let picture = Picture::new(side, side, Layout::Gray, &levels[..(side * side) as usize]).unwrap();
        block_on(gpu.finish(&gpu.upload(&picture).unwrap())).unwrap();
    }
    assert!(gpu.memory_bytes() < 3 * 6000 * 6000);
}

#[test]
fn a_table_is_read_before_its_texture_is_reused() {
    let table = |level: u8| Image::from_pixels(UVec2::ONE, Format::Rgba8, &[level; 4]);
    let earlier = table(10);
    gpu().submit(&[&earlier]).unwrap();
    let first = scaled(&{ earlier }, 2.0);
    let sum = pass("fn shade(at: vec2f) -> vec4f { return a_at(vec2i(0)) + b_at(vec2i(0)); }");
    let sum = sum.with("a", first).with("b", table(100)).render(UVec2::ONE, Format::Rgba8);
    assert_eq!(block_on(gpu().read(&sum)).unwrap().bytes(), [120; 4]);
}

#[test]
fn a_gather_computes_its_input_in_the_same_pass_unless_that_is_kept() {
    let skip = || pass("fn shade(at: vec2f) -> vec4f { return gathered(3 * vec2i(at)); }");
    let doubled = || scaled(&ramp(UVec2::new(8, 1)), 2.0);
    let gather = |image: &Image| skip().gather(image, UVec2::new(4, 1), Format::Rgba8);
    let (kept, fused) = (doubled(), gather(&doubled()));
    for (image, passes) in [(gather(&kept), 2), (fused, 1)] {
        let (pixels, cost) = block_on(metered(gpu().read(&image)));
        assert!(pixels.unwrap().texels::<[u8; 4]>().iter().map(|texel| texel[0]).eq([0, 6, 12, 14]));
        assert_eq!(cost.passes, passes);
    }
}

#[test]
fn a_confined_graph_shades_only_its_rectangles() {
    let source = ramp(UVec2::splat(16));
    let image = scaled(&source, 2.0).within(&source, &[(UVec2::new(4, 0), UVec2::new(2, 99))]);
    let pixels = block_on(gpu().read(&image)).unwrap();
    let reds: Vec<u8> = pixels.texels::<[u8; 4]>()[3..7].iter().map(|texel| texel[0]).collect();
    assert_eq!(reds, [0, 8, 10, 0]);
}

#[test]
fn a_compute_shader_writes_an_image() {
    let wgsl = "alias Output = array<atomic<u32>>;
        @compute @workgroup_size(64) fn main() { atomicAdd(&output[output_stride() + 2], 1u); }";
    let image = pass(wgsl).compute(UVec2::new(3, 2), Format::R32Uint, UVec3::new(5, 1, 1));
    let pixels = block_on(gpu().read(&image)).unwrap();
    assert!(pixels.texels::<[u32; 4]>().iter().map(|texel| texel[0]).eq([0, 0, 0, 0, 0, 320]));
}

#[test]
fn a_compile_error_names_its_line_and_leaves_the_device_usable() {
    let broken = pass("fn pixel(color: vec4f) -> vec4f {\n  let a = 1.0;\n  return nonsense;\n}");
    let error = block_on(gpu().check(&broken.map(&ramp(UVec2::ONE), Format::Rgba8))).unwrap_err();
    assert!(
        matches!(&error, Error::Shader { line: Some(3), message } if message.contains("nonsense")),
        "{error}"
    );
    block_on(gpu().self_test()).unwrap();
}

#[test]
fn what_a_phone_cannot_do_is_refused() {
    let draw = Draw { topology: Topology::Points, vertices: 1, instances: 1, additive: true };
    let blended = pass("").draw(UVec2::ONE, Format::Rgba32Float, draw);
    assert!(matches!(block_on(gpu().read(&blended)), Err(Error::Unsupported(_))));
    for size in [UVec2::new(0, 4), UVec2::new(1, gpu().max_side() + 1)] {
        assert!(matches!(block_on(gpu().read(&ramp(size))), Err(Error::Size { .. })));
    }
    assert!(matches!(
        Picture::new(2, 2, Layout::Rgb, &[0; 11]),
        Err(Error::Length { expected: 12, actual: 11 })
    ));
}

#[test]
fn an_abandoned_read_does_not_spoil_the_next() {
    let image = ramp(UVec2::splat(8));
    drop(gpu().start_read(&[(&image, 8)]).unwrap());
    assert_eq!(block_on(gpu().read(&image)).unwrap().texels::<[u8; 4]>()[9], [1, 1, 7, 255]);
}

#[test]
fn a_callers_own_texture_goes_in_and_comes_out() {
    let own = Gpu::from_wgpu(gpu().device().clone(), gpu().queue().clone());
    let made = ramp(UVec2::splat(8));
    let imported = own.import(&gpu().texture(&made).unwrap(), Format::Rgba8).unwrap();
    assert_eq!(block_on(own.read(&scaled(&imported, 2.0))).unwrap().texels::<[u8; 4]>()[3], [6, 0, 14, 255]);
    assert!(matches!(block_on(own.read(&made)), Err(Error::Unsupported(_))));
}

#[test]
fn a_destroyed_device_is_reported_as_lost() {
    let gpu = block_on(Gpu::new()).unwrap();
    gpu.device().destroy();
    let reads = [(); 2].map(|()| block_on(gpu.read(&ramp(UVec2::ONE))).unwrap_err());
    assert_eq!(reads[1], Error::Lost);
}

#[test]
fn timestamps_name_each_pass_and_tell_a_heavy_one_from_a_light_one() {
    let heavy = "fn shade(at: vec2f) -> vec4f {
        var x = at.x;
        for (var i = 0; i < 2000; i++) { x = sin(x + at.y); }
        return vec4f(x);
    }";
    // Other tests' passes on the shared device would be timed too.
    let gpu = block_on(Gpu::new()).unwrap();
    let (small, large) = (UVec2::splat(2), UVec2::splat(256));
    let work = || {
        let start = std::time::Instant::now();
        let fused = scaled(&ramp(small), 2.0);
        block_on(gpu.read(&fused)).unwrap();
        block_on(gpu.read(&pass(heavy).render(large, Format::Rgba8))).unwrap();
        start.elapsed()
    };
    work();
    let (elapsed, passes) = gpu.time_passes(work).unwrap();
    let [light, heavy] = &passes[..] else { panic!("{passes:?}") };
    assert_eq!(
        [(light.shaders.len(), light.size), (heavy.shaders.len(), heavy.size)],
        [(2, small), (1, large)]
    );
    assert!(light.time < heavy.time && light.time + heavy.time <= elapsed, "{passes:?} in {elapsed:?}");
    assert!(gpu.time_passes(|| ()).unwrap().1.is_empty());
}
