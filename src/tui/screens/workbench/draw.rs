//! Draws the workbench: the queue, the two records and the candidates. A wide screen has the queue at the left.

use ratatui::layout::Rect;

use super::Workbench;
use super::answers::{Answer, Choice};
use crate::backend::{MatchCandidate, MatchQueue, PairedCell};
use crate::model::mapping::Role;
use crate::model::matching::{Agreement, differing_words};
use crate::model::types::Year;
use crate::model::words::grouped;
use crate::tui::commands::{Command, key_for};
use crate::tui::render::canvas::{Canvas, lower_border, padded, split_bottom, split_left, split_top};
use crate::tui::render::text::{self, StyledLine, wrap_all};
use crate::tui::render::theme::Slot;
use crate::tui::widgets::progress;
use crate::tui::widgets::scroll::top_for;

const SIDE_BY_SIDE: u16 = 140;
const AMOUNT_WIDTH: usize = 16;

impl Workbench {
    pub(super) fn draw_all(&mut self, canvas: &mut Canvas, area: Rect) {
        if self.len() == 0 {
            return self.draw_without_pairs(canvas, area);
        }
        let (list, pair) = if area.width >= SIDE_BY_SIDE {
            split_left(area, usize::from(area.width) * 11 / 20)
        } else {
            split_bottom(area, (usize::from(area.height) * 2 / 3).min(20))
        };
        self.draw_queue(canvas, list);
        self.draw_pair(canvas, pair);
    }

    fn draw_without_pairs(&self, canvas: &mut Canvas, area: Rect) {
        let inside = padded(canvas.frame(area, &StyledLine::of(Slot::Heading, "Match"), Slot::Border));
        let lines = match (&self.search, &self.failure, &self.queue) {
            (Some(search), ..) => vec![
                progress::line(search.report(), inside.width.into()),
                StyledLine::key_hint(key_for(Command::Back), "stops the search"),
            ],
            _ if self.is_cancelled() => {
                vec![StyledLine::of(Slot::Muted, format!("Stopped. {} searches again.", key_for(Command::Refresh)))]
            }
            (_, Some(error), _) => vec![StyledLine::error(error)],
            (_, _, Some(queue)) => {
                let none = "No match waits. Pairs appear here once a country has history and new masters are loaded.";
                std::iter::once(StyledLine::of(Slot::Muted, none)).chain(caveat(queue)).collect()
            }
            _ => vec![progress::line(None, inside.width.into())],
        };
        canvas.paragraph(inside, &lines);
    }

    fn draw_queue(&mut self, canvas: &mut Canvas, area: Rect) {
        let Some(queue) = &self.queue else { return };
        let place = format!("{} of {}", grouped(self.cursor.at + 1), grouped(queue.len()));
        let mut title =
            StyledLine::of(Slot::Heading, place).and(Slot::Text, format!(" · {} sure", grouped(queue.sure())));
        if self.answers.count() > 0 {
            title = title.and(Slot::Changed, format!(" · {} answered, not committed", grouped(self.answers.count())));
        }
        let inside = canvas.frame(area, &title, Slot::Focus);
        let state = match (&self.search, &self.failure) {
            (Some(search), _) => Some(progress::line(search.report(), usize::from(inside.width) / 2)),
            (_, Some(_)) => Some(StyledLine::signed(Slot::Warning, '!', "not up to date; F5 searches again")),
            _ => caveat(queue),
        };
        canvas.label(lower_border(inside), &state.unwrap_or_default());

        let side = usize::from(inside.width).saturating_sub(AMOUNT_WIDTH + 21) / 2;
        let columns = |country: &str, old: &str, new: &str| {
            format!("{} {} {} ", text::padded(country, 2), text::padded(old, side), text::padded(new, side))
        };
        let (heading, rows) = split_top(inside, 1);
        let names =
            format!("    {}Score      {}", columns("", "Old", "New"), text::right_aligned("History", AMOUNT_WIDTH));
        canvas.line(heading, &StyledLine::of(Slot::Muted, names));
        let answers = &self.answers;
        self.cursor.draw(canvas, rows, queue.len(), |at| {
            let (found, answer) = (queue.get(at), answers.of(at));
            let new = match &answer.choice {
                Some(Choice::Other(id)) => named(id, "(another candidate)"),
                Some(Choice::NoSuccessor) => "no successor".into(),
                _ => named(found.new_id, found.new_name),
            };
            let (slot, word) = match (found.sure, found.role) {
                (true, Role::Alias) => (Slot::Good, "merge"),
                (true, _) => (Slot::Good, "sure"),
                (false, Role::Alias) => (Slot::Warning, "merge?"),
                (false, _) => (Slot::Warning, "look"),
            };
            // 1.00 would read as certain.
            let score = if found.sure { found.score } else { found.score.min(0.99) };
            let (sign_slot, sign) = mark(answer);
            StyledLine::of(sign_slot, sign)
                .and(Slot::Text, columns(&found.scope.country, &named(found.old_id, found.old_name), &new))
                .and(slot, format!("{score:.2} {word:6}"))
                .and(Slot::Text, text::right_aligned(&text::cell(&queue.amounts(at).to_string()), AMOUNT_WIDTH))
        });
    }

    fn draw_pair(&self, canvas: &mut Canvas, area: Rect) {
        let Some((queue, candidate)) = self.queue.as_ref().zip(self.candidates.get(self.shown)) else { return };
        let found = queue.get(self.cursor.at);
        let scope = format!("{} in {} {}", found.scope.domain, found.scope.country, Year::to_cell(found.scope.year));
        let mut title = StyledLine::of(Slot::Heading, scope.trim_end());
        if found.role == Role::Alias && self.shown == 0 {
            title = title.and(Slot::Warning, " · a merge: this new one has another old ID too");
        }
        let inside = canvas.frame(area, &title, Slot::Border);
        let is_roomy = inside.height >= 24;
        let others = self.candidates.len().min(if is_roomy { 8 } else { 2 });
        let (above, listed) = split_bottom(inside, others + 1);
        let room = padded(above);

        let mut reasons = wrap_all(&[reasons_of(candidate)], room.width);
        reasons.truncate(if is_roomy { 6 } else { 2 });
        let mut lines = self.table(candidate, found.old_id, room.width.into(), if is_roomy { 4 } else { 1 });
        let fitting = usize::from(room.height).saturating_sub(reasons.len());
        if lines.len() > fitting {
            lines.truncate(fitting.saturating_sub(1));
            lines.push(StyledLine::of(Slot::Muted, format!("… {} shows every column", key_for(Command::Inspect))));
        } else if lines.len() < fitting {
            lines.push(StyledLine::default());
        }
        canvas.lines(room, &[lines, reasons].concat());

        let (rule, listed) = split_top(listed, 1);
        let place = format!("Candidate {} of {}", self.shown + 1, self.candidates.len());
        canvas.divider(rule, &StyledLine::of(Slot::Heading, place), Slot::Border);
        let top = top_for(self.shown as u64, 0, listed.height.into(), self.candidates.len() as u64) as usize;
        let rejected = &self.answers.of(self.cursor.at).rejected;
        for (row, (at, other)) in listed.rows().zip(self.candidates.iter().enumerate().skip(top)) {
            let line = StyledLine::of(Slot::Key, if at == self.shown { "» " } else { "  " })
                .and(Slot::Text, format!("{:.2} {}", other.score, named(&other.id, &other.name)))
                .and(Slot::Removed, if rejected.contains(&other.id) { "  ✗ rejected" } else { "" });
            canvas.line(row, &line);
        }
    }

    /// A row for each column, of up to `most_lines` lines.
    fn table(&self, candidate: &MatchCandidate, old_id: &str, room: usize, most_lines: usize) -> Vec<StyledLine> {
        let cells = self.cells.current().map_or(&[][..], Vec::as_slice);
        let names = cells.iter().map(|cell| text::width(&cell.column)).max().unwrap_or(0).clamp(8, 14) + 1;
        let side = room.saturating_sub(names + 3) / 2;
        let [old, new] =
            [("Old", old_id), ("New", &candidate.id)].map(|(word, id)| text::padded(&named(word, id), side));
        let mut lines = vec![StyledLine::of(Slot::Heading, format!("{}{old}   {new}", " ".repeat(names)))];
        lines.extend(self.cells.error().map(StyledLine::error));
        for PairedCell { column, old, new } in cells {
            let agreement = candidate.reasons.iter().find(|reason| reason.column == *column);
            let (slot, sign) = match agreement.map(|reason| &reason.agreement) {
                Some(Agreement::Same) => (Slot::Good, " = "),
                Some(Agreement::Alike | Agreement::Partly) => (Slot::Warning, " ≈ "),
                Some(Agreement::Differs) => (Slot::Error, " ≠ "),
                None => (Slot::Text, "   "),
            };
            let [left, right] = [(old, new), (new, old)].map(|(own, other)| in_lines(own, other, side, most_lines));
            for nth in 0..left.len().max(right.len()) {
                let [left, right] = [&left, &right].map(|lines| lines.get(nth).cloned().unwrap_or_default());
                let gap = " ".repeat(side.saturating_sub(left.width()));
                let name = StyledLine::of(Slot::Muted, text::padded(if nth == 0 { column } else { "" }, names));
                lines.push(
                    name.then(left).and(Slot::Text, gap).and(slot, if nth == 0 { sign } else { "   " }).then(right),
                );
            }
        }
        lines
    }

    pub(super) fn records_in_full(&self) -> Vec<StyledLine> {
        let mut lines = Vec::new();
        for PairedCell { column, old, new } in self.cells.current().into_iter().flatten() {
            lines.push(StyledLine::of(Slot::Heading, column));
            lines.push(StyledLine::of(Slot::Muted, "  old ").hanging().then(marked(old, new)));
            lines.push(StyledLine::of(Slot::Muted, "  new ").hanging().then(marked(new, old)));
        }
        lines
    }
}

/// What speaks against the pair stands first, so that a small screen never cuts it off.
fn reasons_of(candidate: &MatchCandidate) -> StyledLine {
    let groups = [
        (Agreement::Differs, Slot::Error, "Differs"),
        (Agreement::Partly, Slot::Warning, "Partly alike"),
        (Agreement::Alike, Slot::Warning, "Alike"),
        (Agreement::Same, Slot::Good, "The same"),
    ];
    let mut line = StyledLine::of(Slot::Heading, format!("Score {:.2}.", candidate.score));
    for (agreement, slot, word) in groups {
        let reasons = candidate.reasons.iter().filter(|reason| reason.agreement == agreement);
        let columns: Vec<_> = reasons.map(|reason| reason.column.as_str()).collect();
        if !columns.is_empty() {
            line = line.and(slot, format!(" {word}: ")).and(Slot::Text, format!("{}.", columns.join(", ")));
        }
    }
    line
}

fn caveat(queue: &MatchQueue) -> Option<StyledLine> {
    queue.caveat().map(|caveat| StyledLine::signed(Slot::Warning, '!', caveat))
}

fn named(id: &str, name: &str) -> String {
    format!("{} {}", text::cell(id), text::cell(name))
}

fn mark(answer: &Answer) -> (Slot, &'static str) {
    match answer.choice {
        Some(Choice::Proposed | Choice::Other(_)) => (Slot::Added, "✓ "),
        Some(Choice::NoSuccessor) => (Slot::Removed, "- "),
        None if answer.rejected.is_empty() => (Slot::Text, "  "),
        None => (Slot::Removed, "✗ "),
    }
}

/// With the words marked that the other text lacks.
fn marked(own: &str, other: &str) -> StyledLine {
    let (mut line, mut done) = (StyledLine::default(), 0);
    for word in differing_words(own, other).into_iter().filter(|_| !other.is_empty()) {
        line = line.and(Slot::Text, &own[done..word.start]).and(Slot::Changed, &own[word.clone()]);
        done = word.end;
    }
    line.and(Slot::Text, &own[done..])
}

fn in_lines(own: &str, other: &str, room: usize, most: usize) -> Vec<StyledLine> {
    let mut lines = marked(&text::cell(own), &text::cell(other)).wrapped(room.saturating_sub(1).max(1));
    if lines.len() > most {
        lines.truncate(most);
        let last = lines.pop().unwrap_or_default();
        lines.push(last.and(Slot::Muted, "…"));
    }
    lines
}
