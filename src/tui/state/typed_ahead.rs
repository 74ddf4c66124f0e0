//! Keys that came before the work of an earlier key was done, and wait for their turn.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crossterm::event::Event;

/// By then the steward has seen that something is slow, so an Esc is meant to stop it.
const NOTICEABLE: Duration = Duration::from_secs(1);

struct Waiting {
    event: Event,
    since: Instant,
}

#[derive(Default)]
pub struct TypedAhead(VecDeque<Waiting>);

impl TypedAhead {
    pub fn push(&mut self, event: Event) {
        self.0.push_back(Waiting { event, since: Instant::now() });
    }

    pub fn first(&self) -> Option<&Event> {
        self.0.front().map(|waiting| &waiting.event)
    }

    pub fn pop(&mut self) -> Option<Event> {
        self.0.pop_front().map(|waiting| waiting.event)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_waited_noticeably(&self) -> bool {
        self.0.front().is_some_and(|waiting| waiting.since.elapsed() >= NOTICEABLE)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
