//! Words the effect of a change or a load: edited rows before and after, and the rows that move between IDs.

use super::table::{self, Column, Overflow};
use crate::backend::{BECOMES, Flow, LoggedEdit, Preview, amounts_in_words, columns_of};
use crate::model::steward::Role;
use crate::model::value::Text;
use crate::model::words::{grouped, heading};
use crate::tui::draft::EditState;
use crate::tui::render::text::{self, StyledLine, sentence};
use crate::tui::render::theme::Slot;

/// What a dialog has for its text at 80 columns.
const NARROW: usize = 76;

pub fn flows(preview: &Preview) -> Vec<StyledLine> {
    flows_in(preview, NARROW)
}

/// Nothing where no row of the warehouse is touched.
pub fn flows_in(preview: &Preview, room: usize) -> Vec<StyledLine> {
    let counts = [
        (preview.released, "released"),
        (preview.moved, "moved"),
        (preview.withdrawn, "withdrawn"),
        (preview.added, "added"),
    ];
    let counts: Vec<String> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, word)| format!("{} {word}", grouped(count)))
        .collect();
    let mut lines = Vec::new();
    if !counts.is_empty() {
        lines.push(StyledLine::of(Slot::Heading, "Rows in the warehouse: ").and(Slot::Text, counts.join(", ")));
    }
    if !preview.flows.is_empty() {
        let cells = |cell: fn(&Flow) -> StyledLine| preview.flows.iter().map(cell);
        let mut columns = vec![
            Column::kept("feed", cells(|flow| StyledLine::plain(&flow.feed))),
            Column::kept("from", cells(|flow| StyledLine::of(Slot::Removed, &flow.from))),
            Column::kept("", cells(|_| StyledLine::plain("→"))),
            Column::kept("to", cells(|flow| StyledLine::of(Slot::Added, &flow.to))),
            Column::of_numbers("rows", preview.flows.iter().map(|flow| grouped(flow.rows))),
        ];
        if preview.flows.iter().any(|flow| !flow.amounts.0.is_empty()) {
            let amounts =
                Column::of_numbers("amount", preview.flows.iter().map(|flow| amounts_in_words(&flow.amounts)));
            // Many currencies take more than a line.
            columns.push(Column { is_number: preview.flows.iter().all(|flow| flow.amounts.0.len() < 2), ..amounts });
        }
        lines.extend(table::lines(columns, room, Overflow::Wrap));
    }
    lines
}

/// A table for each table that is edited. Only a cell that changes is marked.
pub fn edits(edits: &[LoggedEdit], room: usize, overflow: Overflow) -> Vec<StyledLine> {
    let mut tables: indexmap::IndexMap<&Text, Vec<&LoggedEdit>> = indexmap::IndexMap::new();
    for edit in edits {
        tables.entry(&edit.table).or_default().push(edit);
    }
    let tables: Vec<_> = tables.iter().map(|(name, edits)| edits_of_table(name, edits, room, overflow)).collect();
    tables.join(&StyledLine::default())
}

fn edits_of_table(name: &str, edits: &[&LoggedEdit], room: usize, overflow: Overflow) -> Vec<StyledLine> {
    let sign = |edit: &&LoggedEdit| {
        let (sign, slot) = state_of(edit).mark();
        StyledLine::of(slot, sign.to_string())
    };
    let names = columns_of(edits.iter().copied());
    let mut columns = vec![Column::kept("", edits.iter().map(sign))];
    let table_name = name;
    for name in names.iter().filter(|column| !is_bookkeeping(table_name, column)) {
        let cells: Vec<_> = edits.iter().map(|edit| cell_of(edit, name)).collect();
        let is_kept =
            name.ends_with("_id") || name.ends_with("_name") || cells.iter().any(|cell| cell.pieces().len() > 1);
        columns.push(Column {
            heading: match (table_name, name.as_str()) {
                ("mends", "column_name") => "column".into(),
                ("mends" | "mended lines", "source_key") => "key".into(),
                (_, "old_id") if edits.iter().any(|edit| is_rekey(edit)) => "old or free ID".into(),
                _ => heading(name, names.iter().map(Text::as_str)),
            },
            cells,
            is_number: false,
            is_kept,
        });
    }
    // Where room is short, what all rows share is said once.
    let mut title = StyledLine::of(Slot::Heading, sentence(name));
    let is_shared = |column: &Column| !column.is_kept && column.cells.iter().all(|cell| *cell == column.cells[0]);
    while table::width(&columns) > room
        && columns.len() > 2
        && let Some(at) = columns.iter().position(is_shared)
    {
        let Column { heading, mut cells, .. } = columns.remove(at);
        title = title.and(Slot::Muted, format!(" · {heading} ")).then(cells.swap_remove(0));
    }
    [vec![title], table::lines(columns, room, overflow)].concat()
}

/// A reject's position counts the run's rejects, and would be read as its line in the file.
fn is_bookkeeping(table: &str, column: &str) -> bool {
    matches!((table, column), ("mends", "is_withheld") | ("mended lines", "position"))
}

fn is_rekey(edit: &LoggedEdit) -> bool {
    edit.before
        .iter()
        .chain(&edit.after)
        .flatten()
        .any(|(name, value)| name == "role" && value == Role::Rekey.into_str())
}

fn state_of(edit: &LoggedEdit) -> EditState {
    match (&edit.before, &edit.after) {
        (None, _) => EditState::New,
        (_, None) => EditState::Removed,
        _ => EditState::Changed,
    }
}

fn cell_of(edit: &LoggedEdit, column: &Text) -> StyledLine {
    let [before, after] = [&edit.before, &edit.after]
        .map(|side| side.iter().flatten().find(|(name, _)| name == column).map(|(_, value)| text::cell(value)));
    if state_of(edit) != EditState::Changed || before == after {
        return StyledLine::plain(after.or(before).unwrap_or_default());
    }
    let [before, after] = [before, after].map(|value| value.unwrap_or_else(|| "(empty)".into()));
    altered(&before, &after)
}

pub fn altered(before: &str, after: &str) -> StyledLine {
    StyledLine::of(Slot::Removed, before).and(Slot::Text, BECOMES).and(Slot::Added, after)
}
