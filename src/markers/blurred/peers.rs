//! Reads a blurred marker by what the picture's other markers say of its family and of the camera.

use crate::geometry::{Quad, median};
use crate::markers::codebook::{Codebook, Match};
use crate::markers::crop::Crop;
use crate::markers::fit::{Fit, Imaging};
use crate::markers::layout::Layout;
use crate::markers::outline::thickness;
use crate::markers::readings::Reading;
use crate::markers::{Family, identify};
use crate::sort::Sort;

/// How many of the markers found give the family, blur and noise. The smallest are taken, as most like those sought.
const PEERS: usize = 7;
/// The most noise and blur that a fit may have, as multiples of theirs: after each step with the cells free, once
/// it is held to a code, and in the end. The early limits only save time.
const FREE_LIMITS: [[f32; 2]; 3] = [[4.0, 1.3], [3.2, 1.3], [2.5, 1.2]];
const HELD_LIMITS: [f32; 2] = [3.0, 1.3];
const FINAL_LIMITS: [f32; 2] = [1.8, 1.15];
/// The most misfit at any step, for a picture whose other markers fit badly themselves.
const MAX_MISFIT: f32 = 0.12;
/// Under more cells of blur than this, any dark speck fits some code.
const MAX_FINAL_BLUR_CELLS: f32 = 1.25;
/// How many codes are ranked, how many of them are tried, and how many others the best must beat.
const RANKED: usize = 8;
const TRIED: usize = 2;
const RIVALS: usize = 2;
/// The steps of a fit that is held to a code, and of one that is then set free.
const HELD_STEPS: usize = 3;
const FREED_STEPS: usize = 2;
/// Once it is set free, a fit may change this many of the code's cells, and improve by this much: twice the logarithm
/// of the odds. More means that the picture shows something else.
const MAX_STRAY_CELLS: u32 = 1;
const MAX_STRAY_ODDS: f32 = 60.0;
/// Twice the logarithm of the odds by which a code must beat its rivals. Print in drawn scenes reaches 43.
const MIN_ODDS: f32 = 100.0;

/// The family, blur and noise of the markers that the main search has found.
pub struct Peers<'a> {
    book: &'a Codebook,
    family: Family,
    imaging: Imaging,
    /// The thickness of the thinnest.
    pub thinnest_px: f32,
}

impl<'a> Peers<'a> {
    /// `None` without `readings`, or if their commonest family is not a plain black square.
    pub fn among(readings: &[Reading], books: &'a [Codebook]) -> Option<Self> {
        let mut smallest: Vec<_> = readings.iter().filter(|reading| !reading.marker.mirrored).collect();
        smallest.order_by(|a, b| a.marker.corners.area().total_cmp(&b.marker.corners.area()));
        smallest.truncate(PEERS);
        let count =
            |family: Family| smallest.iter().filter(|reading| reading.marker.family == family).count();
        let commonest = &smallest.iter().rev().max_by_key(|reading| count(reading.marker.family))?.marker;
        let (book, ..) = Codebook::containing(books, commonest)?;
        let typical = |part: fn(&Imaging) -> f32| {
            median(smallest.iter().map(|reading| part(&reading.imaging)).collect())
        };
        let imaging = Imaging {
            blur_px: typical(|imaging| imaging.blur_px)?,
            noise: typical(|imaging| imaging.noise)?,
            black_over_white: typical(|imaging| imaging.black_over_white)?,
        };
        (book.layout.inset() == 1 && !book.layout.is_light()).then_some(Self {
            book,
            family: commonest.family,
            imaging,
            thinnest_px: readings
                .iter()
                .map(|reading| thickness(&reading.marker.corners))
                .fold(f32::MAX, f32::min),
        })
    }

    pub fn layout(&self) -> &Layout {
        &self.book.layout
    }

    /// The marker at about `outline`, if there is one. Adds the fitting steps that it takes to `steps`.
    pub fn read(&self, outline: &Quad, crop: &Crop, steps: &mut u32) -> Option<Reading> {
        let mut improve = |fit: &mut Fit, code: Option<Match>, times: usize| {
            (0..times).try_for_each(|_| {
                *steps += 1;
                if fit.steps() > 0 {
                    fit.resample();
                }
                fit.improve(code.map(|found| found.code)).map(drop)
            })
        };
        let mut free = Fit::like(self.imaging, crop, outline, self.layout())?;
        for limits in FREE_LIMITS {
            improve(&mut free, None, 1).filter(|()| self.allows(&free, limits))?;
        }
        let mut tried = Vec::new();
        for _ in 0..TRIED {
            let found = self.likeliest(&mut free).into_iter().find(|found| !tried.contains(&found.code))?;
            tried.push(found.code);
            let mut held = free.clone();
            improve(&mut held, Some(found), HELD_STEPS).filter(|()| self.allows(&held, HELD_LIMITS))?;
            // If the code is right, the cells keep to it when they are set free again.
            free = held.clone();
            improve(&mut free, None, FREED_STEPS)?;
            if free.cells().rounded().distance(found.code) > MAX_STRAY_CELLS
                || free.odds_against_fit(&held) > MAX_STRAY_ODDS
            {
                continue;
            }
            improve(&mut held, Some(found), 1)
                .filter(|()| self.allows(&held, FINAL_LIMITS) && held.blur_cells() <= MAX_FINAL_BLUR_CELLS)?;
            for rival in
                self.likeliest(&mut free).into_iter().filter(|rival| rival.code != found.code).take(RIVALS)
            {
                // A rival whose fit diverges has not been beaten.
                let mut other = free.clone();
                improve(&mut other, Some(rival), HELD_STEPS)
                    .filter(|()| held.odds_against_fit(&other) >= MIN_ODDS)?;
            }
            let is_sure = self.book.evidence(found, found.code)? >= identify::PROOF_BITS;
            let reading =
                identify::reading_of(found, &self.book.matches(found.code), self.book, &held, is_sure);
            return Some(reading.needing_thorough_search(true));
        }
        None
    }

    /// The markers that are closest to the cells of a `free` fit, the likeliest first.
    fn likeliest(&self, free: &mut Fit) -> Vec<Match> {
        free.compare_anew();
        let cells = free.cells();
        let closest = self.book.closest(self.family, |cell| cells.at(cell), RANKED);
        let mut ranked: Vec<_> =
            closest.into_iter().map(|found| (free.odds_against(found.code), found)).collect();
        ranked.order_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().map(|(_, found)| found).collect()
    }

    /// Whether `fit` has no more than these multiples of the other markers' noise and blur.
    fn allows(&self, fit: &Fit, [noise, blur]: [f32; 2]) -> bool {
        let own = fit.imaging();
        own.noise <= noise * self.imaging.noise
            && own.blur_px <= blur * self.imaging.blur_px
            && fit.misfit() <= MAX_MISFIT
    }
}
