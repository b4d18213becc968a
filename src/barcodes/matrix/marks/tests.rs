//! Marks are told from grain and glints, and what is not a symbol is given up before it is redrawn.

use std::cell::Cell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::*;

const PITCH_PX: i32 = 6;
const SIDE_PX: usize = 480;

/// From 0 to 1.
fn random(at: IVec2) -> f32 {
    f32::from(BuildHasherDefault::<DefaultHasher>::new().hash_one(at) as u8) / 255.0
}

/// How often a picture is redrawn whose cells, counted from its middle, hold dots of `depth` from 0 to 1.
fn drawings(depth: impl Fn(IVec2) -> f32) -> usize {
    let level = |index: usize| {
        let at = ivec2((index % SIDE_PX) as i32, (index / SIDE_PX) as i32) - SIDE_PX as i32 / 2;
        let within = at.rem_euclid(IVec2::splat(PITCH_PX)).as_vec2() - 2.5;
        let dot = depth(at.div_euclid(IVec2::splat(PITCH_PX))) * (2.7 - within.length()).clamp(0.0, 1.0);
        (180.0 + 20.0 * random(at) - 120.0 * dot) as u8
    };
    let plane =
        Plane { width: SIDE_PX, height: SIDE_PX, levels: (0..SIDE_PX * SIDE_PX).map(level).collect() };
    let (focus, count) = (Quad::rectangle(Vec2::splat(170.0), Vec2::splat(310.0)), Cell::new(0));
    let mut findings = Findings { budget: 10_000, ..Findings::default() };
    read(&Raster::new(plane).unwrap(), &focus, &mut findings, |_, _, _| count.set(count.get() + 1));
    count.get()
}

fn within(reach: i32, cell: IVec2) -> f32 {
    f32::from(cell.abs().max_element() < reach)
}

#[test]
fn a_patch_of_random_dots_is_redrawn() {
    assert!(drawings(|cell| within(11, cell) * random(cell).round()) > 0);
}

#[test]
fn bare_grain_is_not_redrawn() {
    assert_eq!(drawings(|_| 0.0), 0);
}

#[test]
fn dots_without_a_quiet_zone_are_not_redrawn() {
    assert_eq!(drawings(|cell| random(cell).round()), 0);
}

#[test]
fn dots_that_repeat_are_not_redrawn() {
    assert_eq!(drawings(|cell| within(11, cell) * random(cell.rem_euclid(IVec2::splat(3))).round()), 0);
}

#[test]
fn dots_that_are_all_of_one_kind_are_not_redrawn() {
    let depth = |cell: IVec2| 0.5 + 4.0 * (random(cell) - 0.5).powi(3);
    assert_eq!(drawings(|cell| within(11, cell) * depth(cell)), 0);
}

/// How many cells of a random symbol are mistaken, by their plain grey and then by the model. `flaw` adds to a
/// sample, given its place and whether its cell is marked.
fn mistakes(flaw: impl Fn(IVec2, bool) -> f32) -> [usize; 2] {
    let size = IVec2::splat(30);
    let weights = Grid::from_fn(size, |cell| within(12, cell - size / 2));
    let marks = Grid::from_fn(size, |cell| weights.at(cell) * random(cell).round());
    let samples = Grid::from_fn(size * SAMPLES, |at| {
        let (mark, place) = (marks.at(at / SAMPLES), at % SAMPLES);
        let is_middle = place.min_element() > 0 && place.max_element() < SAMPLES - 1;
        mark * f32::from(is_middle) + 0.2 * random(at + 1000) + flaw(at, mark > 0.0)
    });
    let cells = Patches::of(&samples, IVec2::ZERO, size);
    let middle = Vec4::new(0.0, 0.25, 0.25, 0.0);
    let greys = cells.matched(&[Vec4::ZERO, middle, middle, Vec4::ZERO]).map(|grey| grey - 0.6);
    let modelled = model::matches(&cells, &greys, &weights).unwrap();
    [greys, modelled].map(|matches| {
        let is_wrong = matches.zip(&marks, |value, mark| f32::from((value > 0.0) != (mark > 0.0)));
        is_wrong.zip(&weights, |wrong, weight| wrong * weight).values.iter().sum::<f32>() as usize
    })
}

#[test]
fn marks_are_told_from_grain_as_deep_as_they_are() {
    let [by_grey, by_model] = mistakes(|at, _| 2.0 * random(ivec2(at.x + at.y, -1)) - 1.0);
    assert!(by_grey > 20 && by_model < 3, "{by_grey} and {by_model}");
}

#[test]
fn a_mark_whose_glint_cancels_its_shade_is_still_a_mark() {
    let glints = |at: IVec2| at % SAMPLES == IVec2::ONE && random(at) < 0.08;
    let [by_grey, by_model] = mistakes(|at, is_marked| -4.0 * f32::from(is_marked && glints(at)));
    assert!(by_grey > 10 && by_model < 3, "{by_grey} and {by_model}");
}
