//! Counts each physical object once, however often it passes through the frame.

use glam::{Affine2, Vec2};

use super::fit::{pair_up, similarity};
use super::{Sighting, Track, Tracker};

/// Many aisles' worth. Past it, the objects that were counted first are forgotten.
const MAX_OBJECTS: usize = 20_000;
/// Finding a map's place again tries at most this many shifts.
const MAX_GUESSES: usize = 64;
/// A code that is on a lost map waits for this many reads, in case its neighbours give the map's place.
const PATIENCE_READS: u32 = 4;
/// Two outlines of one text that are this near, in the code's lengths, are strips of the same bars.
const SAME_BARS: f32 = 0.35;
/// The camera's motion errs by less than this between reads, in the code's lengths. What moves further
/// was moved by hand, or outlined differently.
const MAX_DRIFT: f32 = 0.04;

struct Counted<T> {
    sighting: T,
    /// Where it lies in the present frame's pixels, which may be far outside the frame.
    center: Vec2,
    /// The track that last showed it.
    track_id: Option<u32>,
    /// The map that it is on.
    map: u64,
}

/// A map of the objects counted so far, which moves with the camera.
///
/// When the camera's motion is unknown, as after a cut, the map is lost and a new one begins. A lost
/// map joins the present one as soon as objects on it are recognised.
pub struct Census<T> {
    objects: Vec<Counted<T>>,
    map: u64,
}

impl<T> Default for Census<T> {
    fn default() -> Self {
        Self { objects: Vec::new(), map: 0 }
    }
}

impl<T: Sighting> Census<T> {
    /// Moves the objects by the camera's motion into a new frame, if that is known.
    pub fn follow(&mut self, camera: Option<Affine2>) {
        match camera {
            Some(motion) => {
                self.objects.iter_mut().for_each(|o| o.center = motion.transform_point2(o.center))
            }
            None => self.map += 1,
        }
    }

    /// Takes in the frame that `tracker` has observed, and returns the objects that are new to the count.
    pub fn count(&mut self, tracker: &Tracker<T>) -> Vec<T> {
        let is_placed =
            |track: &&Track<T>| self.index_of(track).is_some_and(|i| self.objects[i].map == self.map);
        let unplaced: Vec<_> = tracker.visible().filter(|track| !is_placed(track)).collect();
        if let Some((map, motion)) = self.find_lost_map(&unplaced) {
            self.join(map, motion);
        }
        self.correct_drift(tracker);

        let strangers: Vec<_> = tracker.visible().filter(|track| self.index_of(track).is_none()).collect();
        let in_sight: Vec<_> = tracker.visible().map(|track| Some(track.id())).collect();
        let distance = |stranger: usize, index: usize| {
            let (object, track) = (&self.objects[index], strangers[stranger]);
            // If no map is found, the camera is taken not to have moved.
            let is_placed = object.map == self.map || track.reads() >= PATIENCE_READS;
            let is_free = |&distance: &f32| {
                distance < SAME_BARS * length(track) || !in_sight.contains(&object.track_id)
            };
            object.distance_to(track, Vec2::ZERO).filter(|distance| is_placed && is_free(distance))
        };
        let mut new = Vec::new();
        for (track, known) in strangers.iter().zip(pair_up(strangers.len(), self.objects.len(), distance)) {
            let (sighting, track_id) = (track.sighting().clone(), Some(track.id()));
            let object = Counted { sighting, center: center(track), track_id, map: self.map };
            if let Some(index) = known {
                self.objects[index] = object;
            } else if track.reads() >= PATIENCE_READS || self.lost_like(track).next().is_none() {
                new.push(object.sighting.clone());
                self.objects.push(object);
            }
        }
        self.objects.drain(..self.objects.len().saturating_sub(MAX_OBJECTS));
        new
    }

    /// Counted objects in sight show how far the camera's measured motion is off.
    fn correct_drift(&mut self, tracker: &Tracker<T>) {
        let counted = tracker.visible().filter_map(|track| Some((self.index_of(track)?, track)));
        let anchors: Vec<_> = counted.filter(|&(index, _)| self.objects[index].map == self.map).collect();
        let pairs = anchors.iter().map(|&(index, track)| (&self.objects[index], track));
        let steady =
            pairs.filter(|(object, track)| object.center.distance(center(track)) < MAX_DRIFT * length(track));
        self.join(self.map, alignment(steady.collect(), Vec2::ZERO));
        for (index, track) in anchors {
            let is_here = |object: &Counted<T>| {
                object.map == self.map && object.distance_to(track, Vec2::ZERO).is_some()
            };
            // A track that lies on another counted object has slipped onto an identical product.
            if !is_here(&self.objects[index]) && self.objects.iter().any(is_here) {
                self.objects[index].track_id = None;
            } else {
                self.objects[index].center = center(track);
            }
        }
    }

    /// The lost map that fits most of `tracks`, and the motion that lays it over them. Identical
    /// products fit anywhere along their row, so two different codes must agree.
    fn find_lost_map(&self, tracks: &[&Track<T>]) -> Option<(u64, Affine2)> {
        let mut candidates: Vec<(_, Vec<_>)> =
            tracks.iter().map(|&t| (t, self.lost_like(t).collect())).collect();
        candidates.sort_unstable_by_key(|(_, objects)| objects.len());
        let guesses =
            candidates.iter().flat_map(|(t, objects)| objects.iter().map(|o| (o.map, center(t) - o.center)));
        let support = |(map, shift): (u64, Vec2)| {
            let fits =
                |track, object: &Counted<T>| object.map == map && object.distance_to(track, shift).is_some();
            let pairs = candidates
                .iter()
                .filter_map(|(t, objects)| Some((*objects.iter().find(|o| fits(t, o))?, *t)));
            let pairs: Vec<_> = pairs.collect();
            let differ = pairs.iter().any(|(object, _)| !object.sighting.reads_as(&pairs[0].0.sighting));
            differ.then(|| (pairs.len(), (map, alignment(pairs, shift))))
        };
        guesses.take(MAX_GUESSES).filter_map(support).max_by_key(|&(count, _)| count).map(|(_, place)| place)
    }

    /// Moves the objects of `map`, and puts them on the present one.
    fn join(&mut self, map: u64, motion: Affine2) {
        for object in self.objects.iter_mut().filter(|object| object.map == map) {
            (object.center, object.map) = (motion.transform_point2(object.center), self.map);
        }
    }

    fn index_of(&self, track: &Track<T>) -> Option<usize> {
        self.objects.iter().rposition(|object| object.track_id == Some(track.id()))
    }

    fn lost_like(&self, track: &Track<T>) -> impl Iterator<Item = &Counted<T>> {
        self.objects
            .iter()
            .filter(|object| object.map != self.map && object.sighting.reads_as(track.sighting()))
    }
}

impl<T: Sighting> Counted<T> {
    /// How far `track` is from this object moved by `shift`, if it can be this object.
    fn distance_to(&self, track: &Track<T>, shift: Vec2) -> Option<f32> {
        let distance = center(track).distance(self.center + shift);
        // With their quiet zones and packages, two codes lie further apart than this.
        let is_near = distance <= track.sighting().corners().area().sqrt().max(SAME_BARS * length(track));
        (is_near && self.sighting.reads_as(track.sighting())).then_some(distance)
    }
}

/// The motion that lays objects over their tracks, from those pairs that agree with `shift`. It turns and
/// zooms too: a small error in either misplaces what lies far outside the frame.
fn alignment<T: Sighting>(mut pairs: Vec<(&Counted<T>, &Track<T>)>, shift: Vec2) -> Affine2 {
    pairs.retain(|(object, track)| object.distance_to(track, shift).is_some());
    let moves: Vec<_> = pairs.iter().map(|(object, track)| (object.center, center(track))).collect();
    let code_px = pairs.first().map_or(0.0, |(_, track)| track.sighting().corners().size().min_element());
    similarity(&moves, code_px).unwrap_or(Affine2::from_translation(shift))
}

fn center<T: Sighting>(track: &Track<T>) -> Vec2 {
    track.sighting().corners().center()
}

fn length<T: Sighting>(track: &Track<T>) -> f32 {
    track.sighting().corners().size().max_element()
}
