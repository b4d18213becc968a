//! Counts the tracked barcodes.

use super::{Barcodes, Scene};
use crate::barcodes::Barcode;
use crate::counting::{Countable, Label, Tally, UniqueCounter};
use crate::gpu::lock;
use crate::lens::video::Step;
use crate::lens::{Detection, Error, Lens};

impl Barcodes {
    pub(super) fn count(&self, found: &mut Detection, scene: &Scene, step: &Step) {
        let mut counter = lock(&self.counter);
        counter.follow(scene.camera, step.seconds);
        if step.options.count {
            Tally {
                counted: found.counted,
                uncounted: found.uncounted,
                unsure: found.unsure,
                settled: found.settled,
            } = counter.count(&scene.tracker);
        }
    }
}

impl Lens {
    /// Forgets what has been counted, so that every code counts again.
    pub fn restart_count(&self) {
        *lock(&self.jobs.barcodes.counter) = UniqueCounter::default();
    }

    /// Settles all that is [`unsure`](Detection::unsure). If it is on another shelf, add it to your totals:
    /// no result will list it as `counted` or `settled`.
    pub fn settle_count(&self, is_same_shelf: bool) {
        lock(&self.jobs.barcodes.counter).settle(is_same_shelf);
    }

    /// What has been counted and where, as versioned words to keep beside the totals.
    pub fn count_map(&self) -> Vec<u32> {
        lock(&self.jobs.barcodes.counter).save()
    }

    /// Goes on from a [`count_map`](Self::count_map) of this lens or another, in place of the present count.
    pub fn resume_count(&self, count_map: &[u32]) -> Result<(), Error> {
        *lock(&self.jobs.barcodes.counter) = UniqueCounter::restore(count_map).ok_or(Error::BadCountMap)?;
        Ok(())
    }
}

impl Countable for Barcode {
    fn label(&self) -> Label {
        // A composite's 2D component reads in only some frames.
        let bars =
            self.composite.as_ref().and_then(|component| self.bytes.strip_suffix(component.as_bytes()));
        let bars = bars.map_or(&self.bytes[..], |bars| bars.strip_suffix(b"\x1d").unwrap_or(bars));
        Label::new(self.format.name(), bars, self.add_on.as_deref())
    }

    fn without_add_on(&self) -> Self {
        Self { add_on: None, ..self.clone() }
    }
}
