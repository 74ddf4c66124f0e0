//! Everything that can wake the interface. All of it arrives on one channel.

use crossterm::event::Event;

use crate::error::Error;
use crate::tui::jobs::{Answer, ProgressReport};
use crate::tui::state::context::Effect;

pub enum Message {
    Input(Event),
    /// The keys that were typed ahead may act.
    TypedAheadReady,
    /// A job has ended. The number is that of its request.
    Answer(u64, Answer),
    Progress(u64, ProgressReport),
    /// Time to ask whether someone else has committed.
    Poll,
    DraftUnsaved(Error),
    /// A signal, or the end of the input, asks to suspend or quit.
    Signal(Effect),
}
