//! Reads the codewords and row address patterns along a line from their edges.

use glam::Vec2;

use super::guards::Scanline;
use super::patterns::{Element, VALUES};
use crate::barcodes::matrix::edges::{Edge, Phasors, turns};

/// One element of a row as one line met it.
#[derive(Clone, Copy)]
pub struct Observation {
    /// Its place among the elements that were looked for.
    pub column: usize,
    /// A codeword's row, modulo three, which its shape tells.
    pub cluster: usize,
    pub value: usize,
    pub centre: Vec2,
}

/// The `elements` that follow one another on `line` from its edge `first`, where a module is about
/// `module_samples` wide. Unreadable ones are stepped over. Without an `ink_spread`, each shows its own.
pub fn along(
    line: &Scanline,
    first: usize,
    mut module_samples: f32,
    elements: &[Element],
    ink_spread: Option<f32>,
) -> Vec<Observation> {
    /// An element's first edge is looked for this near where the last one ended, as a share of its width.
    const REACH: f32 = 0.1;
    let mut edges = &line.edges[first..];
    let (mut at, mut observations) = (edges[0].at, Vec::new());
    for (column, &element) in elements.iter().enumerate() {
        // Edges rise and fall by turns, so every second one begins a bar.
        while edges.len() > 2 && (edges[2].at - at).abs() < (edges[0].at - at).abs() {
            edges = &edges[2..];
        }
        let Some(own) = edges.get(..=element.runs()) else { break };
        let (end, width) = (own[element.runs()].at, module_samples * element.modules() as f32);
        let is_in_place = (own[0].at - at).abs() < REACH * width;
        if is_in_place && (end - own[0].at - width).abs() < REACH * width {
            let centre = line.pixel(own[0].at.midpoint(end));
            observations.extend(from_edges(element, own, ink_spread).map(|index| Observation {
                column,
                cluster: index / VALUES,
                value: index % VALUES,
                centre,
            }));
            (at, module_samples) =
                (end, module_samples.midpoint((end - own[0].at) / element.modules() as f32));
        } else {
            at = if is_in_place { own[0].at } else { at } + width;
        }
    }
    observations
}

/// The index of the pattern between `edges`.
pub fn from_edges(element: Element, edges: &[Edge], ink_spread: Option<f32>) -> Option<usize> {
    let modules = element.modules();
    let modules_per_sample = modules as f32 / (edges[element.runs()].at - edges[0].at);
    let place = |edge: &Edge| (edge.at - edges[0].at) * modules_per_sample;
    let bars = edges.as_chunks().0;
    // Spread ink moves the far edges of all bars alike.
    let ink_spread = ink_spread
        .unwrap_or_else(|| turns(bars.iter().map(|[_, end]| Phasors::table().at(place(end))).sum()));
    let from = |place: f32| 1_u32 << modules.saturating_sub((place + 0.5) as usize);
    let bar = |[start, end]: &[Edge; 2]| from(place(start)).saturating_sub(from(place(end) - ink_spread));
    element.index(bars.iter().map(bar).fold(0, |pattern, bar| pattern | bar))
}
