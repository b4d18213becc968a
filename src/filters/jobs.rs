//! Jobs that are submitted from any thread, run in order, and then polled or awaited. After ONG, in `docs/papers.md`.

use std::pin::Pin;
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll};

use async_task::{Builder, Runnable, Task};

use super::toolkit::Toolkit;
use crate::block_on;

/// A queue of work for a [`Toolkit`], with a thread of its own. Clones share the queue, and the thread
/// ends when they are all dropped and the work is done.
#[derive(Clone)]
pub struct Jobs {
    toolkit: Arc<Toolkit>,
    queue: mpsc::Sender<Runnable>,
}

impl Jobs {
    /// Starts the queue's thread.
    pub fn new(toolkit: Toolkit) -> Self {
        let (queue, submitted) = mpsc::channel::<Runnable>();
        std::thread::spawn(move || {
            for job in submitted {
                job.run();
            }
        });
        Self { toolkit: Arc::new(toolkit), queue }
    }

    /// Queues `work`, which starts when every job before it has finished.
    pub fn submit<T: Send + 'static>(
        &self,
        work: impl AsyncFnOnce(&Toolkit) -> T + Send + 'static,
    ) -> Job<T> {
        let Self { toolkit, queue } = self.clone();
        let whole_job = |_: &()| async move { block_on(work(&toolkit)) };
        let (job, task) = Builder::new().propagate_panic(true).spawn(whole_job, |_| {});
        queue.send(job).ok();
        Job(Some(task))
    }
}

/// Work that has been submitted. It can be awaited, and runs even if this is dropped. If it panics,
/// so does whoever takes its result, and later jobs still run.
pub struct Job<T>(Option<Task<T>>);

impl<T> Job<T> {
    /// Whether the result is ready. Never blocks.
    pub fn is_finished(&self) -> bool {
        self.0.as_ref().is_some_and(Task::is_finished)
    }

    /// Blocks this thread until the result is ready.
    pub fn wait(self) -> T {
        block_on(self)
    }
}

impl<T> Future for Job<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<T> {
        self.0.as_mut().map_or(Poll::Pending, |task| Pin::new(task).poll(context))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Task::detach);
    }
}
