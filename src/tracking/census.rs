//! Counts each physical object once, however often it passes through the frame.

use glam::{Affine2, Vec2};

use super::tracker::NEAR;
use super::{Sighting, Track, Tracker, median, pair_up};

/// Many aisles' worth. Past it, the objects that were counted first are forgotten.
const MAX_OBJECTS: usize = 20_000;
/// Finding its place again tries at most this many shifts.
const MAX_GUESSES: usize = 64;

struct Counted<T> {
    sighting: T,
    /// Where it lies in the present frame's pixels, which may be far outside the frame.
    center: Vec2,
    track_id: u32,
}

/// A map of the objects counted so far, which moves with the camera.
pub struct Census<T> {
    objects: Vec<Counted<T>>,
    /// Whether the camera has moved by an unknown amount since an object last fixed the map's place.
    is_adrift: bool,
}

impl<T> Default for Census<T> {
    fn default() -> Self {
        Self { objects: Vec::new(), is_adrift: false }
    }
}

impl<T: Sighting> Census<T> {
    /// Takes in a frame that `tracker` has observed, and returns the objects that are new to the count.
    pub fn update(&mut self, camera: Option<Affine2>, tracker: &Tracker<T>) -> Vec<T> {
        self.is_adrift |= camera.is_none();
        self.move_all(camera.unwrap_or_default());

        // Objects that are still tracked correct the drift of the camera's measured motion.
        let (mut anchors, mut strangers) = (Vec::new(), Vec::new());
        for track in tracker.just_read() {
            match self.objects.iter().rposition(|object| object.track_id == track.id()) {
                Some(index) => anchors.push((index, center(track))),
                None => strangers.push(track),
            }
        }
        let drift = median(anchors.iter().map(|&(index, seen)| seen - self.objects[index].center));
        if let Some(shift) = drift.or_else(|| self.find_place(&strangers)) {
            self.move_all(Affine2::from_translation(shift));
            self.is_adrift = false;
        }
        anchors.iter().for_each(|&(index, seen)| self.objects[index].center = seen);

        let in_sight: Vec<u32> = tracker.visible().map(Track::id).collect();
        let distance = |stranger: usize, index: usize| {
            let object = &self.objects[index];
            object
                .distance_to(strangers[stranger], Vec2::ZERO)
                .filter(|_| !in_sight.contains(&object.track_id))
        };
        let mut new = Vec::new();
        for (track, known) in strangers.iter().zip(pair_up(strangers.len(), self.objects.len(), distance)) {
            let object =
                Counted { sighting: track.sighting().clone(), center: center(track), track_id: track.id() };
            match known {
                Some(index) => self.objects[index] = object,
                None => {
                    new.push(object.sighting.clone());
                    self.objects.push(object);
                }
            }
        }
        self.objects.drain(..self.objects.len().saturating_sub(MAX_OBJECTS));
        new
    }

    fn move_all(&mut self, motion: Affine2) {
        self.objects.iter_mut().for_each(|object| object.center = motion.transform_point2(object.center));
    }

    /// After a cut, the shift that lays the map over most of `strangers`. Identical products fit
    /// anywhere along their row, so two different codes must agree.
    fn find_place(&self, strangers: &[&Track<T>]) -> Option<Vec2> {
        let alike = |track: &&Track<T>| -> Vec<_> {
            let objects = self.objects.iter().filter(|object| object.sighting.reads_as(track.sighting()));
            objects.collect()
        };
        let mut candidates: Vec<_> =
            strangers.iter().filter(|_| self.is_adrift).map(|t| (t, alike(t))).collect();
        candidates.sort_by_key(|(_, objects)| objects.len());
        let guesses =
            candidates.iter().flat_map(|(track, objects)| objects.iter().map(|o| center(track) - o.center));
        let support = |shift: Vec2| {
            let fits = candidates
                .iter()
                .filter(|(t, objects)| objects.iter().any(|o| o.distance_to(t, shift).is_some()));
            let fitting: Vec<&T> = fits.map(|(track, _)| track.sighting()).collect();
            fitting.iter().any(|other| !other.reads_as(fitting[0])).then_some((fitting.len(), shift))
        };
        guesses.take(MAX_GUESSES).filter_map(support).max_by_key(|&(count, _)| count).map(|(_, shift)| shift)
    }
}

impl<T: Sighting> Counted<T> {
    /// How far `track` is from this object moved by `shift`, if it can be this object.
    fn distance_to(&self, track: &Track<T>, shift: Vec2) -> Option<f32> {
        let distance = center(track).distance(self.center + shift);
        let is_near = distance <= NEAR * track.sighting().corners().size().max_element();
        (is_near && self.sighting.reads_as(track.sighting())).then_some(distance)
    }
}

fn center<T: Sighting>(track: &Track<T>) -> Vec2 {
    track.sighting().corners().center()
}
