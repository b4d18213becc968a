use std::f32::consts::{PI, TAU};

use shaderlens::glam::{Affine2, Vec2};
use shaderlens::gpu::{Layout, Picture};
use shaderlens::{Lens, Options, block_on};

use crate::common::gpu;
use crate::film::{FRAME_SECONDS, SIZE, shoot, stage};

const FRAMES: u32 = 240;

/// Half a second, in which the camera moves on by up to a frame's width.
const CUT_FRAMES: u32 = 15;

/// How a count ended, as lists of texts.
#[derive(Default)]
struct Outcome {
    stocked: Vec<String>,
    counted: Vec<String>,
    unsure: Vec<String>,
}

impl Outcome {
    fn is_exact(&self) -> bool {
        self.counted == self.stocked
    }

    /// Whether no product is counted too often, and each that is missing is unsure.
    fn is_honest(&self) -> bool {
        self.stocked.iter().all(|text| {
            let times = |list: &[String]| list.iter().filter(|other| *other == text).count();
            (times(&self.counted)..=times(&self.counted) + times(&self.unsure))
                .contains(&times(&self.stocked))
        })
    }
}

/// How a shelf is filmed.
struct Hand {
    /// How far along the shelf the camera is at a frame, from 0 to 1.
    along: fn(u32, f32) -> f32,
    /// The share of a frame for which the shutter is open.
    exposure: f32,
    /// The time that the lens is given for a frame, in frames.
    stamp: fn(u32) -> f64,
}

const SMOOTH: Hand = Hand {
    along: |_, frame| 0.5 - 0.5 * (TAU * frame / FRAMES as f32).cos(),
    exposure: 0.02,
    stamp: f64::from,
};

/// The same on a busy device: two frames come close together, and then the video stalls for five frames' time.
const SMOOTH_BUT_STALLING: Hand = Hand {
    stamp: |frame| f64::from(frame + frame / 20 * 5) + if frame % 20 == 18 { 0.5 } else { 0.0 },
    ..SMOOTH
};

/// Rests for 8 frames, then moves on by 100 to 550 pixels in 4, which are a blur.
const JERKY: Hand = Hand {
    along: |seed, frame| {
        let stop =
            |index: f32| ((index + 0.35 * (index * 2.4 + seed as f32).sin() - 0.35) / 18.0).clamp(0.0, 1.0);
        let (index, moved) = ((frame / 12.0).floor(), ((frame % 12.0 - 8.0) / 4.0).max(0.0));
        stop(index) + (stop(index + 1.0) - stop(index)) * (0.5 - 0.5 * (PI * moved).cos())
    },
    exposure: 0.3,
    ..SMOOTH
};

/// The same in bright light. No frame is blurred, so optical flow never loses its place, but it can misjudge it.
const JERKY_AND_SHARP: Hand = Hand { exposure: SMOOTH.exposure, ..JERKY };

/// Films 60 products, on a `kind` of shelf from `stages.py`. From the frame `reload` a new lens goes on from the old
/// one's map, and at the frame `cut` the video breaks off. The lens has no GPU, as in a browser by default.
fn count(kind: &str, seed: u32, hand: &Hand, reload: u32, cut: u32) -> Outcome {
    let (shelf, truth) = stage(kind, seed).remove(0);
    let options = Options { barcodes: Some(Default::default()), count: true, ..Default::default() };
    let mut lens = Lens::without_gpu(options.clone()).unwrap();
    let wobble = |frame: f32, rate: f32| (frame * rate + seed as f32 * rate * 97.0).sin();
    let view = |frame: f32| {
        let x =
            740.0 + (hand.along)(seed, frame) * (shelf.size().x as f32 - 1480.0) + 6.0 * wobble(frame, 0.9);
        let center = Vec2::new(x, 500.0 + 30.0 * wobble(frame, 0.11) + 4.0 * wobble(frame, 1.3));
        let zoom = Vec2::splat(1.0 + 0.07 * wobble(frame, 0.07));
        Affine2::from_scale_angle_translation(zoom, 0.05 * wobble(frame, 0.13), center)
            * Affine2::from_translation(-SIZE.as_vec2() / 2.0)
    };
    let mut end =
        Outcome { stocked: serde_json::from_value(truth["texts"].clone()).unwrap(), ..Outcome::default() };
    for frame in (0..FRAMES).filter(|frame| !(cut..cut + CUT_FRAMES).contains(frame)) {
        if frame == reload {
            let count_map = lens.count_map();
            lens = Lens::without_gpu(options.clone()).unwrap();
            lens.resume_count(&count_map).unwrap();
        }
        let at = frame as f32;
        let image = shoot(&shelf, view(at), view(at + hand.exposure), 0.85 + 0.15 * wobble(at, 0.2));
        let pixels = block_on(gpu().read(&image)).unwrap();
        let levels: Vec<u8> = pixels.texels::<[u8; 4]>().iter().map(|rgba| rgba[0]).collect();
        let picture = Picture::new(SIZE.x, SIZE.y, Layout::Gray, &levels).unwrap();
        let found = block_on(lens.track(&picture, (hand.stamp)(frame) * FRAME_SECONDS)).unwrap();
        let changes = [
            (&mut end.counted, found.counted, found.uncounted),
            (&mut end.unsure, found.unsure, found.settled),
        ];
        for (list, joining, leaving) in changes {
            list.extend(joining.into_iter().map(|code| code.text));
            for code in leaving {
                list.remove(list.iter().position(|text| *text == code.text).unwrap());
            }
        }
    }
    end.stocked.sort();
    end.counted.sort();
    println!(
        "seed {seed}: counted {} of {}, {} unsure",
        end.counted.len(),
        end.stocked.len(),
        end.unsure.len()
    );
    end
}

#[test]
fn a_shelf_panned_there_and_back_is_counted_once_despite_a_reload_and_a_cut() {
    assert!(count("shelf", 1, &SMOOTH, 60, 170).is_exact());
}

#[test]
fn frames_that_are_shown_late_do_not_lose_the_place() {
    let end = count("shelf", 707, &SMOOTH_BUT_STALLING, FRAMES, FRAMES);
    assert!(end.is_exact() && end.unsure.is_empty());
}

/// The share of seeds whose count is exact. Every count must be honest. `SEEDS="$(seq 601 620)"` picks others.
fn sweep(count: impl Fn(u32) -> Outcome) -> f32 {
    let chosen = |text: String| text.split_whitespace().map(|seed| seed.parse().unwrap()).collect();
    let seeds: Vec<u32> = std::env::var("SEEDS").map_or_else(|_| (501..=520).collect(), chosen);
    let outcomes: Vec<_> = seeds.iter().map(|&seed| (seed, count(seed))).collect();
    let wrong: Vec<_> = outcomes.iter().filter(|(_, end)| !end.is_honest()).map(|(seed, _)| seed).collect();
    assert!(wrong.is_empty(), "a wrong number was given as sure on the seeds {wrong:?}");
    outcomes.iter().filter(|(_, end)| end.is_exact()).count() as f32 / seeds.len() as f32
}

#[test]
#[ignore = "a seed sweep, too long for CI"]
fn the_count_is_exact_on_19_of_20_shelves() {
    assert!(sweep(|seed| count("shelf", seed, &SMOOTH, FRAMES, FRAMES)) >= 0.95);
}

#[test]
#[ignore = "a seed sweep, too long for CI"]
fn it_is_exact_on_a_device_that_stalls() {
    assert!(sweep(|seed| count("shelf", seed, &SMOOTH_BUT_STALLING, FRAMES, FRAMES)) >= 0.95);
}

/// A cut among identical products leaves some unsure.
#[test]
#[ignore = "a seed sweep, too long for CI"]
fn it_is_mostly_exact_with_a_reload_and_a_cut_anywhere() {
    let (reload, cut) = (|seed| seed * 37 % FRAMES, |seed| seed * 53 % (FRAMES - CUT_FRAMES));
    assert!(sweep(|seed| count("shelf", seed, &SMOOTH, reload(seed), cut(seed))) >= 0.8);
}

#[test]
#[ignore = "a seed sweep, too long for CI"]
fn a_jerky_hand_is_honest_on_mixed_shelves() {
    sweep(|seed| count("shelf", seed, &JERKY, FRAMES, FRAMES));
}

#[test]
#[ignore = "a seed sweep, too long for CI"]
fn a_jerky_hand_is_honest_on_a_wall_of_one_product() {
    sweep(|seed| count("wall", seed, &JERKY_AND_SHARP, FRAMES, FRAMES));
}
