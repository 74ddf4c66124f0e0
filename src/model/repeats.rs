//! Which line counts when a key stands on several lines of one extract.
//!
//! A [`Contest`] is offered the key's lines in the order of the extract, and keeps only the best so far.

use super::definition::{Feed, Kind, Mode};
use super::diff::{Incoming, LineKind, Place, has_content};

/// Why a line that could be read is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    /// Another line has its key and other values, and nothing decides between them.
    Differs,
    /// It repeats a fact's line, which may be a copy or a second sale.
    Repeats,
    /// It brings only its key, and would blank the row's values.
    Blanks,
}

#[derive(Debug, Default)]
pub struct Verdict {
    pub winner: Option<Incoming>,
    pub superseded: u64,
    pub rejected: Vec<(Place, Objection)>,
    /// The files that have the key.
    pub parts: Vec<u32>,
    /// The winner has taken the place of another file's line that differs.
    pub overrules_a_file: bool,
}

/// A fact's lines of one key in one file.
struct InOneFile {
    first: Incoming,
    /// The readable lines after it.
    repeats: Vec<Place>,
    differ: bool,
}

pub struct Contest<'a> {
    feed: &'a Feed,
    in_one_file: Option<InOneFile>,
    best: Option<Incoming>,
    /// The readable lines that have met each other, the best included.
    entered: Vec<Place>,
    undecided: bool,
    verdict: Verdict,
}

fn is_readable(line: &Incoming) -> bool {
    matches!(line.kind, LineKind::Row | LineKind::Delete)
}

fn are_identical(one: &Incoming, other: &Incoming) -> bool {
    is_readable(one) && one.kind == other.kind && one.hash == other.hash
}

impl<'a> Contest<'a> {
    pub fn new(feed: &'a Feed) -> Self {
        Self { feed, in_one_file: None, best: None, entered: Vec::new(), undecided: false, verdict: Verdict::default() }
    }

    /// Such a feed's file has no versions of a row, so a second line with its key may well be a second sale.
    fn lines_are_facts(&self) -> bool {
        self.feed.kind == Kind::Fact && self.feed.latest_by.is_none() && self.feed.delete_when.is_empty()
    }

    pub fn offer(&mut self, line: Incoming) {
        if line.kind == LineKind::Doubtful {
            return;
        }
        let is_next_file = self.verdict.parts.last() != Some(&line.place.part);
        if is_next_file {
            self.verdict.parts.push(line.place.part);
            self.close_file();
        }
        if !self.lines_are_facts() {
            return self.enter(line);
        }
        match &mut self.in_one_file {
            None => self.in_one_file = Some(InOneFile { first: line, repeats: Vec::new(), differ: false }),
            Some(file) => {
                file.differ |= !are_identical(&file.first, &line);
                if is_readable(&line) {
                    file.repeats.push(line.place);
                }
            }
        }
    }

    fn close_file(&mut self) {
        let Some(InOneFile { mut first, repeats, differ }) = self.in_one_file.take() else { return };
        if differ && is_readable(&first) {
            self.verdict.rejected.push((first.place, Objection::Differs));
            first.kind = LineKind::Rejected;
        }
        let objection = if differ { Objection::Differs } else { Objection::Repeats };
        self.verdict.rejected.extend(repeats.into_iter().map(|place| (place, objection)));
        self.enter(first);
    }

    fn enter(&mut self, later: Incoming) {
        if is_readable(&later) {
            self.entered.push(later.place);
        }
        let Some(earlier) = self.best.take() else {
            self.best = Some(later);
            return;
        };
        let later_wins = self.later_wins(&later, &earlier);
        self.undecided |= later_wins.is_none();
        let (mut winner, mut loser) = if later_wins == Some(true) { (later, earlier) } else { (earlier, later) };
        let says_something = |line: &Incoming| line.is_delete() || has_content(self.feed, &line.values);
        if winner.is_bare(self.feed) && is_readable(&loser) && says_something(&loser) {
            self.entered.retain(|place| *place != winner.place);
            self.verdict.rejected.push((winner.place, Objection::Blanks));
            std::mem::swap(&mut winner, &mut loser);
        } else if winner.place.part != loser.place.part && is_readable(&loser) && !are_identical(&winner, &loser) {
            self.verdict.overrules_a_file = true;
        }
        self.best = Some(winner);
    }

    /// None where nothing decides.
    fn later_wins(&self, later: &Incoming, earlier: &Incoming) -> Option<bool> {
        let order_decides = self.feed.mode == Mode::Delta;
        if !is_readable(later) || !is_readable(earlier) {
            // Without an order, the line that cannot be read may well be the right one.
            return (order_decides || self.feed.latest_by.is_some()).then_some(is_readable(later));
        }
        match self.feed.latest_by {
            Some(stamp) => {
                Some(self.feed.columns[stamp].kind.compare(&later.values[stamp], &earlier.values[stamp]).is_ge())
            }
            None => (order_decides || are_identical(later, earlier)).then_some(true),
        }
    }

    pub fn finish(mut self) -> Verdict {
        self.close_file();
        if self.undecided {
            self.verdict.rejected.extend(self.entered.into_iter().map(|place| (place, Objection::Differs)));
        } else {
            self.verdict.superseded = self.entered.len().saturating_sub(1) as u64;
            self.verdict.winner = self.best.filter(is_readable);
        }
        self.verdict
    }
}
