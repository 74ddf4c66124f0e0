//! The places that the warehouse is published to: a line for each above the runs, and the key that publishes.

use crate::backend::{Backend, Lag, PublishRequest, Published, TargetStanding};
use crate::model::words::counted;
use crate::tui::commands::{Command, key_for};
use crate::tui::dialogs::{Reader, wait_to_the_end};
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
                standings.sort_by_key(|standing| {
                    (standing.lag == Lag::Behind(0), !matches!(standing.lag, Lag::Unreachable(_)))
                });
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
    let work = |backend: &mut Backend| backend.publish(&PublishRequest::default());
    wait_to_the_end("Publishing", cx, work, |answer, cx| {
        cx.jobs.outdate();
        match answer.as_deref() {
            Ok([only]) if only.error.is_none() && only.warnings.is_empty() => cx.tell(outcome(only)),
            Ok(targets) => cx.open(Reader::new("Publishing", targets.iter().flat_map(account).collect())),
            Err(error) => cx.fail(error),
        }
    });
}

fn outcome(target: &Published) -> String {
    match target.differs() {
        true => format!("Published to {}: {}", target.target, target.counts()),
        false => format!("{} is up to date", target.target),
    }
}

fn account(target: &Published) -> Vec<StyledLine> {
    let first =
        target.error.as_ref().map_or_else(|| StyledLine::signed(Slot::Good, '✓', outcome(target)), StyledLine::error);
    let warnings = target.warnings.iter().map(|warning| StyledLine::signed(Slot::Warning, '!', warning));
    [first].into_iter().chain(warnings).collect()
}
