//! A symbol that was read, and its place along the strip.

use super::evidence::Doubts;
use super::profile::Profile;
use super::symbology::{Decoded, FLUSH_MODULES};
use crate::barcodes::{Format, Payload};

#[derive(Clone)]
pub(super) struct Symbol {
    pub decoded: Decoded,
    /// The format of its bars: a UPC-A's is EAN-13.
    pub format: Format,
    pub doubts: Doubts,
    /// Its width in modules.
    pub modules: f32,
    /// Where its first and last bar lie. `start` is the greater if it is upside down.
    pub start: f32,
    pub end: f32,
}

impl Symbol {
    pub fn payload(&self) -> &Payload {
        &self.decoded.payload
    }

    pub fn evidence_bits(&self) -> f32 {
        self.doubts.evidence_bits(self.format, self.decoded.check_bits)
    }

    /// The lower and the higher of its ends.
    pub fn extent(&self) -> (f32, f32) {
        (self.start.min(self.end), self.start.max(self.end))
    }

    /// Whether both lie in some of the same columns.
    pub fn overlaps(&self, other: &Self) -> bool {
        other.extent().0 < self.extent().1 && self.extent().0 < other.extent().1
    }

    /// Whether the edge at `position` is one of its own.
    pub fn covers(&self, position: f32) -> bool {
        let (from, to) = self.extent();
        (from - self.module()..to + self.module()).contains(&position)
    }

    /// The width of a module in samples.
    pub fn module(&self) -> f32 {
        (self.end - self.start).abs() / self.modules
    }

    /// Moves it from the positions of `profile` to the strip's columns, if the profile shows `seen_modules`
    /// of each margin. If not, it may be a piece of a longer symbol that the picture's or the strip's edge has cut.
    pub fn in_strip(self, profile: &Profile, seen_modules: f32) -> Option<Self> {
        let (from, to) = self.extent();
        let margins = [from, profile.length() - to].map(|room| room / self.module());
        // A picture that is the symbol and nothing else was made that way, not cut.
        let is_whole = margins.iter().all(|&margin| margin >= seen_modules)
            || profile.meets_frame == [true; 2] && margins.iter().all(|&margin| margin < FLUSH_MODULES);
        let shift = profile.first_column as f32;
        is_whole.then_some(Self { start: self.start + shift, end: self.end + shift, ..self })
    }
}
