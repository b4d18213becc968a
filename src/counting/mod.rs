//! Counts each physical object once, however often it passes through the frame.

mod doubt;
mod lost;
mod object;
#[cfg(test)]
mod tests;

use glam::{Affine2, Vec2};

use doubt::{Answer, judge, rivals};
use lost::find_lost_map;
pub use object::Label;
use object::{Object, Place, SAME_BARS, Standing};

use crate::tracking::{Observation, Pan, Track, Tracker, pair_up, similarity};

/// Many aisles' worth. Past it, the objects that were counted first are forgotten.
const MAX_OBJECTS: usize = 20_000;
/// The camera's motion errs by less than this between reads, in the code's lengths. What moves further
/// was moved by hand, or outlined differently.
const MAX_DRIFT: f32 = 0.04;
/// Motion that was measured in this many frames running is not missing for want of texture: the camera has jumped.
const RELIABLE_FRAMES: u32 = 5;
/// Among identical products, steps that differ by one product look alike. The measured step is trusted only if each
/// such alternative would need a change of speed this many times as large as its own.
const MIN_ALIAS_RATIO: f32 = 2.0;
/// The first word of a saved counter.
const SAVED_VERSION: u32 = 1;

/// An observation of something that can be counted.
pub trait Countable: Observation {
    /// What it says.
    fn label(&self) -> Label;

    /// The same observation, had its add-on not been read.
    fn without_add_on(&self) -> Self;
}

/// What one frame does to the count.
pub struct Tally<T> {
    /// Objects that join it.
    pub counted: Vec<T>,
    /// Objects that leave it, as they joined: second counts, and codes that join again with their add-on.
    pub uncounted: Vec<T>,
    /// Objects that are kept apart, since they may have been counted before the place was lost.
    pub unsure: Vec<T>,
    /// Objects that are unsure no longer. Those that proved to be new are in `counted` too.
    pub settled: Vec<T>,
}

impl<T: Clone> Tally<T> {
    /// Notes that `object` leaves its standing for another, or for none.
    fn note(&mut self, object: &Object<T>, standing: Option<Standing>) {
        let lists = [
            (Standing::Counted, &mut self.counted, &mut self.uncounted),
            (Standing::Unsure, &mut self.unsure, &mut self.settled),
        ];
        for (listed, joining, leaving) in lists {
            match (object.standing == listed, standing == Some(listed)) {
                (false, true) => joining.extend(object.observation.clone()),
                (true, false) => leaving.extend(object.observation.clone()),
                _ => {}
            }
        }
    }
}

/// A map of the objects counted so far, which moves with the camera.
///
/// When the camera's motion is unknown, as after a cut, the map is lost and a new one begins. A lost
/// map joins the present one as soon as objects on it are recognised, and what is on both counts once.
/// Until then, an object that may be on both is unsure, and is not counted.
pub struct UniqueCounter<T> {
    objects: Vec<Object<T>>,
    map: u32,
    answers: Vec<Answer>,
    /// In how many frames running the camera's motion has been known.
    measured_frames: u32,
    /// Whether the map has yet to be moved into this frame, by the codes in sight.
    is_adrift: bool,
    /// When this frame was taken.
    seconds: f64,
    /// The camera's step into this frame, or rest if it is unknown.
    pan: Pan,
    /// The tracks of the latest frame that had any.
    last_in_sight: Vec<u32>,
}

impl<T> Default for UniqueCounter<T> {
    fn default() -> Self {
        Self {
            objects: Vec::new(),
            map: 0,
            answers: Vec::new(),
            measured_frames: 0,
            is_adrift: false,
            seconds: 0.0,
            pan: Pan::default(),
            last_in_sight: Vec::new(),
        }
    }
}

impl<T: Countable> UniqueCounter<T> {
    /// The counter as words, for [`restore`](Self::restore).
    pub fn save(&self) -> Vec<u32> {
        let counted = self.objects.iter().filter(|object| object.standing == Standing::Counted);
        [SAVED_VERSION].into_iter().chain(counted.flat_map(Object::save)).collect()
    }

    /// A saved counter, whose maps are all lost. `None` if the words are damaged or of another version.
    pub fn restore(saved: &[u32]) -> Option<Self> {
        let (objects, []) = saved.strip_prefix(&[SAVED_VERSION])?.as_chunks() else { return None };
        let objects: Vec<_> = objects.iter().take(MAX_OBJECTS).map(Object::restore).collect();
        let map = objects.iter().map(|object| object.map).max().unwrap_or(0).wrapping_add(1);
        Some(Self { objects, map, ..Self::default() })
    }

    /// Moves the objects by the camera's motion into the frame taken at `seconds`, if that motion is known.
    pub fn follow(&mut self, camera: Option<Affine2>, seconds: f64) {
        let elapsed = (seconds - std::mem::replace(&mut self.seconds, seconds)).abs() as f32;
        let steady_steps = self.pan.steady_steps(elapsed);
        let is_aliased = camera.is_some_and(|camera| {
            steady_steps.iter().all(|&steady| self.may_be_aliased(camera.translation - steady))
        });
        let camera = camera.filter(|_| !is_aliased);
        if is_aliased || self.is_adrift || (camera.is_none() && self.measured_frames >= RELIABLE_FRAMES) {
            self.lose_place();
        }
        self.pan = Pan::new(camera.unwrap_or_default().translation, elapsed);
        self.is_adrift = camera.is_none();
        self.measured_frames = camera.map_or(0, |_| self.measured_frames.saturating_add(1));
        self.move_by(camera.unwrap_or_default());
    }

    /// Whether nothing is on the map.
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    /// Takes in the frame that `tracker` has observed.
    pub fn count(&mut self, tracker: &Tracker<T>) -> Tally<T> {
        let mut tally =
            Tally { counted: Vec::new(), uncounted: Vec::new(), unsure: Vec::new(), settled: Vec::new() };
        if std::mem::take(&mut self.is_adrift) {
            self.follow_codes(tracker);
        }
        if tracker.just_read().any(|track| self.is_contradicted_by(track, tracker)) {
            self.lose_place();
        }
        self.correct_drift(tracker);
        if self.place_new_tracks(tracker) {
            while let Some((map, motion)) = find_lost_map(&self.objects, self.map, &self.answers) {
                self.join(map, motion, &mut tally);
            }
            self.judge_uncounted(&mut tally);
        }
        tracker.visible().for_each(|track| self.take_add_on(track, &mut tally));
        if tracker.visible().next().is_some() {
            self.last_in_sight = tracker.visible().map(Track::id).collect();
        }
        self.objects.drain(..self.objects.len().saturating_sub(MAX_OBJECTS));
        tally
    }

    /// Takes the user's word for all that is unsure: on the same shelf it was counted before, and on another it is
    /// counted now. That word holds for more of these products, until the place is lost again.
    pub fn settle(&mut self, is_same_shelf: bool) {
        let earlier = self.answers.clone();
        for object in self.objects.iter().filter(|o| o.map == self.map && o.standing == Standing::Unsure) {
            let is_open = |map: &u32| earlier.iter().all(|answer| answer.map != *map);
            let maps = rivals(object, &self.objects, &earlier).map(|rival| rival.map).filter(is_open);
            // The same shelf is the one on which these products were counted last. Another is none of those.
            let maps: Vec<_> = if is_same_shelf { maps.max().into_iter().collect() } else { maps.collect() };
            for answer in maps.into_iter().map(|map| Answer { map, is_same_shelf }) {
                if !self.answers.contains(&answer) {
                    self.answers.push(answer);
                }
            }
        }
        for object in self.objects.iter_mut().filter(|object| object.standing == Standing::Unsure) {
            object.standing = if is_same_shelf { Standing::Repeated } else { Standing::Counted };
        }
        self.objects.retain(|object| object.map == self.map || object.standing != Standing::Repeated);
    }

    /// Whether the camera may have moved by one identical product more or less than was measured, as it can in a
    /// jerk. `deviation` is the measured step less the one that a steady pan would have made.
    fn may_be_aliased(&self, deviation: Vec2) -> bool {
        let on_map = || self.objects.iter().filter(|object| object.map == self.map);
        let mut in_sight = on_map().filter(|o| o.track_id.is_some_and(|id| self.last_in_sight.contains(&id)));
        in_sight.any(|object| {
            let twins = on_map().filter(|o| !std::ptr::eq(*o, object) && o.label.agrees_with(object.label));
            let mut pitches = twins.map(|twin| twin.place.center - object.place.center);
            pitches.any(|pitch| {
                deviation.distance(pitch).min(deviation.distance(-pitch))
                    < MIN_ALIAS_RATIO * deviation.length()
            })
        })
    }

    fn move_by(&mut self, motion: Affine2) {
        self.objects.iter_mut().for_each(|object| object.place = object.place.moved(motion));
    }

    fn lose_place(&mut self) {
        self.objects.retain(|object| object.standing != Standing::Repeated);
        self.answers.clear();
        self.map = self.map.wrapping_add(1);
    }

    /// Against a blank wall, only the codes show the camera's motion. If one has moved far enough to be taken for its
    /// neighbour, the place is lost.
    fn follow_codes(&mut self, tracker: &Tracker<T>) {
        let anchors = tracker
            .visible()
            .filter_map(|track| Some((self.objects[self.index_of(track)?].place, place_of(track))));
        let shift = |(expected, seen): (Place, Place)| {
            (seen.distance_to(expected.center)? < SAME_BARS).then_some(seen.center - expected.center)
        };
        match anchors.map(shift).collect::<Option<Vec<_>>>().filter(|shifts| !shifts.is_empty()) {
            Some(shifts) => {
                self.move_by(Affine2::from_translation(shifts.iter().sum::<Vec2>() / shifts.len() as f32))
            }
            None => self.lose_place(),
        }
    }

    fn judge_uncounted(&mut self, tally: &mut Tally<T>) {
        for index in 0..self.objects.len() {
            let object = &self.objects[index];
            if object.map == self.map && object.standing != Standing::Counted {
                let standing = judge(index, &self.objects, &self.answers);
                tally.note(object, Some(standing));
                self.objects[index].standing = standing;
            }
        }
    }

    /// Whether `track` lies where the map has only other codes. The camera's motion was then misjudged, as it
    /// can be across a cut, and the map is as good as lost.
    fn is_contradicted_by(&self, track: &Track<T>, tracker: &Tracker<T>) -> bool {
        if self.index_of(track).is_some() {
            return false;
        }
        let (label, place) = (track.observation().label(), place_of(track));
        let mut there =
            self.objects.iter().filter(|o| o.map == self.map && place.distance_to(o.place.center).is_some());
        there.clone().any(|object| !is_in_sight(object, tracker))
            && !there.any(|o| o.label.agrees_with(label))
    }

    /// Counted objects in sight show how far the camera's measured motion is off.
    fn correct_drift(&mut self, tracker: &Tracker<T>) {
        let anchors: Vec<_> =
            tracker.visible().filter_map(|track| Some((self.index_of(track)?, place_of(track)))).collect();
        let steady = anchors.iter().filter_map(|&(index, seen)| {
            let expected = self.objects[index].place.center;
            (seen.distance_to(expected)? < MAX_DRIFT).then_some((expected, seen.center))
        });
        let stiffness_px = anchors.first().map_or(0.0, |(_, seen)| seen.top.length() / 2.0);
        self.move_by(similarity(&steady.collect::<Vec<_>>(), stiffness_px).unwrap_or_default());
        for (index, seen) in anchors {
            let label = self.objects[index].label;
            let is_here = |object: &Object<T>| {
                object.map == self.map
                    && object.label.agrees_with(label)
                    && seen.distance_to(object.place.center).is_some()
            };
            // A track that lies on another counted object has slipped onto an identical product.
            if !is_here(&self.objects[index]) && self.objects.iter().any(is_here) {
                self.objects[index].track_id = None;
            } else {
                self.objects[index].place = seen;
            }
        }
    }

    /// Gives each track that was just read an object on the present map, and says whether any had to be added.
    /// A track that was only followed gets none: it may have slipped onto its neighbour in a jerk.
    fn place_new_tracks(&mut self, tracker: &Tracker<T>) -> bool {
        let arrivals: Vec<_> = tracker
            .just_read()
            .filter(|track| self.index_of(track).is_none())
            .map(|t| self.object_of(t))
            .collect();
        let known = pair_up(arrivals.len(), self.objects.len(), |arrival, index| {
            let object = Some(&self.objects[index]).filter(|object| object.map == self.map)?;
            let distance = arrivals[arrival].distance_to(object)?;
            (distance < SAME_BARS || !is_in_sight(object, tracker)).then_some(distance)
        });
        let before = self.objects.len();
        for (arrival, known) in arrivals.into_iter().zip(known) {
            match known.map(|index| &mut self.objects[index]) {
                Some(object) => (object.place, object.track_id) = (arrival.place, arrival.track_id),
                None => self.objects.push(arrival),
            }
        }
        self.objects.len() > before
    }

    fn object_of(&self, track: &Track<T>) -> Object<T> {
        Object {
            label: track.observation().label(),
            place: place_of(track),
            map: self.map,
            standing: Standing::New,
            track_id: Some(track.id()),
            observation: Some(track.observation().clone()),
        }
    }

    /// Lays a lost `map` over the present one. An object that is on both keeps its older record. The newer stays
    /// instead if only it is counted, or if it comes from a saved counter and so has no observation to withdraw.
    fn join(&mut self, map: u32, motion: Affine2, tally: &mut Tally<T>) {
        let mut found: Vec<_> = self.objects.extract_if(.., |object| object.map == map).collect();
        found
            .iter_mut()
            .for_each(|old| (old.place, old.map, old.track_id) = (old.place.moved(motion), self.map, None));
        let twins = pair_up(self.objects.len(), found.len(), |index, old| {
            let (object, old) = (&self.objects[index], &found[old]);
            let is_one_known = object.observation.is_some() || old.observation.is_some();
            (object.map == self.map && is_one_known).then(|| object.distance_to(old))?
        });
        for (mut object, twin) in std::mem::take(&mut self.objects).into_iter().zip(twins) {
            let Some(old) = twin.map(|old| &mut found[old]) else {
                found.push(object);
                continue;
            };
            (old.place, old.track_id) = (object.place, object.track_id);
            if object.standing == Standing::Counted
                && (old.standing != Standing::Counted || object.observation.is_none())
            {
                std::mem::swap(old, &mut object);
            }
            tally.note(&object, None);
        }
        self.objects = found;
    }

    /// An add-on is small, and may be read long after its code was counted.
    fn take_add_on(&mut self, track: &Track<T>, tally: &mut Tally<T>) {
        let (observation, label) = (track.observation(), track.observation().label());
        let object =
            label.has_add_on().then(|| self.index_of(track)).flatten().map(|index| &mut self.objects[index]);
        if let Some(object) = object.filter(|o| o.standing == Standing::Counted && !o.label.has_add_on()) {
            (object.label, object.observation) = (label, Some(observation.clone()));
            tally.counted.push(observation.clone());
            tally.uncounted.push(observation.without_add_on());
        }
    }

    /// The object on the present map that `track` shows.
    fn index_of(&self, track: &Track<T>) -> Option<usize> {
        self.objects.iter().rposition(|object| object.map == self.map && object.track_id == Some(track.id()))
    }
}

fn is_in_sight<T: Observation>(object: &Object<T>, tracker: &Tracker<T>) -> bool {
    tracker.visible().any(|track| object.track_id == Some(track.id()))
}

fn place_of<T: Observation>(track: &Track<T>) -> Place {
    Place::of(&track.observation().corners())
}
