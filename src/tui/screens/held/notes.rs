//! A group's note and owner: the line under the grid, and the form.

use crate::backend::{Backend, HeldIn, HeldNote, HeldNotes, HeldSelection};
use crate::model::words::counted;
use crate::tui::dialogs::{self, Prompt};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::widgets::form::Field;

pub fn note_of(notes: &HeldNotes, group: &HeldSelection) -> Option<HeldNote> {
    let country = if let Some(HeldIn::Country(code)) = &group.country { Some(code) } else { None };
    notes.of(&group.feed, group.cause?, group.value.as_deref()?, country)
}

pub fn line(HeldNote { note, owner, noted_by, noted_at }: &HeldNote) -> StyledLine {
    let owner = if owner.is_empty() { " Note: ".into() } else { format!(" {} sees to this. ", text::safe(owner)) };
    StyledLine::of(Slot::Heading, owner)
        .and(Slot::Text, text::safe(note))
        .and(Slot::Muted, format!("  {}, {}", text::safe(noted_by), noted_at.get(..10).unwrap_or_default()))
}

pub fn form(groups: Vec<HeldSelection>, now: HeldNote) -> Prompt {
    let fields = vec![
        Field::new("note", "Note", "what is known, and what is awaited").wide(60).holding(&now.note),
        Field::new("owner", "Owner", "who sees to it").wide(30).holding(&now.owner),
    ];
    let title = if groups.len() == 1 {
        "Note on this group".into()
    } else {
        format!("Note on {}", counted(groups.len() as u64, "group"))
    };
    let about = StyledLine::plain("Your colleagues see it at once. Emptying both fields removes it.");
    Prompt::new((title, "save"), about, fields, move |form, cx| {
        let (groups, note, owner) = (groups.clone(), form.value("note").to_owned(), form.value("owner").to_owned());
        let write = move |backend: &mut Backend| backend.note_held(&groups, Some(&note), Some(&owner), false);
        dialogs::wait_for("Saving the note", cx, write, |_, cx| {
            cx.close();
            cx.writes += 1;
            cx.jobs.outdate();
            cx.tell("Noted");
        });
        Ok(())
    })
}
