//! Shows colliding IDs with their old and new names, and asks whether each is the same thing or a different one.

use ratatui::layout::Rect;

use super::review::Review;
use crate::backend::{Change, Collision, HeldAction, HeldSelection};
use crate::model::types::Year;
use crate::model::words::{counted, grouped};
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::jobs::Fetch;
use crate::tui::render::canvas::{Canvas, split_bottom, split_top};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::scroll::Scroll;

const MOST_LISTED: usize = 500;

pub struct Collisions {
    selections: std::sync::Arc<Vec<HeldSelection>>,
    found: Fetch<(), (Vec<Collision>, u64)>,
    scroll: Scroll,
}

impl Collisions {
    pub fn new(selections: Vec<HeldSelection>) -> Self {
        Self { selections: selections.into(), found: Fetch::default(), scroll: Scroll::default() }
    }
}

impl View for Collisions {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::Collision]
    }

    fn obstacle(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        match self.found.value() {
            _ if !matches!(command, Command::SameThing | Command::DifferentThing) => None,
            None => Some("The names are still on their way"),
            Some((_, 0)) => Some("These rows clash with legacy rows by their key; no mapping can part them"),
            Some(_) => None,
        }
    }

    fn must_wait(&self, command: Option<Command>, _cx: &Context) -> bool {
        command.is_some() && self.found.is_pending()
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        let action = match command {
            Command::SameThing => HeldAction::Same,
            Command::DifferentThing => HeldAction::Different,
            Command::Back => return cx.close(),
            _ => return self.scroll.run(command),
        };
        cx.open(Review::of(Change::Held { action, selections: self.selections.to_vec() }));
    }

    fn sync(&mut self, cx: &mut Context) {
        let selections = self.selections.clone();
        self.found.want(&mut cx.jobs, (), move |backend, ()| backend.collisions(&selections, MOST_LISTED));
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let Some((collisions, count)) = self.found.value() else {
            let inside = canvas.dialog(area, "Collisions", 3);
            return canvas.paragraph(
                inside,
                &[self.found.error().map_or_else(|| StyledLine::of(Slot::Muted, "working…"), StyledLine::error)],
            );
        };
        let domain = collisions
            .first()
            .map(|first| &first.domain)
            .filter(|domain| collisions.iter().all(|other| other.domain == **domain));
        let domain = domain.map(|domain| format!("{domain} ")).unwrap_or_default();
        let title =
            format!("{}: the same thing, or a different one?", counted(*count, &format!("colliding {domain}ID")));
        let inside = canvas.dialog(area, &title, collisions.len() + 6);
        let id = |collision: &Collision| {
            text::cell(format!("{} {}", Year::to_cell(collision.year), collision.id).trim_start())
        };
        let ids = collisions.iter().map(|collision| text::width(&id(collision))).max().unwrap_or(0).clamp(2, 20) + 1;
        let frees =
            collisions.iter().flat_map(|collision| &collision.free_id).map(|id| text::width(id)).fold(7, usize::max);
        let names = usize::from(inside.width).saturating_sub(ids + frees + 7) / 2;
        let row = |slot, [sign, country, id, old, new, free]: [&str; 6]| {
            let cells =
                [(sign, 2), (country, 3), (id, ids), (old, names), ("", 1), (new, names), ("", 1), (free, frees)];
            StyledLine::of(slot, cells.map(|(cell, room)| text::padded(cell, room)).concat().trim_end())
        };
        let line = |collision: &Collision| {
            let name = |name: &str| if name.is_empty() { "(no master)".into() } else { text::cell(name) };
            let (slot, sign) = if collision.alike { (Slot::Text, "=") } else { (Slot::Warning, "≠") };
            let free = collision.free_id.as_deref().unwrap_or("none");
            row(
                slot,
                [
                    sign,
                    &collision.country,
                    &id(collision),
                    &name(&collision.old_name),
                    &name(&collision.new_name),
                    free,
                ],
            )
        };
        let mut lines: Vec<StyledLine> = collisions.iter().map(line).collect();
        if *count > lines.len() as u64 {
            lines.push(StyledLine::of(Slot::Muted, format!("and {} more", grouped(count - lines.len() as u64))));
        }
        let (heading, rest) = split_top(inside, 1);
        let (rows, fixes) = split_bottom(rest, 3);
        canvas.line(
            heading,
            &row(Slot::Heading, ["", "", "ID", "Old name, in history", "New name, as loaded", "Free ID"]),
        );
        self.scroll.draw(canvas, rows, &lines);
        let fix = |command, name, rest| {
            StyledLine::of(Slot::Key, key_for(command)).and(Slot::Heading, name).and(Slot::Text, rest)
        };
        let same = fix(Command::SameThing, "  The same thing: ", "map it, so that its history goes on");
        let different = fix(Command::DifferentThing, "  A different thing: ", "store it under the free ID");
        canvas.lines(fixes, &[StyledLine::default(), same, different]);
    }
}
