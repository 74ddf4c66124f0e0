//! Gives one column of a steward table the same value in all selected rows, as one step of the draft.

use ratatui::layout::Rect;

use super::edited_row::EditedRow;
use super::prompt::Prompt;
use super::row_fields::{countries, fields};
use crate::model::steward::StewardTable;
use crate::model::value::Text;
use crate::model::words::{counted, did_you_mean, quoted};
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::draft::DraftedEdit;
use crate::tui::keys::Key;
use crate::tui::render::canvas::Canvas;
use crate::tui::render::text::StyledLine;
use crate::tui::state::context::{Action, Context, View};
use crate::tui::widgets::form::{Completion, Field};

pub struct SetColumn {
    prompt: Prompt,
    /// The table's own form, whose choices are offered for the value.
    fields: Vec<Field>,
}

impl SetColumn {
    /// `column` is proposed if the table has it.
    pub fn new(table: StewardTable, rows: Vec<EditedRow>, column: &str, cx: &Context) -> Self {
        let columns = table.columns();
        let asked = vec![
            Field::new("column", "Column", "")
                .required()
                .among(Completion::OneOf, columns)
                .holding(if columns.contains(&column) { column } else { "" }),
            Field::new("value", "Value", "empty").wide(40),
        ];
        let title = format!("Set a column in {}", counted(rows.len() as u64, "selected row"));
        let about = StyledLine::plain("Each row gets this value in the draft. Nothing is written until you commit.");
        let prompt = Prompt::new((title, "set"), about, asked, move |form, cx| {
            let (name, value) = (form.value("column").trim(), form.value("value").trim());
            let Some(at) = columns.iter().position(|column| *column == name) else {
                return Err(format!(
                    "there is no column {}; {}",
                    quoted(name),
                    did_you_mean(name, columns.iter().copied(), "")
                ));
            };
            let changed: Vec<_> =
                rows.iter().filter_map(|row| Some((row.place, with_cell(row, at, value, cx)?))).collect();
            if changed.is_empty() {
                return Err("that would change no row".into());
            }
            let what = if value.is_empty() { "emptied".into() } else { format!("set to {}", quoted(value)) };
            let count = counted(changed.len() as u64, "row");
            let places: Vec<usize> = changed.iter().filter_map(|(place, _)| *place).collect();
            cx.draft.replace(&places, changed.into_iter().map(|(_, entry)| entry).collect());
            cx.tell(format!("{name} is {what} in {count}. {} undoes it", key_for(Command::Undo)));
            cx.actions.extend([Action::Close, Action::Deselect]);
            Ok(())
        });
        Self { prompt, fields: fields(table, &cx.catalog, &countries(cx)) }
    }
}

/// None for a row that is being removed, or has the value already.
fn with_cell(row: &EditedRow, at: usize, value: &str, cx: &Context) -> Option<DraftedEdit> {
    let mut edit = row.edit.clone();
    let after = edit.after.as_mut().filter(|after| after[at] != value)?;
    after[at] = Text::from(value);
    // An imported line replaces a stored row only for as long as it has that row's identity.
    let is_another = |before: &mut Vec<Text>| edit.table.identity(before) != edit.table.identity(after);
    if edit.line.is_some() {
        edit.before.take_if(is_another);
    }
    let Some(drafted) = row.place.and_then(|place| cx.draft.entries().get(place)) else { return Some(edit.into()) };
    // What could not be read may be in another column, so such a row waits for its own form.
    Some(DraftedEdit { edit, unreadable: drafted.unreadable.clone(), unread_columns: drafted.unread_columns.clone() })
}

impl View for SetColumn {
    fn scopes(&self) -> Vec<Scope> {
        self.prompt.scopes()
    }

    fn hint(&self, command: Command, cx: &Context) -> Option<&'static str> {
        self.prompt.hint(command, cx)
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        self.prompt.run(command, cx);
    }

    fn type_key(&mut self, key: Key) {
        self.prompt.type_key(key);
    }

    fn paste(&mut self, text: &str, cx: &mut Context) {
        self.prompt.paste(text, cx);
    }

    fn sync(&mut self, _cx: &mut Context) {
        let own = self.fields.iter().find(|field| field.name == self.prompt.form.value("column"));
        self.prompt.form.field("value").choices = own.map(|field| field.choices.clone()).unwrap_or_default();
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, cx: &Context) {
        self.prompt.draw(canvas, area, cx);
    }
}
