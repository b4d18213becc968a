//! Finds a PDF417 whose modules are too fine or too blurred to have edges of their own.
//!
//! The start and stop patterns are the same in every row, so they are matched against the grey of a tall
//! strip and followed to their ends, which gives the corners. The steps between codewords give the number of
//! columns, and the row indicators are matched for every number of rows.

use glam::{Vec2, vec2};

use super::patterns::{self, CODEWORD_MODULES, START, STOP};
use super::table::Dimensions;
use super::{model, probe};
use crate::barcodes::matrix::grid::Grid;
use crate::barcodes::matrix::lattice::Texture;
use crate::barcodes::matrix::raster::Raster;
use crate::barcodes::matrix::symbol::{Findings, Symbol};
use crate::geometry::{Homography, Quad};
use crate::sort::Sort;

/// A guard is matched with two modules before it and three after.
const BEFORE: usize = 2;
const MATCHED: usize = BEFORE + CODEWORD_MODULES + 3;
/// The correlation of a guard with its pattern. Data reaches about 0.5.
const LEAST_MATCH: f32 = 0.68;

/// Edges that are closer than this on average leave no room for ringing between them.
const FINEST_RINGING_GAP_PX: f32 = 4.0;
/// The blur that takes ringing away has a sigma of about 0.4 modules.
const GAPS_PER_SIGMA: f32 = 5.0;

/// Reads the full PDF417 that lies across the middle of `focus`.
pub fn read(picture: &Raster, focus: &Quad, findings: &mut Findings) {
    let Some(texture) = Texture::at(picture, focus.center(), focus.size().min_element()) else { return };
    // Blur leaves the edges between rows as strong as those between bars, so either may be the commoner.
    let symbol = texture.normals.into_iter().find_map(|normal| {
        let strip = Strip::new(picture, focus, normal)?;
        let (start, stop) = strip.guards()?;
        let ([top_left, bottom_left], [top_right, bottom_right]) = (start.ends(picture), stop.ends(picture));
        let outline = Quad([top_left, top_right, bottom_right, bottom_left]);
        let (dimensions, map) =
            measure(picture, &outline, start.module.midpoint(stop.module).length(), start.ink)?;
        let layout = dimensions.layout(false);
        let payload = model::decode(picture, &layout, &|at| map.apply(at));
        if payload.is_none() {
            findings.spend(layout.modules.size.element_product());
        }
        let corners = map.apply_quad(&Quad::rectangle(Vec2::ZERO, layout.modules.size.as_vec2()));
        Some(Symbol { payload: payload?, corners })
    });
    // A phone's sharpening rings every edge with two more, which a slight blur takes away again.
    let is_ringing = symbol.is_none() && texture.may_be_stacked() && texture.gap_px > FINEST_RINGING_GAP_PX;
    findings.symbols.extend(symbol);
    if is_ringing
        && let Some((soft, scale)) = picture.softened((texture.gap_px / GAPS_PER_SIGMA).max(1.0))
        && let focus = focus.map(|at| at / scale)
        && let Some(texture) = Texture::at(&soft, focus.center(), focus.size().min_element())
    {
        findings.within(|at| at * scale, |findings| probe::read(&soft, &texture, &focus, 1, findings));
    }
}

/// A guard with its surroundings as blur leaves it, with a mean of zero and a length of one.
fn template(is_stop: bool) -> [f32; MATCHED] {
    let (mut sharp, mut blurred) = ([0.0; MATCHED], [0.0; MATCHED]);
    patterns::draw(if is_stop { STOP << 3 | 0b100 } else { START << 3 | 0b111 }, &mut sharp);
    for (i, value) in blurred.iter_mut().enumerate() {
        *value = sharp[i.saturating_sub(1)] + 2.0 * sharp[i] + sharp[(i + 1).min(MATCHED - 1)];
    }
    let mean = blurred.iter().sum::<f32>() / MATCHED as f32;
    let length = blurred.iter().map(|value| (value - mean).powi(2)).sum::<f32>().sqrt();
    blurred.map(|value| (value - mean) / length)
}

/// Running sums of the mean grey, and of the mean squared grey, along a band of lines through the focus.
struct Strip {
    sums: Vec<Vec2>,
    from: Vec2,
    step: Vec2,
    /// A unit vector along the bars.
    down: Vec2,
}

impl Strip {
    /// The bars face about along `normal`.
    fn new(picture: &Raster, focus: &Quad, normal: Vec2) -> Option<Self> {
        const LINES: usize = 12;
        const MOST_SAMPLES: f32 = 1500.0;
        /// Of the focus's height, which may be wrong.
        const HEIGHT_SHARE: f32 = 0.4;
        const SLANT_RADIANS: f32 = 0.025;
        // Seen at an angle, the rows are not square to the bars. The focus tells their direction better.
        let [a, b, _, d] = focus.0;
        let (long, short) =
            if (b - a).normalize().dot(normal).abs() > 0.7 { (b - a, d - a) } else { (d - a, b - a) };
        let along = if long.length() > 1.5 * short.length() { long.try_normalize()? } else { normal };
        let [before, after] = [-along, along].map(|way| picture.reach_px(focus.center(), way));
        let step = along * ((before + after) / MOST_SAMPLES).max(0.5);
        let (from, count) = (focus.center() - along * before, ((before + after) / step.length()) as usize);
        let mut line = vec![0.0; count];
        let mut strip = |slant: i8| {
            let down = Vec2::from_angle(f32::from(slant) * SLANT_RADIANS).rotate(normal.perp());
            let mut means = vec![Vec2::ZERO; count];
            for index in 0..LINES {
                let height = HEIGHT_SHARE * short.length() * (index as f32 / (LINES - 1) as f32 - 0.5);
                picture.sample_line(from + down * height, step, &mut line);
                let moments = line.iter().map(|grey| grey - 128.0).map(|grey| vec2(grey, grey * grey));
                means.iter_mut().zip(moments).for_each(|(mean, moments)| *mean += moments / LINES as f32);
            }
            let sharpness: f32 = means.windows(4).map(|near| (near[3].x - near[0].x).powi(2)).sum();
            (sharpness, means, down)
        };
        let (_, mut sums, down) = (-4..=4).map(&mut strip).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let mut total = Vec2::ZERO;
        sums.iter_mut().for_each(|each| total += std::mem::replace(each, total));
        Some(Self { sums, from, step, down })
    }

    /// The start and stop pattern that face each other and together match best.
    fn guards(&self) -> Option<(GuardMatch, GuardMatch)> {
        /// A symbol of one column is 86 modules wide.
        const FEWEST_MODULES: f32 = 86.0;
        const FINEST_MODULE_PX: f32 = 0.9;
        const SCALE_STEP: f32 = 1.07;
        let templates = [false, true].map(template);
        let mut found = Vec::new();
        let mut module = FINEST_MODULE_PX / self.step.length();
        while module * FEWEST_MODULES < self.sums.len() as f32 {
            let sum = |half_modules: usize| {
                let at = half_modules as f32 * module / 2.0;
                Some(self.sums.get(at as usize)?.lerp(*self.sums.get(at as usize + 1)?, at.fract()))
            };
            let means: Vec<Vec2> =
                (0..).map_while(|half| Some((sum(half + 2)? - sum(half)?) / module)).collect();
            for (half, near) in means.windows(2 * MATCHED - 1).enumerate() {
                let greys: [f32; MATCHED] = std::array::from_fn(|i| near[2 * i].x);
                let total: Vec2 = near.iter().step_by(2).sum();
                let deviation = (total.y - total.x * total.x / MATCHED as f32).max(1.0).sqrt();
                for (is_stop, way) in [(false, 1.0), (false, -1.0), (true, 1.0), (true, -1.0)] {
                    let grey = |i: usize| greys[if way > 0.0 { i } else { MATCHED - 1 - i }];
                    let fit = (0..MATCHED).map(|i| templates[usize::from(is_stop)][i] * grey(i)).sum::<f32>()
                        / deviation;
                    if fit.abs() > LEAST_MATCH {
                        let begins = if way > 0.0 { BEFORE } else { MATCHED - BEFORE };
                        let from =
                            self.from + self.step * ((half as f32 / 2.0 + begins as f32) * module - 0.5);
                        let (module, ink) = (self.step * module * way, fit.signum());
                        let down = self.down * module.perp_dot(self.down).signum();
                        found.push(GuardMatch { from, module, down, ink, is_stop, fit: fit.abs() });
                    }
                }
            }
            module *= SCALE_STEP;
        }
        /// Bounds the pairs where the picture is all stripes.
        const MOST_GUARDS: usize = 200;
        found.order_by(|a, b| b.fit.total_cmp(&a.fit));
        found.truncate(MOST_GUARDS);
        let pairs = found.iter().flat_map(|start| found.iter().map(move |stop| (*start, *stop)));
        pairs
            .filter(|(start, stop)| start.faces(stop))
            .max_by(|a, b| (a.0.fit + a.1.fit).total_cmp(&(b.0.fit + b.1.fit)))
    }
}

/// A place where the grey of a strip correlates with a start or stop pattern.
#[derive(Clone, Copy)]
struct GuardMatch {
    from: Vec2,
    module: Vec2,
    /// A unit vector along its bars.
    down: Vec2,
    /// 1 if ink is lighter than paper, or else -1.
    ink: f32,
    is_stop: bool,
    fit: f32,
}

impl GuardMatch {
    fn faces(&self, stop: &Self) -> bool {
        let in_modules = |pixels: Vec2| pixels.dot(self.module) / self.module.length_squared();
        !self.is_stop
            && stop.is_stop
            && self.ink == stop.ink
            && (0.7..1.4).contains(&in_modules(stop.module))
            && (55.0..700.0).contains(&in_modules(stop.from - self.from))
    }

    /// The top and the bottom of its first edge.
    fn ends(&self, picture: &Raster) -> [Vec2; 2] {
        /// In modules: the height of each step, how far it may stray, and how far a glint may hide the guard.
        const STEP: f32 = 0.5;
        const STRAY: f32 = 0.25;
        const LONGEST_BREAK: f32 = 2.0;
        let template = template(self.is_stop);
        // The guard's contrast and its correlation, for a line that begins at `from`.
        let measure = |from: Vec2| {
            let mut greys = [0.0; MATCHED];
            picture.sample_line(from - self.module * (BEFORE as f32 - 0.5), self.module, &mut greys);
            let mean = greys.iter().sum::<f32>() / MATCHED as f32;
            let contrast = self.ink * greys.iter().zip(template).map(|(grey, ink)| grey * ink).sum::<f32>();
            (contrast, contrast / greys.iter().map(|grey| (grey - mean).powi(2)).sum::<f32>().max(1.0).sqrt())
        };
        [-STEP, STEP].map(|way| {
            let step = self.down * way * self.module.length();
            let (mut at, mut end, mut usual, mut gap) = (self.from, self.from, measure(self.from).0, 0.0);
            let mut last = usual;
            while gap < LONGEST_BREAK && picture.contains(at) {
                (at, gap) = (at + step, gap + STEP);
                let (contrast, fit) = measure(at);
                if contrast > usual / 2.0 && fit > LEAST_MATCH {
                    let [before, after] = [-0.5, 0.5].map(|shift| measure(at + self.module * shift).0);
                    at += self.module * (2.0 * (after - before) / usual).clamp(-STRAY, STRAY);
                    (end, gap, usual, last) = (at, 0.0, usual + 0.1 * (contrast - usual), contrast);
                } else if gap == STEP {
                    // The edge is where half the contrast is left.
                    end +=
                        step * ((last - usual / 2.0) / (last - contrast).max(f32::EPSILON)).clamp(0.0, 1.0);
                }
            }
            end
        })
    }
}

/// The dimensions of the symbol whose `outline` runs from the start of one guard to that of the other, and its
/// map from modules and rows to pixels.
fn measure(picture: &Raster, outline: &Quad, module_px: f32, ink: f32) -> Option<(Dimensions, Homography)> {
    /// How far a guard's width may be misjudged.
    const SCALES: [f32; 2] = [0.87, 1.15];
    /// The correlation of the row indicators with their patterns. Others reach about 0.3.
    const LEAST_INDICATOR_MATCH: f32 = 0.4;
    let size = outline.size() / module_px;
    let lines = (size.y as usize).clamp(9, 400) * 2;
    let to_pixels = |columns: usize, rows: usize, outline: &Quad| {
        Homography::from_rectangle(vec2(((columns + 3) * CODEWORD_MODULES) as f32, rows as f32), outline)
    };
    // The mean step from the paper that ends each codeword to the ink that begins the next.
    let steps = |columns: usize| {
        let Some(map) = to_pixels(columns, 16, outline) else { return 0.0 };
        let places = (0..16)
            .flat_map(|y| (2..columns + 3).map(move |x| vec2((x * CODEWORD_MODULES) as f32, y as f32 + 0.5)));
        let step = |at: Vec2| {
            picture.sample(map.apply(at + 0.8 * Vec2::X)) - picture.sample(map.apply(at - 0.8 * Vec2::X))
        };
        ink * places.map(step).sum::<f32>() / (columns + 1) as f32
    };
    let [fewest, most] =
        SCALES.map(|scale| (size.x * scale / CODEWORD_MODULES as f32 - 2.5).clamp(1.0, 30.0) as usize);
    let columns =
        (fewest..=most).map(|columns| (steps(columns), columns)).max_by(|a, b| a.0.total_cmp(&b.0))?.1;

    // Each row indicator's modules on many lines, less their means, which say nothing about the rows.
    let map = to_pixels(columns, lines, outline)?;
    let indicators = [1, columns + 2].map(|column| {
        let from = vec2((column * CODEWORD_MODULES) as f32 + 0.5, 0.5);
        let size = glam::ivec2(CODEWORD_MODULES as i32, lines as i32);
        let greys = Grid::from_fn(size, |at| ink * picture.sample(map.apply(from + at.as_vec2())));
        greys.zip(&greys.oblong_mean([0, lines]), |grey, mean| grey - mean)
    });
    let fit = |dimensions: Dimensions, is_mirrored: bool| {
        let (mut product, mut energy, mut modules) = (0.0, f32::EPSILON, [0.0; CODEWORD_MODULES]);
        for (row, side) in (0..dimensions.rows).flat_map(|row| [(row, 0), (row, 1)]) {
            patterns::draw(dimensions.indicators(row)[side], &mut modules);
            let line = (2 * row + 1) * lines / (2 * dimensions.rows);
            let greys = &indicators[side].values
                [CODEWORD_MODULES * if is_mirrored { lines - 1 - line } else { line }..];
            for (grey, module) in greys.iter().zip(modules) {
                (product, energy) = (product + grey * module, energy + grey * grey);
            }
        }
        product / (energy * (2 * dimensions.rows * CODEWORD_MODULES) as f32).sqrt()
    };
    let best = |candidates: &mut dyn Iterator<Item = (usize, usize, bool)>| {
        let scored = candidates.filter_map(|(rows, level, is_mirrored)| {
            let dimensions = Dimensions::new(rows, columns, level)?;
            Some((fit(dimensions, is_mirrored), dimensions, is_mirrored))
        });
        scored.max_by(|a, b| a.0.total_cmp(&b.0))
    };
    // Rows are rarely under two modules high. Only a third of the indicators tell the level, so it comes second.
    let most_rows = ((size.y / 1.5) as usize).min(90);
    let (_, Dimensions { rows, .. }, is_mirrored) =
        best(&mut (3..=most_rows).flat_map(|rows| [(rows, 0, false), (rows, 0, true)]))?;
    let (fit, dimensions, _) = best(&mut (0..=8).map(|level| (rows, level, is_mirrored)))?;
    let [a, b, c, d] = outline.0;
    let outline = if is_mirrored { Quad([d, c, b, a]) } else { *outline };
    (fit > LEAST_INDICATOR_MATCH).then_some((dimensions, to_pixels(columns, rows, &outline)?))
}
