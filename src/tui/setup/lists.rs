//! Imports the project's lists of rules and mappings.

use std::collections::HashMap;
use std::rc::Rc;

use super::SetUp;
use super::history::{Filled, Incoming};
use super::step_review::review;
use crate::backend::{Backend, Change, Class, ImportOptions, Input, Intent, Staged};
use crate::error::Result;
use crate::model::steward::{MappingCells, Role, StewardTable};
use crate::model::words::counted;
use crate::tui::dialogs::{self, Choice, Chooser, FilePicker, wait_for};
use crate::tui::state::context::Context;

enum Verdict {
    Sound(Change),
    /// Sound once so many rows are aliases.
    Merges(Change, u64),
    Faulty,
}

pub fn import(table: StewardTable, cx: &mut Context) {
    cx.open(FilePicker::new(format!("Import {} from", table.into_str()), move |file, cx| {
        let path = file.clone();
        let encoding = move |backend: &mut Backend| backend.proposed_encoding(&path, None);
        wait_for("Reading the file", cx, encoding, move |encoding, cx| {
            let read = Vec::from_iter(encoding.map(|name| ("encoding".to_owned(), name)));
            let input = Input::Files(vec![file.clone()]);
            let options = ImportOptions { read, ..ImportOptions::default() };
            let ready = move |options, cx: &mut Context| check(table, input.clone(), options, cx);
            Incoming { file, filled: Filled::Table(table), options, always_picks: true }.prepare(Rc::new(ready), cx);
        });
    }));
}

/// A sound list goes straight to the review. One with faulty rows goes into the draft, where they can be mended.
fn check(table: StewardTable, input: Input, options: ImportOptions, cx: &mut Context) {
    let (tried_input, tried_options) = (input.clone(), options.clone());
    let work = move |backend: &mut Backend| verdict(backend, table, &tried_input, &tried_options);
    wait_for("Checking the rows", cx, work, move |verdict, cx| {
        let to_review =
            move |change, cx: &mut Context| review(change, &format!("import {}", table.into_str()), cx, SetUp::resume);
        let to_draft = move |cx: &mut Context| dialogs::stage(table, input, options, cx);
        match verdict {
            Verdict::Sound(change) => to_review(change, cx),
            Verdict::Faulty => to_draft(cx),
            Verdict::Merges(change, rows) => {
                let choices = vec![
                    Choice::new(
                        "They were merged",
                        "the first old ID is the main one, the others aliases",
                        move |cx| to_review(change, cx),
                    ),
                    Choice::new("Let me look", "the rows go into the draft", to_draft),
                ];
                cx.open(Chooser::new(format!("In {}, a new ID gets a further old one", counted(rows, "row")), choices));
            }
        }
    });
}

fn verdict(backend: &mut Backend, table: StewardTable, input: &Input, options: &ImportOptions) -> Result<Verdict> {
    let intent = Intent { dry_run: true, accept_warnings: true, ..Intent::default() };
    let change = Change::Import { table, input: input.clone(), options: options.clone() };
    if !backend.commit(&change, &intent)?.blocked {
        return Ok(Verdict::Sound(change));
    }
    if table != StewardTable::Mappings {
        return Ok(Verdict::Faulty);
    }
    let mut rows = backend.stage(table, input, options)?.rows;
    rows.retain(|row| row.class != Class::Same);
    let aliases = make_aliases(&mut rows);
    if aliases == 0 || rows.iter().any(|row| row.unreadable.is_some()) {
        return Ok(Verdict::Faulty);
    }
    let change = Change::Edits(rows.into_iter().map(|row| row.edit).collect());
    Ok(if backend.commit(&change, &intent)?.blocked { Verdict::Faulty } else { Verdict::Merges(change, aliases) })
}

/// Of the new main rows for one new ID, all but the first. Returns how many.
fn make_aliases(rows: &mut [Staged]) -> u64 {
    let (mut firsts, mut aliases) = (HashMap::new(), 0);
    for row in rows.iter_mut().filter(|row| row.edit.before.is_none()).filter_map(|row| row.edit.after.as_mut()) {
        let cells = MappingCells::of(row);
        if !cells.role.is_empty() && cells.role != Role::Main.into_str() {
            continue;
        }
        if *firsts.entry(StewardTable::Mappings.identity(row)).or_insert_with(|| cells.old_id.clone()) != cells.old_id {
            *row = MappingCells { role: Role::Alias.into_str().into(), ..cells }.into_row();
            aliases += 1;
        }
    }
    aliases
}
