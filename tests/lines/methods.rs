//! The three ways of voting, and binary pictures.

use shaderlens::lines::{Method, Options};
use shaderlens::{Lens, block_on};

use crate::common::gpu;
use crate::drawing::{Drawing, Edge, VGA, crossing, lens};

const METHODS: [Method; 3] = [Method::Pclines, Method::Polar, Method::Gather];

fn edges() -> [Edge; 5] {
    [(90.4, 0.0), (120.0, 45.0), (150.0, 90.0), (180.0, 135.0), (210.0, 163.0)]
        .map(|(x, theta)| Edge::new(x, 130.3, theta))
}

#[test]
fn every_method_finds_the_same_edges() {
    for method in METHODS {
        let lines =
            crossing(VGA / 2, &edges()).through(&lens(Options { method, ..Default::default() })).lines;
        assert_eq!(lines.len(), 5, "{method:?}: {lines:?}");
        assert!(edges().iter().all(|edge| edge.error(&lines, 100.0) < 0.15), "{method:?}: {lines:?}");
    }
}

#[test]
fn every_method_finds_the_white_lines_of_a_binary_picture() {
    let is_lit =
        |at| edges().iter().any(|edge| edge.distance(at).abs() < 0.5 * edge.normal.abs().max_element());
    let picture = Drawing::new(VGA / 2, |at| if is_lit(at) { 255.0 } else { 0.0 });
    for method in METHODS {
        let lines = picture.through(&lens(Options { method, binary: true, ..Default::default() })).lines;
        assert_eq!(lines.len(), 5, "{method:?}: {lines:?}");
        assert!(edges().iter().all(|edge| edge.error(&lines, 100.0) < 0.6), "{method:?}: {lines:?}");
    }
}

#[test]
fn each_peak_is_a_bright_spot_of_the_votes_picture() {
    for method in METHODS {
        let lines = Some(Options { method, ..Default::default() });
        let lens = Lens::with_gpu(gpu(), shaderlens::Options { lines, inspect: true, ..Default::default() });
        let found = crossing(VGA / 2, &edges()).through(&lens);
        let (_, votes) = found.stages.iter().find(|(name, _)| *name == "votes").unwrap();
        let votes = block_on(gpu().read(votes)).unwrap();
        for line in &found.lines {
            let at = (line.peak * votes.size.as_vec2()).as_uvec2().min(votes.size - 1);
            let around = [at.y - 1, at.y, at.y + 1]
                .map(|y| votes.texels::<[u8; 4]>()[(y * votes.size.x + at.x) as usize]);
            assert!(around.iter().any(|[_, green, ..]| *green > 200), "{method:?}: {line:?} {around:?}");
        }
        assert_eq!(found.lines.len(), 5);
    }
}
