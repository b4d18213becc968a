//! The codes of a picture that are already read, whether in this search or by the tracker.

use glam::Vec2;

use crate::barcodes::results::Barcode;
use crate::geometry::Quad;

/// A sheet of labels has hundreds of codes, and the last few stand for them.
const COMPARED_CODES: usize = 16;

pub struct Codes {
    /// First those that were known before this picture, then those read in it.
    pub outlines: Vec<Quad>,
    /// How many of them were known before.
    known: usize,
    /// Every read of a code that was not known before. One code may have several.
    pub reads: Vec<Barcode>,
}

impl Codes {
    pub fn new(known: Vec<Quad>) -> Self {
        Self { known: known.len(), outlines: known, reads: Vec::new() }
    }

    /// Takes in a read, and says whether it is the first of its code.
    pub fn add(&mut self, read: Barcode) -> bool {
        let earlier = self.outlines.iter().position(|code| code.contains(read.corners.center()));
        match earlier {
            Some(index) if index < self.known => return false,
            Some(index) if self.outlines[index].area() < read.corners.area() => {
                self.outlines[index] = read.corners
            }
            Some(_) => {}
            None => self.outlines.push(read.corners),
        }
        self.reads.push(read);
        earlier.is_none()
    }

    /// From 0 to 1: how closely the sides of `outline` match those of any code, and how near it is to any.
    pub fn compare(&self, outline: &Quad) -> (f32, f32) {
        let sides = |quad: &Quad| quad.size().max(Vec2::ONE);
        let sorted = |size: Vec2| Vec2::new(size.min_element(), size.max_element());
        let (own, centre) = (sorted(sides(outline)), outline.center());
        self.outlines.iter().rev().take(COMPARED_CODES).fold((0.0, 0.0), |(likeness, nearness), code| {
            let (size, distance) = (sorted(sides(code)), code.center().distance(centre));
            let like = (own.min(size) / own.max(size)).element_product();
            (like.max(likeness), (size.y / (size.y + distance)).max(nearness))
        })
    }

    /// The share of `outline` that the codes from number `first` on cover.
    pub fn share_of(&self, outline: &Quad, first: usize) -> f32 {
        let covered: f32 = self.outlines[first..].iter().map(|code| code.shared_area(outline)).sum();
        (covered / outline.area()).min(1.0)
    }
}
