//! The places that the warehouse is published to: a line for each above the runs, and the key that publishes.

use crate::backend::{Lag, PublishRequest, Published, TargetStanding};
use crate::error::Error;
use crate::model::words::counted;
use crate::tui::commands::{Command, key_for};
use crate::tui::dialogs::wait_for;
use crate::tui::jobs::Fetch;
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;

/// More lines would crowd out the runs.
const MOST_LINES: usize = 4;

#[derive(Default)]
pub struct Targets(Fetch<(), Vec<TargetStanding>>);

impl Targets {
    pub fn sync(&mut self, cx: &mut Context) {
        if !cx.catalog.targets.is_empty() {
            self.0.want(&mut cx.jobs, (), |backend, ()| backend.targets());
        }
    }

    /// As many lines before the answer as after it, so that the runs do not jump.
    pub fn lines(&self, cx: &Context) -> Vec<StyledLine> {
        let names = &cx.catalog.targets;
        let mut lines: Vec<_> = match (self.0.error(), self.0.value()) {
            _ if names.is_empty() => Vec::new(),
            (Some(error), _) => vec![StyledLine::error(error)],
            (None, Some(standings)) => {
                let mut standings: Vec<_> = standings.iter().collect();
                standings.sort_by_key(|standing| standing.lag == Lag::Behind(0));
                standings.into_iter().map(line).collect()
            }
            (None, None) => {
                names.iter().map(|name| StyledLine::of(Slot::Muted, format!("  {name}: asking…"))).collect()
            }
        };
        if lines.len() > MOST_LINES {
            let more = lines.split_off(MOST_LINES - 1).len();
            lines.push(StyledLine::of(Slot::Muted, format!("  and {}", counted(more as u64, "more target"))));
        }
        lines
    }
}

fn line(standing: &TargetStanding) -> StyledLine {
    let TargetStanding { name, kind, published, lag } = standing;
    let name = if kind.is_empty() { name.to_string() } else { format!("{name} ({kind})") };
    let text = format!("{name}: {lag}");
    let since = published.get(..16).map(|minute| format!(", as of {minute} UTC")).unwrap_or_default();
    match lag {
        Lag::Unreachable(error) => StyledLine::signed(Slot::Error, '✗', format!("{name}: {}", error.message)),
        Lag::Behind(0) => StyledLine::signed(Slot::Good, '✓', text).and(Slot::Muted, since),
        Lag::Behind(_) | Lag::NeverPublished | Lag::Unknown | Lag::Differs => {
            let key = format!("{} publishes.", key_for(Command::Publish));
            StyledLine::signed(Slot::Warning, '!', text).and(Slot::Muted, format!("{since}. ")).and(Slot::Key, key)
        }
    }
}

pub fn publish(cx: &mut Context) {
    wait_for("Publishing", cx, |backend| backend.publish(&PublishRequest::default()), tell);
}

fn tell(targets: Vec<Published>, cx: &mut Context) {
    cx.jobs.outdate();
    let outcome = |target: &Published| match target.differs() {
        true => format!("Published to {}: {}", target.target, target.counts()),
        false => format!("{} is up to date", target.target),
    };
    let done = targets.iter().filter(|target| target.error.is_none()).map(outcome);
    let warnings: Vec<_> = targets.iter().flat_map(|target| target.warnings.clone()).collect();
    match targets.iter().find_map(|target| target.error.as_ref()) {
        Some(error) => {
            let message = [error.message.clone()].into_iter().chain(done).collect::<Vec<_>>().join(". ");
            cx.fail(&Error { message, ..error.clone() });
        }
        None if warnings.is_empty() => cx.tell(done.collect::<Vec<_>>().join(". ")),
        None => cx.warn(format!("{}; {}", done.collect::<Vec<_>>().join(". "), warnings.join("; "))),
    }
}
