//! Prints a label, spoils it and photographs it. Places on the label are in modules from the symbol's top-left.

use glam::vec2;

use super::mark::Mark;
use super::optics::{expose, project};
use super::photo::Photo;
use super::print::{print, spoil};
use super::random::Random;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Damage {
    None,
    Defocus,
    Shake,
    InkSpread,
    DeadLines,
    Crease,
    Curve,
    Glare,
    Finger,
    Pen,
    Sticker,
    CutEnd,
    Moire,
    Halo,
    LowLight,
    Shadow,
    Tiny,
}

impl Damage {
    pub const ALL: [Self; 17] = {
        use Damage::*;
        [
            None, Defocus, Shake, InkSpread, DeadLines, Crease, Curve, Glare, Finger, Pen, Sticker, CutEnd,
            Moire, Halo, LowLight, Shadow, Tiny,
        ]
    };
    /// These cause most wrong reads, and are drawn twice as often.
    const TWICE: [Self; 3] = [Self::Defocus, Self::Glare, Self::Sticker];

    fn any(random: &mut Random) -> Self {
        let all = [&Self::ALL[..], &Self::TWICE].concat();
        all[random.bits() as usize % all.len()]
    }
}

/// A picture of a symbol with these `rows`, its chief damage, and whether an end was erased without a trace.
pub(super) fn photograph(
    rows: &[(f32, Vec<f32>)],
    may_mirror: bool,
    random: &mut Random,
) -> (Photo, Damage, bool) {
    let damages = [Damage::any(random), if random.chance(0.3) { Damage::any(random) } else { Damage::None }];
    let has = |damage: Damage| damages.contains(&damage);
    let mut print = print(rows, &has, random);
    let size = print.size;
    // The stretch that the localizer outlines, and the one that the frame shows.
    let (mut outlined, mut framed) = (0.0..size.x, -1e3..1e3 + size.x);
    let is_erased = has(Damage::CutEnd) && random.chance(0.6);
    if has(Damage::CutEnd) {
        let (at, is_left) = (size.x * random.within(0.01..0.5), random.chance(0.5));
        outlined = if is_left { at..size.x } else { 0.0..size.x - at };
        let (edge, beyond) = if is_left { (at, -1e3) } else { (size.x - at, 1e3) };
        if is_erased {
            let level = if random.chance(0.6) { print.paper } else { random.within(0.1..1.0) };
            let cover = Mark::patch(vec2(edge, -50.0), vec2(edge + beyond, size.y + 50.0), level);
            print.marks.push(Mark { slant: random.about(0.2).powi(3) * 25.0, ..cover });
        } else if is_left {
            framed.start = edge;
        } else {
            framed.end = edge;
        }
    } else if random.chance(0.1) {
        framed = -random.within(2.0..20.0)..size.x + random.within(2.0..20.0);
    }
    let first_cover = print.marks.len();
    damages.iter().for_each(|&damage| spoil(&mut print, damage, random));
    // What parts the bars may part their region too.
    if let Some(Mark { centre, half, .. }) = print.marks.get(first_cover)
        && half.x > 3.0
        && (0.1..0.9).contains(&(centre.x / size.x))
        && !has(Damage::CutEnd)
        && random.chance(0.3)
    {
        outlined = if centre.x < size.x / 2.0 { centre.x..size.x } else { 0.0..centre.x };
    }
    let mut photo = project(&print, outlined, framed, may_mirror && random.chance(0.5), &has, random);
    expose(&mut photo, &has, random);
    photo.module_px *= random.within(0.7..1.4);
    (photo, damages[0], is_erased)
}
