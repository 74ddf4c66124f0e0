//! Overview: the state of the warehouse, with what needs a steward at the top.

use ratatui::layout::{Position, Rect};

use super::screen::Screen;
use crate::backend::{Coverage, Depth, Share, StatusItem, Topic};
use crate::model::words::{counted, grouped};
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::jobs::Fetch;
use crate::tui::render::canvas::{Canvas, lower_border, padded, split_bottom, split_top};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::scroll::Cursor;

const TOPIC_WIDTH: usize = 10;
const BAR_WIDTH: usize = 20;

#[derive(Default)]
pub struct Overview {
    quick: Fetch<(), Vec<StatusItem>>,
    whole: Fetch<(), Vec<StatusItem>>,
    coverage: Fetch<(), Vec<Coverage>>,
    items: Vec<StatusItem>,
    cursor: Cursor,
}

impl Overview {
    /// Below the list, for which it returns the room. Where not all fit, the least mapped of those with money come first.
    fn draw_coverage(&self, canvas: &mut Canvas, area: Rect) -> Rect {
        let all = self.coverage.value().map_or(&[][..], Vec::as_slice);
        let mut shown: Vec<&Coverage> = all.iter().collect();
        let spare = usize::from(area.height).saturating_sub(self.items.len() + 7).max(4);
        if shown.len() > spare {
            shown.sort_by_key(|coverage| (coverage.money.is_empty(), coverage.ids.per_mille()));
            shown.truncate(spare);
        }
        let domains = all.iter().map(|coverage| text::width(&coverage.domain)).max().unwrap_or(0);
        let percent = |share: Share| format!("{}.{}%", share.per_mille() / 10, share.per_mille() % 10);
        let line = |Coverage { domain, country, ids, money }: &Coverage| {
            let filled = ids.per_mille() * BAR_WIDTH / 1000;
            let money: Vec<_> =
                money.iter().map(|(currency, share)| format!("{} {currency}", percent(*share))).collect();
            StyledLine::plain(format!("{} {country} ", text::padded(domain, domains)))
                .and(Slot::Good, "█".repeat(filled))
                .and(Slot::Muted, "░".repeat(BAR_WIDTH - filled))
                .and(Slot::Text, format!(" {:>6} of {}", percent(*ids), text::padded(&grouped(ids.whole), 9)))
                .and(Slot::Muted, if money.is_empty() { "" } else { " money " })
                .and(Slot::Text, money.join(", "))
        };
        let lines: Vec<_> =
            self.coverage.error().map(StyledLine::error).into_iter().chain(shown.iter().map(|it| line(it))).collect();
        if lines.is_empty() {
            return area;
        }
        let (rest, below) = split_bottom(area, lines.len() + 2);
        let part = if shown.len() < all.len() {
            format!(": {} of {} lines fit", shown.len(), all.len())
        } else {
            String::new()
        };
        let inside =
            canvas.frame(below, &StyledLine::of(Slot::Heading, format!("Historic IDs mapped{part}")), Slot::Border);
        canvas.lines(padded(inside), &lines);
        rest
    }
}

impl Screen for Overview {
    fn title(&self) -> &'static str {
        "Overview"
    }

    fn about(&self) -> &'static str {
        "What needs you stands first, marked with !: runs that failed, late feeds, rows that are held, proposals, \
         IDs outside every range, and ranges that collide or are nearly full. Below stands the share of each \
         country's historic IDs and money that is mapped."
    }

    fn click(&mut self, at: Position) {
        self.cursor.click(at);
    }
}

impl View for Overview {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::Overview]
    }

    fn obstacle(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        (command == Command::Enter && self.items.is_empty()).then_some("There is nothing here yet")
    }

    fn must_wait(&self, command: Option<Command>, _cx: &Context) -> bool {
        command.is_some_and(Command::needs_list) && self.quick.is_pending()
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        match (command, self.items.get(self.cursor.at)) {
            (Command::Enter, Some(item)) => cx.show(item.query.clone()),
            (Command::Back, _) => {
                self.whole.stop();
                self.coverage.stop();
            }
            _ => self.cursor.run(command, self.items.len()),
        }
    }

    fn paste(&mut self, text: &str, cx: &mut Context) {
        super::editing::paste(None, text, cx);
    }

    fn sync(&mut self, cx: &mut Context) {
        let quick = self.quick.want(&mut cx.jobs, (), |backend, ()| backend.status(Depth::FirstHits));
        let whole =
            !self.quick.is_working() && self.whole.want(&mut cx.jobs, (), |backend, ()| backend.status(Depth::Whole));
        if !self.quick.is_working() {
            self.coverage.want(&mut cx.jobs, (), |backend, ()| backend.coverage());
        }
        if quick || whole {
            // What only the scan finds stays in place until the next scan has ended.
            let scanned = self
                .whole
                .value()
                .into_iter()
                .flatten()
                .filter(|item| matches!(item.topic, Topic::Ids | Topic::Ranges));
            self.items = self.quick.value().into_iter().flatten().chain(scanned).cloned().collect();
            self.items.sort_by_key(|item| !item.needs_steward);
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let area = self.draw_coverage(canvas, area);
        let needed = self.items.iter().filter(|item| item.needs_steward).count() as u64;
        let title = match needed {
            _ if self.quick.value().is_none() => StyledLine::of(Slot::Heading, "Overview"),
            0 => StyledLine::of(Slot::Good, "✓ Nothing needs you"),
            1 => StyledLine::of(Slot::Heading, "1 thing needs you"),
            _ => StyledLine::of(Slot::Heading, format!("{} need you", counted(needed, "thing"))),
        };
        let inside = canvas.frame(area, &title, Slot::Border);
        if self.whole.is_working() {
            let stop = key_for(Command::Back);
            canvas.label(
                lower_border(inside),
                &StyledLine::of(Slot::Muted, format!("checking IDs and ranges… {stop} stops")),
            );
        }
        if let Some(error) = self.quick.error().filter(|_| self.items.is_empty()) {
            return canvas.paragraph(padded(inside), &[StyledLine::error(error)]);
        }
        if self.items.is_empty() && self.quick.value().is_some() {
            let start = "Nothing is loaded yet. Add countries on 3, then import their history and load on 6.";
            return canvas.paragraph(padded(inside), &[StyledLine::of(Slot::Muted, start)]);
        }
        let (list, note) = split_bottom(inside, 3);
        self.cursor.draw(canvas, list, self.items.len(), |index| {
            let item = &self.items[index];
            let (sign, slot) = if item.needs_steward { ("! ", Slot::Warning) } else { ("  ", Slot::Muted) };
            StyledLine::of(slot, sign)
                .and(slot, text::padded(&item.topic.to_string(), TOPIC_WIDTH))
                .and(Slot::Text, &item.text)
        });
        let (rule, note) = split_top(note, 1);
        canvas.divider(rule, &StyledLine::default(), Slot::Border);
        let whole_text = self.items.get(self.cursor.at).map(|item| StyledLine::plain(&item.text));
        let error = self.quick.error().or(self.whole.error()).map(StyledLine::error);
        canvas.paragraph(padded(note), error.or(whole_text).as_slice());
    }
}
