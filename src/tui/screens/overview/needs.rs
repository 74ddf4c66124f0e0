//! The list of what needs a steward, and where each line leads.

use super::Overview;
use crate::backend::{Query, StatusItem, Topic};
use crate::model::words::{counted, grouped};
use crate::tui::render::theme::Slot;
use crate::tui::screens::{MATCH, TOTALS};
use crate::tui::state::context::Context;
use crate::tui::widgets::grid::Mark;

pub const FAILED: Mark = ('✗', Slot::Error);
pub const WAITS: Mark = ('!', Slot::Warning);
/// Worth knowing, but nothing is to be done.
pub const NOTED: Mark = ('·', Slot::Muted);

pub enum Target {
    Rows(Query),
    Screen(usize),
    /// What is late and since when. A delivery that has not come has no run to show.
    Late(String),
}

pub struct Need {
    pub mark: Mark,
    pub topic: String,
    pub text: String,
    pub target: Target,
}

impl Need {
    fn of(item: &StatusItem) -> Self {
        let mark = match item.topic {
            _ if !item.needs_steward => NOTED,
            Topic::Loads | Topic::Late => FAILED,
            _ => WAITS,
        };
        let target = match item.topic {
            Topic::Late => Target::Late(item.text.clone()),
            _ => Target::Rows(item.query.clone()),
        };
        Self { mark, topic: item.topic.to_string(), text: item.text.clone(), target }
    }
}

impl Overview {
    pub(super) fn needs(&self, cx: &Context) -> Vec<Need> {
        let items = self.items.iter().filter(|item| item.needs_steward || item.topic != Topic::Loads);
        let mut needs: Vec<Need> = items.map(Need::of).collect();
        if let (pairs @ 1.., sure) = cx.matches {
            let text = format!("{} to decide, {} of them sure", counted(pairs, "pair"), grouped(sure));
            needs.push(Need { mark: WAITS, topic: "Match".into(), text, target: Target::Screen(MATCH) });
        }
        let proofs = self.month_end.value().into_iter().flat_map(|month_end| &month_end.proofs);
        needs.extend(proofs.filter(|proof| !proof.is_proven()).map(|proof| Need {
            mark: FAILED,
            topic: "Totals".into(),
            text: format!("{}: {}", proof.title(), proof.verdict()),
            target: Target::Screen(TOTALS),
        }));
        needs.sort_by_key(|need| need.mark == NOTED);
        needs
    }
}
