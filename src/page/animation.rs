//! Makes the animated SVG of a run, by replaying it.

use super::WorkerContext;
use super::job::{Job, MAX_MEMORY};
use super::outline::Outline;
use super::protocol_types::protocol_types;
use super::replay_host::Extent;
use crate::draw;
use crate::timeline::AnimationRecorder;
use std::cell::RefCell;
use std::rc::Rc;

protocol_types! {
    pub(crate) struct AnimationRequest {
        job: Job,
        outline: Outline,
    }
}

/// Returns `None` if the run is too long to replay, or the animation too large.
pub(super) fn animated_svg(request: AnimationRequest, context: &WorkerContext) -> Option<String> {
    let AnimationRequest { job, outline } = request;
    (!outline.has_plain_end(job.entries.len())).then_some(())?;
    let (mut replay, cut) = outline.replay(&job, context)?;
    let recorder = Rc::new(RefCell::new(AnimationRecorder::new(Some(MAX_MEMORY))));
    let extent = Extent::Moments(outline.moments);
    replay.run(&job, (cut, extent), recorder.clone());

    let evaluator = &mut replay.session.evaluator;
    let mut animation = recorder.borrow_mut().finish(evaluator).ok()?;
    draw::animated_svg(&evaluator.scene(), &mut animation, 4 * MAX_MEMORY)
}
