//! Keeps frames that are in flight together in order.

use std::future::poll_fn;
use std::sync::Mutex;
use std::task::{Poll, Waker};

use crate::gpu::lock;

/// The frames in flight, by rising number, each with what waits for its turn.
#[derive(Default)]
pub(super) struct FrameOrder(Mutex<Vec<(u64, Option<Waker>)>>);

/// A place in the queue, given up when dropped.
pub(super) struct Ticket<'a>(&'a FrameOrder, u64);

impl FrameOrder {
    pub fn join(&self) -> Ticket<'_> {
        let mut queue = lock(&self.0);
        let number = queue.last().map_or(0, |(last, _)| last + 1);
        queue.push((number, None));
        Ticket(self, number)
    }
}

impl Ticket<'_> {
    /// Waits until every earlier frame is done.
    pub async fn turn(&self) {
        poll_fn(|context| {
            let mut queue = lock(&self.0.0);
            let waiting = queue.iter_mut().skip(1).find(|(number, _)| *number == self.1);
            let Some((_, waker)) = waiting else { return Poll::Ready(()) };
            *waker = Some(context.waker().clone());
            Poll::Pending
        })
        .await;
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        let mut queue = lock(&self.0.0);
        queue.retain(|(number, _)| *number != self.1);
        if let Some((_, Some(waker))) = queue.first() {
            waker.wake_by_ref();
        }
    }
}
