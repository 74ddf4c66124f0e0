//! One row's whole history, as an auditor reads it.

use crate::backend::{Backend, RowEvent};
use crate::model::status::ChangeStatus;
use crate::model::steward::StewardTable;
use crate::model::value::Row;
use crate::tui::dialogs::{self, Reader};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;

pub fn show(table: StewardTable, row: Row, cx: &mut Context) {
    let named: Vec<_> =
        table.identity(&row).iter().filter(|cell| !cell.is_empty()).map(|cell| text::cell(cell)).collect();
    let title = format!("History in {table}: {}", named.join(" "));
    let read = move |backend: &mut Backend| backend.row_history(table, &row);
    dialogs::wait_for("Reading the log", cx, read, move |events, cx| {
        let mut lines: Vec<_> = events.iter().flat_map(|event| told(table, event)).collect();
        let end = if events.is_empty() { "The log has no change to this row." } else { "Oldest first. Times are UTC." };
        lines.push(StyledLine::of(Slot::Muted, end));
        cx.open(Reader::new(&title, lines));
    });
}

fn told(table: StewardTable, event: &RowEvent) -> Vec<StyledLine> {
    let entry = |label: &str, words: String| {
        StyledLine::of(Slot::Muted, format!("  {}", text::padded(label, 11))).hanging().and(Slot::Text, words)
    };
    let minute = |at: &str| at.get(..16).unwrap_or(at).to_owned();
    let verb = match (&event.before, &event.after) {
        (None, _) => "Added",
        (_, None) => "Removed",
        _ => "Changed",
    };
    let mut head =
        StyledLine::of(Slot::Heading, format!("{}  {verb} by {}", minute(&event.at), text::safe(&event.author)))
            .and(Slot::Muted, format!("  change {}", event.change));
    if event.status != ChangeStatus::Committed {
        head = head.and(Slot::Warning, format!("  {}, not in force", event.status));
    }
    let mut lines = vec![head, entry("why", text::safe(&event.reason))];
    if !event.decided_by.is_empty() {
        let label = if event.status == ChangeStatus::Committed { "approved" } else { "rejected" };
        let words = format!("by {}, {}: {}", event.decided_by, minute(&event.decided_at), event.comment);
        lines.push(entry(label, text::safe(words.trim_end_matches(": "))));
    }
    if let (Some(before), Some(after)) = (&event.before, &event.after) {
        let shown = |cell: &str| if cell.is_empty() { "(empty)".into() } else { text::cell(cell) };
        let cells = table.columns().iter().zip(before.iter().zip(after)).filter(|(_, (was, is))| was != is);
        lines.extend(cells.map(|(column, (was, is))| entry(&label(column), format!("{} → {}", shown(was), shown(is)))));
    } else {
        let cells = table.columns().iter().zip(event.before.iter().chain(&event.after).flatten());
        lines.extend(
            cells.filter(|(_, cell)| !cell.is_empty()).map(|(column, cell)| entry(&label(column), text::cell(cell))),
        );
    }
    lines.push(StyledLine::default());
    lines
}

/// `new_id` reads "new ID".
fn label(column: &str) -> String {
    column.split('_').map(|word| if word == "id" { "ID" } else { word }).collect::<Vec<_>>().join(" ")
}
