//! Straight lines, by a Hough transform that stays on the GPU from pixels to peaks.
//!
//! The default method is PClines (Dubská, Herout and Havel, 2011), which Konrad's thesis brought to
//! phones: in parallel coordinates a point's votes are straight, so the rasterizer can cast them.

mod candidate;
mod edges;
mod fit;
mod histopyramid;
mod peaks;
mod select;
mod space;
mod votes;

use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Vec2, Vec4};
use serde::{Deserialize, Serialize};

use self::edges::Edges;
use self::histopyramid::HistoPyramid;
use self::space::Space;
use self::votes::{MAX_VOTERS, Voters};
use crate::frame::Frame;
use crate::gpu::Result;

/// Room, beyond a quarter more than the last frame had, for what enters a nearly empty view.
const SPARE_EDGES: u32 = 256;

/// A line: the points where `x cos(theta) + y sin(theta) = rho`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Line {
    /// Signed distance from the picture's top-left corner, in pixels.
    pub rho: f32,
    /// The angle of the normal, in radians from 0 up to but not including π.
    pub theta: f32,
    /// The length in pixels that edges back: that of the segments together.
    pub support: f32,
    /// The two ends of each stretch that edges back, in order along the line.
    #[cfg_attr(target_family = "wasm", tsify(type = "[[number, number], [number, number]][]"))]
    pub segments: Vec<[Vec2; 2]>,
    /// Where the line lies in the `votes` picture, as fractions of its width and height.
    #[cfg_attr(target_family = "wasm", tsify(type = "[number, number]"))]
    pub peak: Vec2,
}

/// How votes reach the accumulator. All methods share the stages before and after.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(rename = "LineMethod"))]
#[cfg_attr(all(feature = "cli", not(target_family = "wasm")), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Edges are drawn as lines in parallel coordinates, with additive blending.
    #[default]
    Pclines,
    /// Edges add sinusoids with atomics in a compute shader (Konrad). Not on WebGL2.
    Polar,
    /// Every bin walks its own line through the picture (GPUCV). Far slower.
    Gather,
}

/// What to look for, and how.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(rename = "LineOptions"))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Options {
    /// The most lines to return.
    pub max: usize,
    /// How votes are cast.
    #[cfg_attr(target_family = "wasm", tsify(type = "LineMethod"))]
    pub method: Method,
    /// The picture is already a map of thin white edges on black. They have no direction, so each
    /// votes for all.
    pub binary: bool,
    /// The picture is halved until its longer side is at most this many pixels, and at most 2048.
    /// More separates closer lines and takes longer.
    pub working_side: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { max: 100, method: Method::default(), binary: false, working_side: 1024 }
    }
}

/// Finds lines in a picture, or in the frames of a video.
///
/// WebGL2 has no indirect draws, so the CPU must know how many edges to draw. A finder reads the
/// count for its first frame. After that it saves a wait for the GPU by guessing from the frame before,
/// and draws again when the guess was too low. The results do not depend on the guess.
#[derive(Debug, Default)]
pub(crate) struct Finder {
    /// Zero before the first frame.
    expected_edges: AtomicU32,
}

impl Finder {
    /// The lines of the next frame, best supported first.
    pub async fn find(&self, frame: &Frame, options: &Options) -> Result<Vec<Line>> {
        let gpu = frame.gpu()?;
        let edges = Edges::of(frame, options);
        let space = Space::new(edges.working_size, options.method);
        let pyramid = HistoPyramid::of(&edges.straight, Vec4::X, f32::MIN_POSITIVE);
        let mut drawn = match self.expected_edges.load(Ordering::Relaxed) {
            0 => HistoPyramid::count(&gpu.read(&pyramid.totals).await?),
            expected => expected,
        };
        frame.lap("line edges");

        loop {
            let voters = Voters::list(&edges, &pyramid, &space, drawn);
            let votes = votes::cast(&voters, &edges, &space, options.method);
            let peaks = peaks::strongest(&voters, &votes, &space, edges.straight.size(), options.max);
            let report = fit::to_edges(peaks, &edges);

            let read = gpu.start_read(&[(&report, report.size().y), (&pyramid.totals, 1)])?.finish().await?;
            let count = HistoPyramid::count(&read[1]);
            if drawn < count.min(MAX_VOTERS) {
                drawn = count;
                continue;
            }
            // The guess falls slowly, since a blurred frame is soon followed by a sharp one.
            let expected = (count + count / 4 + SPARE_EDGES).max(drawn - drawn / 8);
            self.expected_edges.store(expected, Ordering::Relaxed);
            frame.show("votes", &votes::glow(&votes));
            frame.lap("line votes and fit");

            let traces = select::distinct(fit::traces(&read[0], edges.working_size), options.max);
            frame.lap("line segments");
            return Ok(traces.iter().map(|trace| trace.line(&space, edges.scale, frame.size())).collect());
        }
    }
}
