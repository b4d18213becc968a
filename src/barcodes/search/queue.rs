//! Items by falling priority; of equal ones, the earliest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub struct Queue<T> {
    items: Vec<T>,
    /// Each priority's bits, which sort as the floats do unless they are negative, and its item's index.
    heap: BinaryHeap<(u32, Reverse<usize>)>,
}

impl<T: Copy> Queue<T> {
    pub fn new() -> Self {
        Self { items: Vec::new(), heap: BinaryHeap::new() }
    }

    /// `priority` must not be negative.
    pub fn push(&mut self, item: T, priority: f32) {
        self.heap.push((priority.to_bits(), Reverse(self.items.len())));
        self.items.push(item);
    }

    pub fn is_empty(&self) -> bool {
        self.heap.is_empty()
    }

    /// The first item, and the priority that it was given.
    pub fn pop(&mut self) -> Option<(T, f32)> {
        self.heap.pop().map(|(bits, Reverse(index))| (self.items[index], f32::from_bits(bits)))
    }
}
