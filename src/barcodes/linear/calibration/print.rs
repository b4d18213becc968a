//! A symbol on its label, with what lies around it and on top of it.

use std::ops::Range;

use glam::{Vec2, vec2};

use super::damage::Damage;
use super::mark::{Mark, Paint};
use super::random::Random;

/// Cells to a module in the table of ink.
pub(super) const CELLS: f32 = 8.0;

/// A symbol on its label.
pub(super) struct Print {
    /// For each row of the symbol: where it ends, and the ink from its start to each cell.
    pub rows: Vec<(f32, Vec<f32>)>,
    pub size: Vec2,
    pub paper: f32,
    pub ink: f32,
    pub marks: Vec<Mark>,
}

/// A label with a symbol of these `rows`.
pub(super) fn print(rows: &[(f32, Vec<f32>)], has: &dyn Fn(Damage) -> bool, random: &mut Random) -> Print {
    let width = rows.iter().map(|(_, runs)| runs.iter().sum::<f32>()).fold(0.0, f32::max);
    let spread = if has(Damage::InkSpread) { random.within(-0.28..0.33) } else { 0.04 + random.about(0.1) };
    let (jitter, free_height) = (random.within(0.0..0.3).powi(2), random.within(9.0..55.0));
    let dead = if has(Damage::DeadLines) { random.within(1.0..5.0) as usize } else { 0 };
    let dead: Vec<_> = (0..dead).map(|_| (random.within(0.0..width), random.within(0.2..1.0))).collect();
    let mut bottom = 0.0;
    let rows = rows.iter().map(|(height, runs)| {
        let mut cells = vec![0.0; ((width + 2.0) * CELLS) as usize];
        let mut fill = |from: f32, to: f32, ink: f32| {
            let [from, to] = [from, to].map(|at| (at + 1.0) * CELLS);
            for (index, cell) in cells.iter_mut().enumerate().take(to as usize + 1).skip(from as usize) {
                *cell += (ink - *cell) * (to.min(index as f32 + 1.0) - from.max(index as f32)).max(0.0);
            }
        };
        let mut at = 0.0;
        for (index, &run) in runs.iter().enumerate() {
            if index % 2 == 0 && run > 0.0 {
                fill(
                    at - spread + jitter * random.normal(),
                    at + run + spread + jitter * random.normal(),
                    1.0,
                );
            }
            at += run;
        }
        dead.iter().for_each(|&(at, width)| fill(at, at + width, 0.0));
        let mut totals = vec![0.0];
        cells.iter().for_each(|cell| totals.push(totals[totals.len() - 1] + cell / CELLS));
        bottom += if *height > 0.0 { *height } else { free_height / rows.len() as f32 + 4.0 };
        (bottom, totals)
    });
    let rows: Vec<_> = rows.collect();
    let (mut paper, mut ink) = (random.within(0.5..0.95), random.within(0.02..0.2));
    if random.chance(0.04) {
        (paper, ink) = (ink, paper);
    }
    let mut print = Print { rows, size: vec2(width, bottom), paper, ink, marks: Vec::new() };
    surround(&mut print, random);
    print
}

/// Adds what lies around a symbol: its line of text, frames, other print, and the pack behind the label.
fn surround(Print { size, paper, ink, marks, .. }: &mut Print, random: &mut Random) {
    let text = |marks: &mut Vec<Mark>, random: &mut Random, across: Range<f32>, top: f32| {
        for _ in 0..((across.end - across.start) / 3.0) as usize {
            let from = vec2(random.within(across.clone()), top + random.within(0.0..5.0));
            let stroke =
                Mark::patch(from, from + vec2(random.within(0.8..2.5), random.within(2.0..5.0)), *ink);
            marks.push(Mark { slant: random.about(0.4), ..stroke });
        }
    };
    if random.chance(0.7) {
        text(marks, random, -5.0..size.x, size.y + 0.5);
    }
    let pack = if random.chance(0.3) { *paper } else { random.within(0.05..0.95) };
    for (edge, side) in [(0.0, -1.0), (size.x, 1.0)] {
        let quiet = if random.chance(0.25) { random.within(3.0..9.0) } else { random.within(9.0..25.0) };
        let upright = |from: f32, to: f32, above: f32, level: f32| {
            Mark::patch(vec2(edge + side * from, -above), vec2(edge + side * to, size.y + above), level)
        };
        marks.push(upright(quiet, 1e3, 1e3, pack));
        match random.bits() % 12 {
            0 => marks.push(upright(quiet, quiet + random.within(1.0..6.0), 4.0, *ink)),
            1 => {
                let (pitch, above) = (random.within(2.0..8.0), random.within(3.0..40.0));
                let stripe = |index: usize| quiet + index as f32 * pitch;
                marks.extend(
                    (0..12).map(|index| upright(stripe(index), stripe(index) + pitch / 2.0, above, *ink)),
                );
            }
            2 | 3 => {
                let from = if side < 0.0 { -quiet - 32.0 } else { edge + quiet };
                (0..(size.y / 10.0) as usize)
                    .for_each(|line| text(marks, random, from..from + 30.0, 10.0 * line as f32));
            }
            _ => {}
        }
    }
    for (edge, beyond) in [(-random.within(1.0..12.0), -1e3), (size.y + random.within(3.0..16.0), 1e3)] {
        marks.push(Mark::patch(vec2(-1e3, edge), vec2(1e3, beyond), pack));
    }
}

/// Adds what lies on top of a symbol.
pub(super) fn spoil(Print { size, paper, marks, .. }: &mut Print, damage: Damage, random: &mut Random) {
    let count = if matches!(damage, Damage::Pen | Damage::Glare) && random.chance(0.3) { 2 } else { 1 };
    for _ in 0..count {
        let centre = *size * vec2(random.within(-0.03..1.03), random.within(0.0..1.0));
        let slant = random.about(1.0) * random.within(0.0..1.0);
        let (half, softness, paint) = match damage {
            Damage::Glare => {
                let half = vec2(random.within(1.2..4.5).powi(2), size.y * random.within(0.35..1.3).powi(2));
                (half, 1.0, Paint::Glare(random.within(0.3..1.7).powi(2)))
            }
            Damage::Finger => {
                let half = vec2(random.within(4.0..20.0), size.y * random.within(0.3..1.0));
                (half, random.within(0.3..3.0), Paint::Oval(random.within(0.2..0.75)))
            }
            Damage::Pen => {
                (vec2(random.within(0.2..1.2), 2.0 * size.y), 0.4, Paint::Patch(random.within(0.02..0.4)))
            }
            Damage::Sticker => {
                let level =
                    if random.chance(0.4) { *paper } else { (*paper + random.within(-0.3..0.3)).min(1.0) };
                (
                    vec2(random.within(0.9..4.0).powi(2), size.y * random.within(0.3..1.3)),
                    0.3,
                    Paint::Patch(level),
                )
            }
            Damage::Shadow => (
                vec2(random.within(8.0..80.0), 1e3),
                random.within(0.5..10.0),
                Paint::Shade(random.within(0.3..0.8)),
            ),
            _ => return,
        };
        marks.push(Mark { centre, half, slant, softness, paint });
    }
}
