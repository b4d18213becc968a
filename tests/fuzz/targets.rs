//! Targets for libFuzzer, which `run.js` builds and runs. None may panic, overflow or hang.
#![no_main]

use std::sync::LazyLock;

use shaderlens::filters::Chain;
use shaderlens::frame::{Frame, Plane};
use shaderlens::gpu::{Layout, Picture};
use shaderlens::markers::{self, Family, Intrinsics, Pattern, Sheet};
use shaderlens::parse::{Scanned, parse};
use shaderlens::synth::Patch;
use shaderlens::{Lens, barcodes, block_on, glsl};

libfuzzer_sys::fuzz_target!(|data: &[u8]| TARGET(data));

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
    Ok("chain") => chain,
    Ok("glsl") => |data| drop(glsl::to_patch(&String::from_utf8_lossy(data))),
    Ok("patch") => |data| drop(Patch::new(&String::from_utf8_lossy(data))),
    Ok("payload") => barcodes::parse_anything,
    Ok("parse") => meaning,
    Ok("pattern") => pattern,
    Ok("dictionary") => dictionary,
    Ok("calibration") => calibration,
    Ok("without-gpu") => without_gpu,
    Ok("lens") => lens,
    other => panic!("FUZZ_TARGET is {other:?}"),
});

/// A chain that parses must also parse back from its own text.
fn chain(data: &[u8]) {
    if let Ok(chain) = String::from_utf8_lossy(data).parse::<Chain>() {
        assert_eq!(chain.to_string().parse::<Chain>().unwrap(), chain);
    }
}

/// Any text, alone and in a symbol that claims to hold GS1 data.
fn meaning(data: &[u8]) {
    let code = Scanned::from(&*String::from_utf8_lossy(data));
    parse(Scanned { symbology_id: Some("]d2".into()), ..code.clone() });
    parse(code);
}

/// A `.patt` file holds 3,072 numbers, so the data is also spelt out as that many.
fn pattern(data: &[u8]) {
    let levels: Vec<String> = data.iter().cycle().take(3072).map(u8::to_string).collect();
    for text in [&*String::from_utf8_lossy(data), &levels.join(" ")] {
        text.parse::<Pattern>().ok();
    }
}

/// A dictionary that is accepted must also print.
fn dictionary(data: &[u8]) {
    if let Ok(family) = serde_json::from_slice::<Family>(data) {
        let size = markers::Options::default().size;
        Sheet { family, size, first_id: 0, count: Some(1), paper: Default::default() }.to_svg().ok();
    }
}

/// A calibration that is accepted must also be read back from its own text.
fn calibration(data: &[u8]) {
    if let Ok(camera) = Intrinsics::from_opencv(&String::from_utf8_lossy(data)) {
        assert_eq!(Intrinsics::from_opencv(&camera.to_opencv()).unwrap().pinhole(), camera.pinhole());
    }
}

fn without_gpu(data: &[u8]) {
    if let Some(gray) = picture(data) {
        block_on(barcodes::scan(&Frame::of_luma(None, gray), &Default::default())).unwrap();
    }
}

/// The localizer, every crop decoder, markers and lines.
fn lens(data: &[u8]) {
    static LENS: LazyLock<Lens> = LazyLock::new(|| {
        let jobs = serde_json::json!({ "barcodes": {}, "markers": {}, "lines": {} });
        block_on(Lens::new(serde_json::from_value(jobs).unwrap())).unwrap()
    });
    if let Some(Plane { width, height, levels }) = picture(data) {
        let picture = Picture::new(width as u32, height as u32, Layout::Gray, &levels).unwrap();
        block_on(LENS.detect(&picture)).unwrap();
    }
}

/// A header of five bytes, then the levels of a symbol's modules, row by row. Small changes to such
/// data are damage that the decoders meet after their finders, which changes to pixels would rarely be.
fn picture(data: &[u8]) -> Option<Plane> {
    const MAX_SIDE_PX: usize = 400;
    let (&[columns, module_size, row_height, margin, slant], modules) = data.split_first_chunk()?;
    let width = usize::from(columns);
    let height = modules.len().checked_div(width).filter(|&rows| rows > 0)?;
    let symbol = Plane { width, height, levels: modules[..width * height].to_vec() };

    let module_px = glam::vec2(1.0, 1.0 + f32::from(row_height % 32)) * (1.0 + f32::from(module_size) / 64.0);
    let (size, margin) = (glam::vec2(width as f32, height as f32), f32::from(margin % 32));
    let size_px = (size * module_px + 2.0 * margin).as_usizevec2().min([MAX_SIDE_PX; 2].into());
    let level = |index: usize| {
        let pixel = glam::vec2((index % size_px.x) as f32, (index / size_px.x) as f32) + 0.5 - margin;
        let at = (pixel + pixel.perp() * f32::from(slant as i8) / 512.0) / module_px;
        if at.min_element() >= 0.0 && at.cmplt(size).all() { symbol.sample(at) as u8 } else { u8::MAX }
    };
    Some(Plane {
        width: size_px.x,
        height: size_px.y,
        levels: (0..size_px.x * size_px.y).map(level).collect(),
    })
}
