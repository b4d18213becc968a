//! A camera that films still pictures.

use serde_json::Value;
use shaderlens::glam::{Affine2, Mat3, UVec2};
use shaderlens::gpu::{Format, Image, Layout, Module, Pass, Picture};

use crate::common::{gpu, python, scratch, truth};

pub const SIZE: UVec2 = UVec2::new(1280, 720);
pub const FRAME_SECONDS: f64 = 1.0 / 30.0;

/// The pictures that `stages.py` draws, with their truth.
pub fn stage(kind: &str, seed: u32) -> Vec<(Image, Value)> {
    let folder = scratch(&format!("{kind}{seed}"));
    python(["tests/tracking/stages.py", kind, folder.to_str().unwrap(), &seed.to_string()]);
    let upload = |(path, truth)| {
        let image = image::open(path).unwrap().into_luma8();
        (
            gpu()
                .upload(&Picture::new(image.width(), image.height(), Layout::Gray, &image).unwrap())
                .unwrap(),
            truth,
        )
    };
    truth(&folder).into_iter().map(upload).collect()
}

fn pass(wgsl: &str) -> Pass {
    Pass::new(&Module { name: "film", wgsl: "" }, &[]).with_source(wgsl)
}

/// A noisy frame of `scene`, smeared from one view (frame pixels to scene pixels) to another.
pub fn shoot(scene: &Image, opens: Affine2, closes: Affine2, gain: f32) -> Image {
    let wgsl = "fn shade(at: vec2f) -> vec4f {
        let first = (params.opens * vec3f(at, 1.0)).xy;
        let last = (params.closes * vec3f(at, 1.0)).xy;
        let light = scene_sample(first) + scene_sample(mix(first, last, 0.5)) + scene_sample(last);
        let noise = fract(sin(dot(first, vec2f(0.129898, 0.78233))) * 43758.5) - 0.5;
        return light / 3.0 * params.gain + 0.05 * noise;
    }";
    let views = pass(wgsl).with("opens", Mat3::from(opens)).with("closes", Mat3::from(closes));
    views.with("scene", scene.clone()).with("gain", gain).render(SIZE, Format::R8)
}

/// `scene` with `label` laid on it; `place` takes the label's pixels to the scene's.
pub fn lay(scene: &Image, label: &Image, place: Affine2) -> Image {
    let wgsl = "fn shade(at: vec2f) -> vec4f {
        let p = (params.to_label * vec3f(at, 1.0)).xy;
        return select(scene_sample(at), label_sample(p), all(p > vec2f(0.0)) && all(p < label_size()));
    }";
    let images = pass(wgsl).with("scene", scene.clone()).with("label", label.clone());
    images.with("to_label", Mat3::from(place.inverse())).render(scene.size(), Format::R8)
}
