//! Aztec codes: from a square bullseye to a payload (ISO/IEC 24778).

use glam::{IVec2, Vec2, ivec2};

use super::correction::{Word, data_words};
use super::grid::{Grid, ORIENTATIONS};
use super::raster::Raster;
use super::reed_solomon::{EIGHT_BITS, FOUR_BITS, SIX_BITS, TEN_BITS, TWELVE_BITS};
use super::symbol::{Decoded, Findings, Placement, Symbol};
use super::targets::{Surroundings, Target};
use crate::barcodes::format::Format;
use crate::barcodes::payload::Payload;
use crate::geometry::Quad;
use crate::sort::Sort;

/// The ring that holds the mode message, in modules from the centre.
const COMPACT_RING: i32 = 5;
const FULL_RING: i32 = 7;
/// A full-size symbol has a reference line after every this many modules from its centre.
const BETWEEN_REFERENCE_LINES: i32 = 15;
/// Ten of the twelve orientation marks.
const MIN_ORIENTATION_FIT: f32 = 0.6;
/// Correcting a large symbol is slow, so its reference lines must vouch for it first.
const MIN_REFERENCE_FIT: f32 = 0.5;
/// The axes of a ring's four sides, clockwise from the top.
const SIDES: [[IVec2; 2]; 4] = [ORIENTATIONS[0], ORIENTATIONS[1], ORIENTATIONS[2], ORIENTATIONS[3]];

/// Reads the Aztec code or rune around `bullseye`, if it is of a `wanted` format.
pub fn read(picture: &Raster, bullseye: &Target, wanted: impl Fn(Format) -> bool, findings: &mut Findings) {
    let is_inverted = bullseye.is_core_dark;
    let Some(surroundings) = Surroundings::read(picture, bullseye.to_pixels, is_inverted) else { return };
    let mut guesses = Vec::new();
    for axes in ORIENTATIONS {
        let modules = surroundings.view(axes, FULL_RING);
        for ring in [COMPACT_RING, FULL_RING] {
            let fit = modules.agreement(orientation_marks(ring).map(|(at, is_ink)| (at + FULL_RING, is_ink)));
            if fit > MIN_ORIENTATION_FIT && modules.agreement(outer_rings(ring)) > MIN_ORIENTATION_FIT {
                let mode = ModeMessage::read(&modules, ring).filter(|_| wanted(Format::Aztec));
                guesses.extend(mode.map(|mode| (fit, mode, axes)));
                if ring == COMPACT_RING
                    && wanted(Format::AztecRune)
                    && let Some(payload) = rune(&modules)
                {
                    let (local, reach) = (surroundings.anchor(axes, 0).local, Vec2::splat(ring as f32 + 0.5));
                    let corners = Quad::rectangle(-reach, reach).map(|at| local.transform_point2(at));
                    return findings.symbols.push(Symbol { payload, corners });
                }
            }
        }
    }
    guesses.order_by(|a, b| b.0.total_cmp(&a.0));
    let found = guesses.into_iter().take(2).find_map(|(_, mode, axes)| {
        let anchors = vec![surroundings.anchor(axes, mode.side() / 2)];
        let placement = Placement { size: IVec2::splat(mode.side()), anchors, is_inverted };
        placement.read(picture, findings, &|modules| mode.decode(modules).map(Decoded::upright))
    });
    findings.symbols.extend(found);
}

/// The three modules at each corner of the mode ring: three, two, one and none of them are ink.
fn orientation_marks(ring: i32) -> impl Iterator<Item = (IVec2, bool)> {
    const INK: [[bool; 3]; 4] = [[true; 3], [false, true, true], [true, false, false], [false; 3]];
    SIDES.into_iter().zip(INK).flat_map(move |([across, down], ink)| {
        let corner = -ring * (across + down);
        [corner + down, corner, corner + across].into_iter().zip(ink)
    })
}

/// The light and the dark ring just inside the mode ring, around the module `FULL_RING`.
fn outer_rings(ring: i32) -> impl Iterator<Item = (IVec2, bool)> {
    let square = |radius: i32| {
        let side = move |[across, down]: [IVec2; 2]| {
            (-radius..radius).map(move |i| FULL_RING + across * i + down * radius)
        };
        SIDES.into_iter().flat_map(side).map(move |at| (at, radius % 2 == 0))
    };
    square(ring - 2).chain(square(ring - 1))
}

/// The four-bit words of the mode ring, clockwise from the top. `modules` has its centre at `FULL_RING`.
fn mode_words(modules: &Grid, ring: i32) -> Vec<Word> {
    let offsets = (2 - ring..=ring - 2).filter(|&offset| ring == COMPACT_RING || offset != 0);
    let side =
        |[across, down]: [IVec2; 2]| offsets.clone().map(move |i| FULL_RING + across * i - down * ring);
    let places: Vec<IVec2> = SIDES.into_iter().flat_map(side).collect();
    places.chunks(4).map(|four| modules.word(four.iter().copied())).collect()
}

/// A rune is a compact symbol's core alone, whose mode message is a number with every second bit inverted.
fn rune(modules: &Grid) -> Option<Payload> {
    const INVERTED: u16 = 0b1010;
    /// Five check words could mend two, but nothing else vouches for a rune. With one, a random ring passes
    /// once in 10,000.
    const MOST_ERRORS: usize = 1;
    let nibbles: Vec<u16> =
        mode_words(modules, COMPACT_RING).iter().map(|word| word.value ^ INVERTED).collect();
    let (nibbles, errors) = FOUR_BITS.corrected(&nibbles, nibbles.len() - 2, &[])?;
    (errors <= MOST_ERRORS).then(|| Payload::from_aztec_rune((nibbles[0] << 4 | nibbles[1]) as u8))
}

/// The symbol's size and its number of data words, which the ring around the bullseye declares.
struct ModeMessage {
    is_compact: bool,
    layers: i32,
    data_count: usize,
}

impl ModeMessage {
    /// `modules` has the bullseye's centre at `FULL_RING`.
    fn read(modules: &Grid, ring: i32) -> Option<Self> {
        let is_compact = ring == COMPACT_RING;
        let (data_nibbles, count_bits) = if is_compact { (2, 6) } else { (4, 11) };
        let nibbles: Vec<u16> = mode_words(modules, ring).iter().map(|nibble| nibble.value).collect();
        let (nibbles, _) = FOUR_BITS.corrected(&nibbles, nibbles.len() - data_nibbles, &[])?;
        let data = nibbles[..data_nibbles].iter().fold(0, |data, &nibble| data << 4 | i32::from(nibble));
        let data_count = (data & ((1 << count_bits) - 1)) as usize + 1;
        Some(Self { is_compact, layers: (data >> count_bits) + 1, data_count })
    }

    /// The side without reference lines.
    fn bare_side(&self) -> i32 {
        4 * self.layers + if self.is_compact { 11 } else { 14 }
    }

    fn side(&self) -> i32 {
        let lines =
            if self.is_compact { 0 } else { 1 + 2 * ((self.bare_side() / 2 - 1) / BETWEEN_REFERENCE_LINES) };
        self.bare_side() + lines
    }

    /// The two dotted lines through the bullseye of a full-size symbol.
    fn reference_marks(&self) -> impl Iterator<Item = (IVec2, bool)> {
        let half = self.side() / 2;
        SIDES
            .into_iter()
            .flat_map(move |[across, _]| (FULL_RING..=half).map(move |i| (half + across * i, i % 2 == 0)))
    }

    /// The modules of the data, in pairs, anticlockwise around each layer from the outermost.
    fn places(&self) -> Vec<IVec2> {
        let (bare, half) = (self.bare_side(), self.bare_side() / 2);
        let spread = |at: i32| match at - half {
            _ if self.is_compact => at,
            out @ 0.. => self.side() / 2 + 1 + out + out / BETWEEN_REFERENCE_LINES,
            out => self.side() / 2 + out + (out + 1) / BETWEEN_REFERENCE_LINES,
        };
        let mut places = Vec::with_capacity((bare * bare) as usize);
        for layer in 0..self.layers {
            let (low, high) = (2 * layer, bare - 1 - 2 * layer);
            let (mut corner, mut along) = (IVec2::splat(low), IVec2::Y);
            for _ in 0..4 {
                let inward = -along.perp();
                let pairs =
                    (0..high - low - 1).flat_map(|i| [corner + along * i, corner + along * i + inward]);
                places.extend(pairs.map(|at| ivec2(spread(at.x), spread(at.y))));
                (corner, along) = (corner + along * (high - low), inward);
            }
        }
        places
    }

    fn decode(&self, modules: &Grid) -> Option<Payload> {
        if !self.is_compact && modules.agreement(self.reference_marks()) < MIN_REFERENCE_FIT {
            return None;
        }
        let (field, word_bits) = match self.layers {
            ..=2 => (&SIX_BITS, 6),
            3..=8 => (&EIGHT_BITS, 8),
            9..=22 => (&TEN_BITS, 10),
            _ => (&TWELVE_BITS, 12),
        };
        let places = self.places();
        let words: Vec<Word> =
            places.rchunks_exact(word_bits).rev().map(|word| modules.word(word.iter().copied())).collect();
        // A count that the symbol could not hold has its top bit set to mark reader initialisation.
        let top_bit = if self.is_compact { 1 << 5 } else { 1 << 10 };
        let data_count = if self.data_count > words.len() {
            self.data_count.checked_sub(top_bit)?
        } else {
            self.data_count
        };
        let checks = words.len().checked_sub(data_count)?;

        // A word is never all one colour: its last bit is stuffed in to prevent that.
        let (mut bits, full) = (Vec::new(), (1 << word_bits) - 1);
        for word in data_words(field, &words, checks)? {
            if word == 0 || word == full {
                return None;
            }
            let stuffed = usize::from(word == 1 || word == full - 1);
            bits.extend((stuffed..word_bits).rev().map(|bit| word >> bit & 1 == 1));
        }
        let payload = Payload::from_aztec(&bits)?;
        Some(if data_count < self.data_count { payload.initializing_reader() } else { payload })
    }
}
