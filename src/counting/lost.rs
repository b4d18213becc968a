//! Finds the place of a lost map again, by the objects that it shares with the present one.

use glam::Affine2;

use super::doubt::{Answer, is_contradicted};
use super::object::Object;
use crate::sort::Sort;
use crate::tracking::similarity;

/// This many of the present map's newest objects are looked for on the lost maps,
const MAX_LANDMARKS: usize = 32;
/// in at most this many places.
const MAX_GUESSES: usize = 64;

/// An object on the present map, and those on lost maps that say the same.
struct Landmark<'a, T> {
    object: &'a Object<T>,
    alike: Vec<&'a Object<T>>,
}

/// One way to lay a lost map over the present one.
struct Registration<'a, T> {
    pairs: Vec<Pair<'a, T>>,
    motion: Affine2,
    /// How many landmarks lie where the lost map has other codes.
    contradicted: usize,
}

impl<T> Registration<'_, T> {
    fn map(&self) -> u32 {
        self.pairs[0].0.map
    }

    /// Another shelf can have two of the same products side by side, but then their neighbours differ.
    fn score(&self) -> usize {
        self.pairs.len().saturating_sub(self.contradicted)
    }

    /// Whether it matches the same products as `best` does, but in other places. A row of one product above a row
    /// of another fits anywhere along its length, and a longer overlap is no likelier than a shorter one.
    fn rivals(&self, best: &Self) -> bool {
        let is_matched =
            |(_, object): &Pair<T>| self.pairs.iter().any(|(_, o)| o.label.agrees_with(object.label));
        self.map() == best.map()
            && self.contradicted <= best.contradicted
            && best.pairs.iter().all(is_matched)
            && !best.pairs.iter().any(|(lost, object)| lost.lies_on(object, self.motion))
    }
}

/// The lost map that fits the most landmarks, in only one way, and the motion that lays it over the `present` one.
pub(super) fn find_lost_map<T>(
    objects: &[Object<T>],
    present: u32,
    answers: &[Answer],
) -> Option<(u32, Affine2)> {
    let is_lost =
        |o: &&Object<T>| o.map != present && !answers.contains(&Answer { map: o.map, is_same_shelf: false });
    let newest = objects.iter().rev().filter(|object| object.map == present).take(MAX_LANDMARKS);
    let alike = |object: &Object<T>| {
        objects.iter().filter(is_lost).filter(|o| o.label.agrees_with(object.label)).collect()
    };
    let mut landmarks: Vec<_> = newest.map(|object| Landmark { object, alike: alike(object) }).collect();
    landmarks.order_by_key(|landmark| landmark.alike.len());

    let guesses = landmarks.iter().flat_map(|l| l.alike.iter().map(|&lost| (lost, l.object)));
    let fit = |guess| {
        let pairs = support(guess, &landmarks)?;
        let (map, motion) = (pairs[0].0.map, alignment(&pairs)?);
        let contradicted =
            landmarks.iter().filter(|l| is_contradicted(l.object, map, motion, objects)).count();
        Some(Registration { pairs, motion, contradicted })
    };
    let fits: Vec<_> = guesses.take(MAX_GUESSES).filter_map(fit).filter(|fit| fit.score() > 0).collect();
    let best = fits.iter().max_by_key(|fit| fit.score())?;
    (!fits.iter().any(|fit| fit.rivals(best))).then_some((best.map(), best.motion))
}

/// An object on a lost map, and the one on the present map that it is taken for.
type Pair<'a, T> = (&'a Object<T>, &'a Object<T>);

/// The pairs that follow from `guess`. Identical products fit anywhere along their row, so two different
/// codes must be among them.
fn support<'a, T>(guess: Pair<'a, T>, landmarks: &[Landmark<'a, T>]) -> Option<Vec<Pair<'a, T>>> {
    let motion = alignment(&[guess])?;
    let pair = |Landmark { object, alike }: &Landmark<'a, T>| {
        let lost = alike.iter().find(|lost| lost.map == guess.0.map && lost.lies_on(object, motion))?;
        Some((*lost, *object))
    };
    let pairs: Vec<_> = landmarks.iter().filter_map(pair).collect();
    pairs.iter().any(|(_, object)| !object.label.agrees_with(pairs[0].1.label)).then_some(pairs)
}

/// It turns and zooms too, since a camera that was put down comes back at another distance.
fn alignment<T>(pairs: &[Pair<T>]) -> Option<Affine2> {
    let moves: Vec<_> = pairs.iter().flat_map(|(lost, object)| lost.place.moves_to(object.place)).collect();
    similarity(&moves, 0.0)
}
