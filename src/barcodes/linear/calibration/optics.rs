//! What perspective, a lens and a sensor make of a label.

use std::ops::Range;

use glam::vec2;

use super::damage::Damage;
use super::mark::{Mark, Paint};
use super::photo::{Photo, convolved, gaussian, kernel};
use super::print::{CELLS, Print};
use super::random::Random;
use crate::barcodes::linear::numbers::interpolate;
use crate::geometry::Quad;

/// The label as a camera without faults would see it.
pub(super) fn project(
    print: &Print,
    outlined: Range<f32>,
    framed: Range<f32>,
    is_mirrored: bool,
    has: &dyn Fn(Damage) -> bool,
    random: &mut Random,
) -> Photo {
    let size = print.size;
    let module_px =
        if has(Damage::Tiny) { random.within(1.0..1.6) } else { random.within(1.25..1.9).powi(2) };
    let beside = vec2(40.0, 4.0 + 0.3 * size.y);
    let row_px = (size.y * module_px / 26.0).max(2.0);
    let count = ((size + 2.0 * beside) * module_px / vec2(1.0, row_px)).as_usizevec2();
    // From the seen share of the symbol's length, -1 to 1, to the printed one: perspective, and a can.
    let taper = random.about(0.12);
    let (turn, facing) =
        if has(Damage::Curve) { (random.within(0.3..0.85), random.about(0.3)) } else { (0.05, 0.0) };
    let unrolled = |seen: f32| {
        let (sine, limit) = (seen * turn * (1.0 - f32::abs(facing) / 2.0) + facing * turn / 2.0, 0.97);
        sine.clamp(-limit, limit).asin() + 4.0 * (sine - sine.clamp(-limit, limit))
    };
    let printed = |x: usize| {
        let seen = 2.0 * (x as f32 / module_px - beside.x) / size.x - 1.0;
        let seen = seen + taper * (seen.clamp(-2.0, 2.0).powi(2) - 1.0);
        size.x * (unrolled(seen) - unrolled(-1.0)) / (unrolled(1.0) - unrolled(-1.0))
    };
    let straight: Vec<f32> = (0..=count.x).map(printed).collect();
    let (lean, bow) = (random.about(0.07), random.about(if has(Damage::Curve) { 6.0 } else { 0.5 }));
    // A crease swallows some modules over a short way, and casts a line of shade or of light.
    let (swallowed, fold) =
        (random.within(0.3..2.0).powi(2) * f32::from(has(Damage::Crease)), random.within(1.0..5.0));
    let crease = Mark {
        centre: size * vec2(random.within(0.05..0.95), 0.5),
        half: vec2(random.within(0.3..2.0) + swallowed / 2.0, 1e3),
        slant: random.about(1.0) * random.within(0.0..1.0),
        softness: 1.0,
        paint: if random.chance(0.6) {
            Paint::Shade(random.within(0.4..1.0))
        } else {
            Paint::Glare(random.within(0.0..0.5))
        },
    };
    let row = |index: usize| {
        let y = (index as f32 + 0.5) * row_px / module_px - beside.y;
        let (down, creased) = (y - size.y / 2.0, crease.centre.x + crease.slant * (y - size.y / 2.0));
        let shift = lean * down + bow * (down / size.y).powi(2);
        let places: Vec<f32> = straight
            .iter()
            .map(|x| x + shift + swallowed * ((x - creased) / fold).clamp(-0.5, 0.5))
            .collect();
        let mut row = vec![print.paper; count.x];
        if let Some((_, totals)) = print.rows.iter().find(|(bottom, _)| (0.0..*bottom).contains(&y)) {
            let totals: Vec<f32> = places.iter().map(|x| interpolate(totals, (x + 1.0) * CELLS)).collect();
            for (level, (totals, places)) in row.iter_mut().zip(totals.windows(2).zip(places.windows(2))) {
                *level +=
                    (print.ink - print.paper) * (totals[1] - totals[0]) / (places[1] - places[0]).max(1e-3);
            }
        }
        let marks = print.marks.iter().chain(has(Damage::Crease).then_some(&crease));
        marks.for_each(|mark| mark.draw(&mut row, &places[1..], y));
        if is_mirrored {
            row.reverse();
        }
        row
    };
    let rows = (0..count.y).map(row).collect();
    let seen = |places: Range<f32>| {
        let [from, to] =
            [places.start, places.end].map(|x| match straight.partition_point(|&other| other < x) {
                0 => -1e3,
                index if index > count.x => count.x as f32 + 1e3,
                index => index as f32,
            });
        if is_mirrored { (count.x as f32 - to, count.x as f32 - from) } else { (from, to) }
    };
    let ((from, to), (left, right)) = (seen(outlined), seen(framed));
    let origin = vec2(-left, 1e3);
    let slack =
        |random: &mut Random| vec2(to - from, size.y * module_px) * vec2(0.04, 0.08) * random.normal() * 0.7;
    let corners = [vec2(from, beside.y * module_px), vec2(to, (beside.y + size.y) * module_px)];
    let [min, max] = corners.map(|corner| origin + corner + slack(random));
    Photo {
        rows,
        row_px,
        origin,
        frame: vec2(right - left, 4e3).as_uvec2(),
        region: Quad::rectangle(min, max),
        module_px,
    }
}

/// Adds what a lens, a sensor and a phone's processing do.
pub(super) fn expose(photo: &mut Photo, has: &dyn Fn(Damage) -> bool, random: &mut Random) {
    let (module_px, width) = (photo.module_px, photo.rows[0].len());
    let mut blurs = vec![gaussian(random.within(0.35..if has(Damage::Tiny) { 0.7 } else { 1.1 }))];
    if has(Damage::Defocus) {
        let deviation = module_px * random.within(0.45..1.6);
        let rim = random.within(0.2..0.7);
        let disc =
            kernel(2.0 * deviation, |distance| (4.0 - (distance / deviation).powi(2)).max(0.0).powf(rim));
        blurs.push(if random.chance(0.5) { disc } else { gaussian(deviation) });
    }
    if has(Damage::Shake) {
        let (reach, uneven) = (module_px * random.within(0.4..1.9), random.about(0.8));
        blurs.push(kernel(reach, |at| {
            (reach + 0.5 - at.abs()).clamp(0.0, 1.0) * (1.0 + uneven * at / (reach + 1.0))
        }));
    }
    let (gain, radius) = match (has(Damage::Halo), random.chance(0.4)) {
        (true, _) => (random.within(0.8..3.0), random.within(0.8..3.0)),
        (_, is_sharpened) => (f32::from(is_sharpened) * random.within(0.1..0.9), random.within(0.7..2.0)),
    };
    let (exposure, noise) = if has(Damage::LowLight) {
        (random.within(0.1..0.4), random.within(0.012..0.04))
    } else {
        (random.within(0.8..1.15), random.within(0.003..0.025))
    };
    let (tilt, is_linear) = (random.about(0.35), random.chance(0.5));
    let (ripple, pitch) =
        (random.within(0.05..0.25) * f32::from(has(Damage::Moire)), random.within(0.15..2.5));
    let lights = (0..2 * width).map(|x| exposure * (1.0 + ripple * (x as f32 * pitch).sin()));
    let (lights, drift) = (lights.collect::<Vec<_>>(), random.within(0.0..3.0));
    // Compression and demosaicing leave errors that rows share.
    let shared = random.within(0.0..0.16).powi(2) * exposure;
    let shared = convolved(&(0..width).map(|_| shared * random.normal()).collect::<Vec<_>>(), &gaussian(0.8));
    let (noise, halo) = (noise / photo.row_px.sqrt(), gaussian(radius));
    let noises: Vec<f32> = (0..4 * width).map(|_| noise * random.normal()).collect();

    for (index, row) in photo.rows.iter_mut().enumerate() {
        // Light adds up before a tone curve bends it.
        if is_linear {
            row.iter_mut().for_each(|level| *level *= *level);
        }
        blurs.iter().for_each(|blur| *row = convolved(row, blur));
        if is_linear {
            row.iter_mut().for_each(|level| *level = level.max(0.0).sqrt());
        }
        let (lights, noises) = (
            &lights[(drift * index as f32) as usize % width..],
            &noises[random.bits() as usize % (3 * width)..],
        );
        for (x, level) in row.iter_mut().enumerate() {
            let lit = *level * lights[x] * (1.0 + tilt * (x as f32 / width as f32 - 0.5));
            *level = (lit + noises[x] + shared[x]).min(1.0);
        }
        if gain > 0.0 {
            let around = convolved(row, &halo);
            row.iter_mut()
                .zip(around)
                .for_each(|(level, around)| *level = (*level + gain * (*level - around)).clamp(0.0, 1.0));
        }
    }
}
