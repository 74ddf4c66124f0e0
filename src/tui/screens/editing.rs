//! The commands that the grids of the steward tables share.

mod history;

use crate::backend::{ImportOptions, Input};
use crate::model::steward::{Edit, StewardTable};
use crate::model::value::Row;
use crate::model::words::counted;
use crate::tui::commands::{Command, RowCommand, key_for};
use crate::tui::dialogs::{self, EditedRow, PasteBox};
use crate::tui::state::context::Context;
use crate::tui::widgets::grid::{Grid, GridRow};

/// The row as the draft has it, or else as it is stored.
pub fn subject(table: StewardTable, record: &GridRow, cx: &Context) -> EditedRow {
    let row: Row = table.columns().iter().map(|column| record.get(column).into()).collect();
    match cx.draft.place_of(table, &row) {
        Some(place) => EditedRow::drafted(place, cx),
        None => EditedRow::stored(table, row),
    }
}

pub fn run(command: Command, grid: &mut Grid, cx: &mut Context) {
    let Some(table) = grid.table() else { return };
    match command {
        Command::Add => {
            // A new mapping or rule is most often like the one at the cursor.
            let like = |column| (column, grid.current().map_or("", |record| record.get(column)));
            dialogs::edit_row(EditedRow::new(table, &[like("domain"), like("attribute"), like("partner")]), cx);
        }
        Command::Edit => {
            if let Some(record) = grid.current() {
                dialogs::edit_row(subject(table, &record, cx), cx);
            }
        }
        Command::Row(RowCommand::History) => {
            if let Some(record) = grid.current() {
                match subject(table, &record, cx).edit.before {
                    Some(row) => history::show(table, row, cx),
                    None => cx.warn("This row is only in the draft, so it has no history yet"),
                }
            }
        }
        Command::Remove => remove(table, grid, cx),
        Command::Paste => cx.open(PasteBox::new(table)),
        Command::Import => dialogs::import_rows(table, cx),
        _ => {}
    }
}

fn remove(table: StewardTable, grid: &mut Grid, cx: &mut Context) {
    let subjects: Vec<EditedRow> = grid.chosen().iter().map(|record| subject(table, record, cx)).collect();
    let places: Vec<usize> = subjects.iter().filter_map(|subject| subject.place).collect();
    let count = subjects.len() as u64;
    let stored = subjects.into_iter().filter_map(|subject| subject.edit.before);
    cx.draft.replace(&places, stored.map(|row| Edit { table, before: Some(row), after: None, line: None }).collect());
    grid.deselect();
    cx.tell(format!("{} removed in the draft. {} undoes it", counted(count, "row"), key_for(Command::Undo)));
}

pub fn paste(table: Option<StewardTable>, text: &str, cx: &mut Context) {
    match table {
        _ if cx.catalog.read_only => cx.warn("Your role may only read"),
        Some(table) => dialogs::stage(table, Input::Pasted(text.to_owned()), ImportOptions::default(), cx),
        None => cx.warn("Rows can be pasted into mappings, codes, countries, rules and ranges"),
    }
}
