//! Characters seen beside finder patterns in single rows, and the vote among them.

use super::character::{
    CHARACTER_RUNS, Character, EXPANDED, FINDER_MODULES, FINDER_RUNS, Finder, INNER, OUTER,
};
use crate::barcodes::linear::runs::Runs;

/// A guard's runs are single modules.
const MAX_GUARD_MODULES: f32 = 1.8;
/// One row can be a stroke of luck.
const MIN_VOTES: usize = 2;
/// A character needs this many times the votes of all others in its place.
const MIN_MAJORITY: usize = 2;

/// A character beside a finder. "Before" and "forwards" follow the finder towards its single modules.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting {
    pub finder: Finder,
    pub character: Character,
    pub is_before: bool,
    /// Whether the finder's first run is dark. In a dark symbol, such a finder is printed mirrored.
    pub starts_dark: bool,
    /// Whether forwards is from left to right in the strip.
    pub is_forwards: bool,
    /// Whether the second run beyond the character is wide, as paper is.
    pub meets_paper: bool,
    pub row: usize,
    /// The strip's columns at the far end of the finder, and at the far end of the character.
    pub columns: [f32; 2],
    pub module: f32,
}

/// Every character beside a finder among `runs`, which begin at `first_column` of `row`.
pub(super) fn sightings(runs: &Runs, first_column: usize, row: usize) -> Vec<Sighting> {
    let (mut found, length) = (Vec::new(), runs.edges[runs.count()]);
    for (runs, is_forwards) in [(runs, true), (&runs.mirrored(), false)] {
        let column = |at: f32| first_column as f32 + if is_forwards { at } else { length - at };
        for (first, edges) in runs.edges.windows(FINDER_RUNS + 1).enumerate() {
            let Some(finder) = Finder::between(edges) else { continue };
            let (module, last) = ((edges[FINDER_RUNS] - edges[0]) / FINDER_MODULES, first + FINDER_RUNS);
            let sighting = |is_before: bool| {
                let far = if is_before { first.checked_sub(CHARACTER_RUNS)? } else { last + CHARACTER_RUNS };
                let mut edges: [f32; CHARACTER_RUNS + 1] = *runs.edges[far.min(last)..].first_chunk()?;
                if !is_before {
                    edges.reverse();
                }
                let set = match finder {
                    Finder::Omni(_) if is_before => &OUTER,
                    Finder::Omni(_) => &INNER,
                    Finder::Expanded(_) => &EXPANDED,
                };
                let character = set.read(&edges, module)?;
                let meets_paper =
                    is_before && (far < 2 || runs.mean_width(far - 2, far - 1) > MAX_GUARD_MODULES * module);
                let columns =
                    [if is_before { last } else { first }, far].map(|edge| column(runs.edges[edge]));
                let starts_dark = runs.is_dark(first);
                Some(Sighting {
                    finder,
                    character,
                    is_before,
                    starts_dark,
                    is_forwards,
                    meets_paper,
                    row,
                    columns,
                    module,
                })
            };
            found.extend([true, false].into_iter().filter_map(sighting));
        }
    }
    found
}

/// The sightings of the character that clearly most of `candidates` show.
pub(super) fn elect<'a>(candidates: impl Iterator<Item = &'a Sighting>) -> Option<Vec<Sighting>> {
    let mut tallies: Vec<Vec<Sighting>> = Vec::new();
    let mut total = 0;
    for &candidate in candidates {
        let key = |sighting: &Sighting| (sighting.finder, sighting.character, sighting.is_forwards);
        match tallies.iter_mut().find(|tally| key(&tally[0]) == key(&candidate)) {
            Some(tally) => tally.push(candidate),
            None => tallies.push(vec![candidate]),
        }
        total += 1;
    }
    tallies.into_iter().find(|tally| tally.len() >= MIN_VOTES.max(MIN_MAJORITY * (total - tally.len())))
}
