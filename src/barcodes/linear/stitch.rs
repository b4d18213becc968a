//! Joins the start of a symbol from one slice of its height to its end from another.
//!
//! A slanting crease, pen stroke or sticker spoils every slice, but each in another place.

use super::evidence::Doubt;
use super::numbers::range;
use super::profile::Profile;
use super::scanline::{Edges, Scanline, starts};
use super::snap::{self, Character, Matcher, Walk};
use super::symbol::Symbol;
use super::symbology::{SYMBOLOGIES, Symbology};
use crate::barcodes::Options;

/// The mean of the slices shows this many characters at its two ends, or a symbology is not tried.
const MIN_CHARACTERS: usize = 4;
/// Where nothing fixes a symbol's length, the two parts must meet within this share of a character's width, so
/// that none is lost or doubled.
const MAX_OFFSET: f32 = 0.4;
/// Where the length is fixed, parts that miss each other are mostly a crease, and that counts only for this share.
const FIXED_OFFSET_SHARE: f32 = 0.5;

/// The characters from one end of a symbol on, placed in the strip's columns.
struct Part<'a> {
    characters: Vec<Character>,
    slice: &'a Scanline,
    is_dark: bool,
}

/// The parts from the left and from the right end, for one of [`SYMBOLOGIES`].
struct Parts<'a> {
    symbology: usize,
    sides: [Vec<Part<'a>>; 2],
}

/// The symbols that parts of `slices` make together. Their `mean` says which symbologies are worth the work.
pub(super) fn read(mean: &Scanline, slices: &[&Scanline], edges: Edges, options: &Options) -> Vec<Symbol> {
    let wanted = (0..SYMBOLOGIES.len()).filter(|&index| SYMBOLOGIES[index].is_wanted(options));
    let mut in_mean: Vec<Parts> = wanted.map(Parts::new).collect();
    add_parts(&mut in_mean, mean, edges);
    let longest = |parts: &Vec<Part>| parts.iter().map(|part| part.characters.len()).max().unwrap_or(0);
    in_mean.retain(|parts| parts.sides.iter().map(longest).sum::<usize>() >= MIN_CHARACTERS);

    let mut all: Vec<Parts> = in_mean.iter().map(|parts| Parts::new(parts.symbology)).collect();
    for slice in slices.iter().filter(|_| !in_mean.is_empty()) {
        add_parts(&mut all, slice, edges);
    }
    let joined = |Parts { symbology, sides: [lefts, rights] }: &Parts| {
        join(lefts, rights, &SYMBOLOGIES[*symbology], options)
    };
    // What one slice shows whole is judged as that slice's read. Joining it up again proves no more.
    let is_in_one_slice = |symbol: &Symbol| {
        let mut whole = [Edges::Weighed, Edges::Coarse]
            .into_iter()
            .flat_map(|edges| slices.iter().flat_map(move |slice| slice.measure(edges, options)));
        whole.any(|other| other.payload() == symbol.payload())
    };
    all.iter().filter_map(joined).filter(|symbol| !is_in_one_slice(symbol)).collect()
}

/// Adds the parts that begin at any quiet zone in `slice`.
fn add_parts<'a>(all: &mut [Parts<'a>], slice: &'a Scanline, edges: Edges) {
    let (runs, Profile { first_column, samples, .. }) = (slice.runs(edges), &slice.profile);
    let (left, right) = (*first_column as f32, (first_column + samples.len()) as f32);
    for (side, runs) in [runs, &runs.mirrored()].into_iter().enumerate() {
        let matcher = Matcher::new(runs);
        for first in starts(runs) {
            for parts in all.iter_mut() {
                // Symbologies stand in pairs, one for each direction.
                let Walk { mut characters, is_whole, .. } =
                    matcher.walk(first, &SYMBOLOGIES[parts.symbology ^ side]);
                // The far end belongs to the other part.
                characters.truncate(characters.len() - usize::from(is_whole));
                for Character { from, to, .. } in &mut characters {
                    (*from, *to) =
                        if side == 0 { (left + *from, left + *to) } else { (right - *to, right - *from) };
                }
                if !characters.is_empty() {
                    parts.sides[side].push(Part { characters, slice, is_dark: runs.is_dark(first) });
                }
            }
        }
    }
}

impl Parts<'_> {
    fn new(symbology: usize) -> Self {
        Self { symbology, sides: Default::default() }
    }
}

impl Part<'_> {
    /// Its first character, its first two and so on: how many, the last of them, and their summed errors.
    fn beginnings(&self) -> impl Iterator<Item = (usize, &Character, f32)> {
        self.characters.iter().enumerate().scan(0.0, |error, (index, character)| {
            *error += character.error;
            Some((index + 1, character, *error))
        })
    }
}

/// The symbol from the beginnings of two parts that meet and have the least error. Its checks have no say in that.
fn join(lefts: &[Part], rights: &[Part], symbology: &Symbology, options: &Options) -> Option<Symbol> {
    let (mut least_error, mut best) = (f32::INFINITY, None);
    for (left, right) in lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right))) {
        if left.is_dark != right.is_dark {
            continue;
        }
        for (i, a, left_error) in left.beginnings() {
            for (j, b, right_error) in right.beginnings() {
                let offset = 2.0 * (a.to - b.from).abs() / (a.to - a.from + b.to - b.from);
                let meet = if symbology.repeats {
                    offset < MAX_OFFSET && i + j > 2
                } else {
                    offset < 1.0 && i + j == symbology.slots.len()
                };
                let error = (left_error + right_error) / (i + j) as f32;
                if meet && error < least_error {
                    least_error = error;
                    best = Some((offset, left, &left.characters[..i], &right.characters[..j]));
                }
            }
        }
    }
    let (offset, left, ours, theirs) = best?;
    let characters: Vec<_> = ours.iter().chain(theirs.iter().rev()).copied().collect();
    let mut symbol = snap::symbol(&characters, symbology, options)?;

    // For each character, the parts that have it in its place, and those that have another there as clearly.
    let votes = |(index, own): (usize, &Character)| {
        let places = [(lefts, index), (rights, characters.len() - 1 - index)].into_iter();
        let others =
            places.flat_map(|(parts, index)| parts.iter().filter_map(move |part| part.characters.get(index)));
        others.filter(|other| other.from < own.to && own.from < other.to).fold(
            (0.0, 0.0),
            |(same, unlike), other| {
                if other.value == own.value {
                    (same + 1.0, unlike)
                } else {
                    (same, unlike + 1.0 - other.ambiguity)
                }
            },
        )
    };
    let votes: Vec<(f32, f32)> = characters.iter().enumerate().map(votes).collect();
    symbol.doubts.raise(&[
        (Doubt::Stitched, 1.0),
        (Doubt::LengthError, offset * if symbology.repeats { 1.0 } else { FIXED_OFFSET_SHARE }),
        (Doubt::FewVotes, range(votes.iter().map(|(same, _)| 1.0 / same)).1),
        (Doubt::Dissent, range(votes.iter().map(|(same, unlike)| unlike / same)).1),
        (Doubt::Inverted, f32::from(!left.is_dark)),
    ]);
    let shift = left.slice.profile.first_column as f32;
    Symbol { start: symbol.start - shift, end: symbol.end - shift, ..symbol }
        .in_strip(&left.slice.profile, symbology.seen_modules)
}
