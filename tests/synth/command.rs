//! `shaderlens synth`.

use std::f64::consts::TAU;
use std::path::Path;

use crate::common::{scratch, shaderlens};
use crate::signal::{amplitude, match_db};

fn run(patch: &str, out: &Path, options: &str) -> std::process::Output {
    shaderlens(["synth", patch, out.to_str().unwrap()].into_iter().chain(options.split_whitespace()))
}

/// The file's sample rate and left channel.
fn render(patch: &str, out: &Path, options: &str) -> (u32, Vec<f64>) {
    let output = run(patch, out, options);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let wav = hound::WavReader::open(out).unwrap();
    let spec = wav.spec();
    assert_eq!(
        (spec.channels, spec.bits_per_sample, spec.sample_format),
        (2, 32, hound::SampleFormat::Float)
    );
    (
        spec.sample_rate,
        wav.into_samples::<f32>().step_by(2).map(|sample| f64::from(sample.unwrap())).collect(),
    )
}

#[test]
fn a_sine_has_100_db_of_signal_to_noise_at_once_and_after_ten_hours() {
    let out = scratch("sine").join("out.wav");
    for (rate, start) in [(44100, 0), (44100, 36000), (48000, 0), (48000, 36000)] {
        let options = format!("--frequency 440 --seconds 2 --start {start} --rate {rate}");
        let (written_rate, samples) = render("sine", &out, &options);
        assert_eq!((written_rate as usize, samples.len()), (rate, 2 * rate));
        // Whole and half seconds hold whole cycles of 440 Hz.
        let ideal = |frame| 0.5 * (TAU * 440.0 * frame as f64 / rate as f64).sin();
        let db = match_db(&samples[rate / 2..][..rate], ideal);
        assert!(db > 100.0, "{db} dB with {options}");
    }
}

/// The page of version 0.1.0 saved it: the built-in `fm` under a comment.
#[test]
fn a_patch_file_of_the_first_release_plays() {
    let out = scratch("released").join("out.wav");
    let (_, saved) = render("tests/browser/stored-format-1/patch.wgsl", &out, "--seconds 0.25");
    assert!(saved == render("fm", &out, "--seconds 0.25").1);
}

#[test]
fn start_gives_a_later_part_of_the_same_note() {
    let out = scratch("start").join("out.wav");
    let (_, whole) = render("fm", &out, "--seconds 0.5");
    let (_, later) = render("fm", &out, "--seconds 0.25 --start 0.25");
    assert!(whole[12000..] == later);
}

#[test]
fn a_patch_can_be_a_file() {
    let folder = scratch("file");
    let patch = folder.join("fifth.wgsl");
    std::fs::write(&patch, "fn voice(v: Voice) -> vec2f { return vec2f(sine(partial(1.5))); }").unwrap();
    let (_, samples) = render(patch.to_str().unwrap(), &folder.join("out.wav"), "--seconds 0.5 --gain 0.8");
    assert!((amplitude(&samples, 660.0) - 0.8).abs() < 1e-3);
}

#[test]
fn bad_input_is_explained_and_leaves_an_existing_file_alone() {
    let folder = scratch("bad");
    let (out, typo) = (folder.join("out.wav"), folder.join("typo.wgsl"));
    std::fs::write(&out, "precious").unwrap();
    std::fs::write(&typo, "fn voice(v: Voice) -> vec2f {\n    return nothing;\n}").unwrap();
    for (patch, options, explanation) in [
        ("organ", "", "organ: no such file, and not one of sine, square"),
        (typo.to_str().unwrap(), "", "typo.wgsl: line 2"),
        ("sine", "--seconds -1", "0 or more"),
        ("sine", "--seconds 1e9", "at most"),
        ("sine", "--start 1e300", "too far"),
        ("sine", "--frequency 30000", "half the sample rate"),
        ("sine", "--rate 0", "sample rate"),
    ] {
        let output = run(patch, &out, options);
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && complaint.contains(explanation), "{complaint}");
        assert_eq!(std::fs::read(&out).unwrap(), b"precious");
    }
}
