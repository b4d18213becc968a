//! The lines job.

use std::sync::Mutex;

use glam::Vec2;

use super::{Job, Needs, SearchFuture, View};
use crate::gpu::lock;
use crate::lens::{Detection, Options};
use crate::lines::Finder;

#[derive(Default)]
pub(super) struct Lines(Finder);

impl Job for Lines {
    fn needs(&self, options: &Options) -> Option<Needs> {
        options.lines.as_ref().map(|_| Needs { gpu: true, flow: false })
    }

    /// A line crosses tiles, so only the overview is searched.
    fn search<'a>(&'a self, view: &'a View, found: &'a Mutex<Detection>) -> SearchFuture<'a> {
        Box::pin(async move {
            let Some(options) = view.options.lines.as_ref().filter(|_| view.is_overview) else {
                return Ok(());
            };
            let (frame, part) = view.coarse;
            let mut lines = self.0.find(frame, options).await?;
            for line in &mut lines {
                line.rho =
                    line.rho * part.shrink as f32 + Vec2::from_angle(line.theta).dot(part.origin.as_vec2());
                line.support *= part.shrink as f32;
                line.segments.as_flattened_mut().iter_mut().for_each(|end| *end = part.to_picture(*end));
            }
            lock(found).lines = lines;
            Ok(())
        })
    }
}
