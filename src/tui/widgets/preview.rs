//! Words the effect of a change or a load: edited rows before and after, and the rows that move between IDs.

use crate::backend::{LoggedEdit, Preview};
use crate::model::value::Text;
use crate::model::words::{counted, grouped};
use crate::tui::draft::EditState;
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;

/// Nothing where no row of the warehouse is touched.
pub fn flows(preview: &Preview) -> Vec<StyledLine> {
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
    for flow in &preview.flows {
        let amounts = flow.amounts.to_string();
        let line = StyledLine::plain(format!("  {}: ", flow.feed)).hanging().and(Slot::Removed, &flow.from);
        let line = line.and(Slot::Text, " → ").and(Slot::Added, &flow.to);
        let line = line.and(Slot::Text, format!(", {}", counted(flow.rows, "row")));
        lines.push(if amounts.is_empty() { line } else { line.and(Slot::Text, ", ").and(Slot::Heading, amounts) });
    }
    lines
}

/// A row with its sign; a changed cell as `before → after`.
pub fn edit(edit: &LoggedEdit) -> StyledLine {
    let state = match (&edit.before, &edit.after) {
        (None, _) => EditState::New,
        (_, None) => EditState::Removed,
        _ => EditState::Changed,
    };
    let (sign, slot) = state.mark();
    let before = edit.before.as_deref().unwrap_or_default();
    let after = edit.after.as_deref().unwrap_or_default();
    let value = |row: &[(Text, Text)], column: &Text| {
        row.iter().find(|(name, _)| name == column).map_or_else(|| "(empty)".into(), |(_, value)| text::cell(value))
    };
    let only_before = before.iter().filter(|(column, _)| after.iter().all(|(name, _)| name != column));
    let mut line = StyledLine::signed(slot, sign, &edit.table);
    for (column, cell) in after.iter().chain(only_before) {
        line = line.and(Slot::Muted, format!(" {column}="));
        let old = value(before, column);
        let new = value(after, column);
        line = if state == EditState::Changed && old != new {
            line.and(Slot::Removed, old).and(Slot::Text, "→").and(Slot::Added, new)
        } else {
            line.and(Slot::Text, text::cell(cell))
        };
    }
    line
}
