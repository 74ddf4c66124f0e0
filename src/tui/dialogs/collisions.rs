//! Shows colliding IDs with their old and new names, and asks whether each is the same thing or a different one.
//!
//! Each starts with the answer that the two records' score suggests.

use std::collections::HashMap;

use ratatui::layout::Rect;

use super::review::Review;
use crate::backend::{Change, Collision, CollisionAnswer, CollisionId, HeldAction, HeldSelection, Likeness};
use crate::model::mapping::Role;
use crate::model::types::Year;
use crate::model::words::{counted, grouped};
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::jobs::Fetch;
use crate::tui::render::canvas::{Canvas, split_bottom, split_top};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::scroll::Cursor;

const MOST_LISTED: usize = 500;

pub struct Collisions {
    selections: std::sync::Arc<Vec<HeldSelection>>,
    /// The selections were widened to all collisions of their feeds.
    takes_all: bool,
    found: Fetch<bool, (Vec<Collision>, u64)>,
    /// The answers that the steward has changed. None leaves the ID held.
    changed: HashMap<CollisionId, Option<Role>>,
    cursor: Cursor,
}

impl Collisions {
    pub fn new(selections: Vec<HeldSelection>) -> Self {
        Self {
            selections: selections.into(),
            takes_all: false,
            found: Fetch::default(),
            changed: HashMap::new(),
            cursor: Cursor::default(),
        }
    }

    fn listed(&self) -> &[Collision] {
        self.found.value().map_or(&[], |(collisions, _)| collisions)
    }

    fn answers(&self) -> impl Iterator<Item = CollisionAnswer> {
        self.listed().iter().filter_map(|collision| Some(collision.answered(role_of(collision, &self.changed)?)))
    }

    fn take_all(&mut self) {
        let whole =
            |group: &HeldSelection| HeldSelection { value: None, country: None, source_keys: None, ..group.clone() };
        let mut all: Vec<_> = self.selections.iter().map(whole).collect();
        all.sort_by(|left, right| left.feed.cmp(&right.feed));
        all.dedup_by(|left, right| left.feed == right.feed);
        self.selections = all.into();
        self.takes_all = true;
    }

    /// How many of the listed IDs have each answer.
    fn tally(&self) -> String {
        let count = |role| grouped(self.listed().iter().filter(|it| role_of(it, &self.changed) == role).count());
        format!(
            "{} same, {} different, {} left held.  ",
            count(Some(Role::Main)),
            count(Some(Role::Rekey)),
            count(None)
        )
    }

    fn change_answer(&mut self) {
        let Some(collision) = self.listed().get(self.cursor.at) else { return };
        let next = match role_of(collision, &self.changed) {
            Some(Role::Main) => Some(Role::Rekey),
            Some(_) => None,
            None => Some(Role::Main),
        };
        self.changed.insert(collision.identity(), next);
    }
}

fn role_of(collision: &Collision, changed: &HashMap<CollisionId, Option<Role>>) -> Option<Role> {
    changed.get(&collision.identity()).copied().unwrap_or(collision.suggested_role())
}

impl View for Collisions {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::Collision]
    }

    fn obstacle(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        match self.found.value() {
            _ if !matches!(command, Command::SameThing | Command::DifferentThing | Command::Enter) => None,
            None => Some("The names are still on their way"),
            Some((_, 0)) => Some("These rows clash with legacy rows by their key; no mapping can part them"),
            Some(_) if command == Command::Enter && self.answers().next().is_none() => {
                Some("No ID has an answer; Space gives one")
            }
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
            Command::SelectAll => return self.take_all(),
            Command::Select => return self.change_answer(),
            Command::Enter => {
                let (selections, answers) = (self.selections.to_vec(), self.answers().collect());
                return cx.open(Review::of(Change::Collisions { selections, answers }));
            }
            _ => return self.cursor.run(command, self.listed().len()),
        };
        cx.open(Review::of(Change::Held { action, selections: self.selections.to_vec() }));
    }

    fn sync(&mut self, cx: &mut Context) {
        let selections = self.selections.clone();
        self.found.want(&mut cx.jobs, self.takes_all, move |backend, _| backend.collisions(&selections, MOST_LISTED));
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
        let inside = canvas.dialog(area, &title, collisions.len() + 9);
        let id = |collision: &Collision| {
            text::cell(format!("{} {}", Year::to_cell(collision.year), collision.id).trim_start())
        };
        let ids = collisions.iter().map(|collision| text::width(&id(collision))).max().unwrap_or(0).clamp(2, 20) + 1;
        let frees = collisions.iter().flat_map(|collision| &collision.free_id).map(|id| text::width(id));
        let answers = frees.fold(4, usize::max) + "different: ".len();
        let names = usize::from(inside.width).saturating_sub(ids + answers + 9) / 2;
        let row = |slot, [sign, country, id, old, new, answer]: [&str; 6]| {
            let cells =
                [(sign, 2), (country, 3), (id, ids), (old, names), ("", 1), (new, names), ("", 1), (answer, answers)];
            StyledLine::of(slot, cells.map(|(cell, room)| text::padded(cell, room)).concat().trim_end())
        };
        let line = |at: usize| {
            let collision = &collisions[at];
            let name = |name: &str| if name.is_empty() { "(no master)".into() } else { text::cell(name) };
            let (slot, sign) = match collision.likeness {
                Likeness::Alike => (Slot::Text, "="),
                Likeness::Doubtful => (Slot::Warning, "≠"),
                Likeness::Unknown => (Slot::Muted, "?"),
            };
            let answer = match role_of(collision, &self.changed) {
                Some(Role::Main) => "same".into(),
                Some(_) => format!("different: {}", collision.free_id.as_deref().unwrap_or("none")),
                None => "stays held".into(),
            };
            let (old, new) = (name(&collision.old_name), name(&collision.new_name));
            row(slot, [sign, &collision.country, &id(collision), &old, &new, &answer])
        };
        let (heading, rest) = split_top(inside, 1);
        let (rows, fixes) = split_bottom(rest, 6);
        let headings = row(Slot::Heading, ["", "", "ID", "Old name, in history", "New name, as loaded", "Answer"]);
        canvas.line(heading, &StyledLine::plain("  ").then(headings));
        self.cursor.draw(canvas, rows, collisions.len(), line);
        let unlisted = match count - collisions.len() as u64 {
            0 => String::new(),
            more => format!("{} more are not listed, and {} leaves them held", grouped(more), key_for(Command::Enter)),
        };
        let fix = |name: &str, rest: &str| StyledLine::of(Slot::Heading, name).and(Slot::Text, rest);
        let same = fix("The same thing: ", "it is mapped, so that its history goes on");
        let different = fix("A different thing: ", "it is stored under the free ID shown");
        let mut tally = StyledLine::plain(self.tally());
        if !self.takes_all {
            tally = tally.then(StyledLine::key_hint(key_for(Command::SelectAll), "lists all of the feed"));
        }
        // The columns cut long names.
        let [old, new] = collisions.get(self.cursor.at).map_or_else(Default::default, |it| {
            [fix("Old: ", text::cell(&it.old_name).as_str()), fix("New: ", text::cell(&it.new_name).as_str())]
        });
        canvas.lines(fixes, &[StyledLine::of(Slot::Muted, unlisted), old, new, tally, same, different]);
    }
}
