//! For each cause of holding: its mark, its explanation, its fix, and whether its rows can be released.
//!
//! Every match here names all causes, so that a new one does not compile until it is handled.

use crate::backend::{Backend, Change, Dataset, HeldAction, HeldIn, HeldSelection, MatchCandidate, Query};
use crate::model::code::PartnerCode;
use crate::model::mapping::Role;
use crate::model::place::Cause;
use crate::model::steward::StewardTable;
use crate::model::value::Text;
use crate::tui::dialogs::{self, Choice, Chooser, Collisions, EditedRow, LoadPreview, Review};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::grid::{GridRow, Mark};

/// Whether and how held rows can be released.
#[derive(Clone, Copy)]
pub enum Release {
    AsTheyAre,
    /// On the dummy master or an inferred one.
    WithoutMaster,
    NeedsFix,
    /// Nothing can be done with them until the discard is undone.
    Discarded,
}

pub fn release_of(cause: Cause) -> Release {
    if HeldAction::release_of(Some(cause)).answers(cause) {
        Release::AsTheyAre
    } else if HeldAction::ReleaseInferred.answers(cause) {
        Release::WithoutMaster
    } else if HeldAction::Discard.answers(cause) {
        Release::NeedsFix
    } else {
        Release::Discarded
    }
}

pub fn mark(cause: Cause) -> Option<Mark> {
    match cause {
        Cause::Ready => Some(('✓', Slot::Good)),
        Cause::Discarded => Some(('-', Slot::Muted)),
        Cause::NoCountry
        | Cause::MissingParent
        | Cause::MissingMaster
        | Cause::Collision
        | Cause::OutsideRange
        | Cause::DoesNotFit
        | Cause::UnknownCode
        | Cause::Check
        | Cause::Unassigned
        | Cause::Inferred
        | Cause::Invalid
        | Cause::Duplicate => None,
    }
}

pub fn review(action: HeldAction, selections: Vec<HeldSelection>, cx: &mut Context) {
    cx.open(Review::of(Change::Held { action, selections }));
}

pub fn releases(selections: &[HeldSelection]) -> Vec<Choice> {
    let choice = |label, note, action| {
        let selections = selections.to_vec();
        Choice::new(label, note, move |cx| review(action, selections, cx))
    };
    vec![
        choice(
            "Release as unassigned",
            "on the dummy master -1, until the real one comes",
            HeldAction::ReleaseUnassigned,
        ),
        choice("Release as inferred", "on a master that has only its ID so far", HeldAction::ReleaseInferred),
    ]
}

/// Opens what removes the cause, with its form filled in.
pub fn fix(cause: Cause, subject: &Text, selections: Vec<HeldSelection>, cx: &mut Context) {
    let Some(group) = selections.first().cloned() else { return };
    let value = group.value.as_deref().unwrap_or_default();
    let country = group.country.as_ref().map_or("", HeldIn::as_str);
    let form = |table, cells: &[(&str, &str)], cx: &mut Context| {
        cx.show(Query::of(Dataset::Steward(table)));
        dialogs::edit_row(EditedRow::new(table, cells), cx);
    };
    let load = |feed: &Text| {
        let feed = feed.into();
        Choice::new(format!("Load {feed}"), "the rows follow by themselves if it is in there", move |cx| {
            LoadPreview::of_feed(feed, cx)
        })
    };
    match cause {
        Cause::Collision => cx.open(Collisions::new(selections)),
        Cause::NoCountry if cx.catalog.attributes.contains(subject) => {
            form(StewardTable::Rules, &[("attribute", subject), ("value", value)], cx);
        }
        Cause::NoCountry => form(StewardTable::Countries, &[("country", value)], cx),
        Cause::OutsideRange => form(StewardTable::Ranges, &[("domain", subject), ("from", value), ("to", value)], cx),
        Cause::DoesNotFit => {
            form(
                StewardTable::Mappings,
                &[("domain", subject), ("country", country), ("new_id", value), ("role", Role::Rekey.into_str())],
                cx,
            );
        }
        Cause::UnknownCode => {
            let PartnerCode { partner, code } = PartnerCode::of_held_value(value);
            let (domain, rows) = (subject.clone(), group.clone());
            let suggest = move |backend: &mut Backend| backend.suggest_for_code(&rows);
            dialogs::wait_for("Looking for a master like these rows", cx, suggest, move |suggested, cx| {
                let id = suggested.as_ref().map_or("", |master| &master.id);
                form(
                    StewardTable::Codes,
                    &[("domain", &domain), ("partner", &partner), ("code", &code), ("id", id)],
                    cx,
                );
                if let Some(MatchCandidate { name, score, .. }) = &suggested {
                    cx.tell(format!("Suggested: {} {}, with a score of {score:.2}", text::cell(id), text::cell(name)));
                }
            });
        }
        Cause::Check | Cause::Invalid => super::mending::open(selections, None, cx),
        Cause::MissingMaster => {
            let choices = std::iter::once(load(subject)).chain(releases(&selections)).collect();
            cx.open(Chooser::new(format!("{subject} {} has not arrived", text::cell(value)), choices));
        }
        Cause::MissingParent => cx.open(Chooser::new("Their header has not arrived", vec![load(subject)])),
        Cause::Ready => review(HeldAction::Release, selections, cx),
        // These have no fix: the rows are discarded, or placed already.
        Cause::Discarded | Cause::Unassigned | Cause::Inferred => {}
        Cause::Duplicate => {
            cx.warn("Correct the extract and load it again; or d discards these lines. Enter shows where each stands")
        }
    }
}

pub fn advice(cause: Cause, group: &GridRow) -> StyledLine {
    let subject = group.get("subject");
    let value = text::cell(group.get("value"));
    let country = group.get("country");
    let amount = group.get("amount");
    StyledLine::of(Slot::Heading, if amount.is_empty() { String::new() } else { format!("{amount}. ") }).and(
        Slot::Text,
        match cause {
            Cause::Collision => {
                format!("In {country}, {subject} {value} already means something else. f shows both names.")
            }
            Cause::NoCountry => {
                format!("No country is known for {subject} {value} on these rows' dates. f gives it one; e mends a wrong value.")
            }
            Cause::MissingMaster => {
                format!("The {subject} {value} is not in {country} yet. f loads it, or releases the rows without it.")
            }
            Cause::MissingParent => {
                format!("The header of these items is not in {subject}, or is held itself. f loads that feed.")
            }
            Cause::OutsideRange => format!("No range covers {subject} {value} in {country}. f allocates one."),
            Cause::DoesNotFit => {
                format!("The {subject} {value} cannot be stored as it is in {country}. f maps it to an ID that can.")
            }
            Cause::UnknownCode => {
                let PartnerCode { partner, code } = PartnerCode::of_held_value(group.get("value"));
                format!(
                    "No {subject} is known for the code {} of {}. f adds it.",
                    text::cell(&code),
                    text::cell(&partner)
                )
            }
            Cause::Check => format!("These rows fail the check {value}. e mends them, r releases them as they are, d discards them."),
            Cause::Ready => "The cause is gone, and this feed waits for a steward. r releases the rows.".into(),
            Cause::Discarded => "A steward discarded these rows. Undoing that in the Log brings them back.".into(),
            Cause::Unassigned | Cause::Inferred => "These rows are placed, on a stand-in for their master.".into(),
            Cause::Invalid => "These rows could not be read. e mends the value; Enter shows each file and line.".into(),
            Cause::Duplicate => "This key stands on several lines. Enter shows each file and line.".into(),
        },
    )
}
