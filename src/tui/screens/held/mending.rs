//! The form that mends cells of held or rejected rows.

use crate::backend::{Backend, Change, HeldSelection, Mendable};
use crate::model::value::Text;
use crate::model::words::counted;
use crate::tui::dialogs::{self, Prompt, Review};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::state::context::Context;
use crate::tui::widgets::form::{Completion, Field};

/// The fields for each cell. A rejected line may have several that cannot be read.
const PAIRS: [(&str, &str); 4] =
    [("column", "value"), ("column2", "value2"), ("column3", "value3"), ("column4", "value4")];

/// `at_cursor` is mended if it can be, and otherwise what seems to be at fault.
pub fn open(selections: Vec<HeldSelection>, at_cursor: Option<Text>, cx: &mut Context) {
    let rows = selections.clone();
    let read = move |backend: &mut Backend| backend.mendable(&rows);
    dialogs::wait_for("Reading the rows", cx, read, move |found, cx| cx.open(form(selections, found, at_cursor)));
}

fn form(
    selections: Vec<HeldSelection>,
    Mendable { rows, cells, suspects }: Mendable,
    at_cursor: Option<Text>,
) -> Prompt {
    let names: Vec<Text> = cells.iter().map(|(name, _)| name.clone()).collect();
    let mut columns = at_cursor.filter(|name| names.contains(name)).map_or(suspects, |name| vec![name]);
    let now = cells.iter().filter(|(name, _)| columns.contains(name));
    let now: String = now
        .map(|(name, value)| {
            format!("{name} is {}. ", if value.is_empty() { "empty".into() } else { text::cell(value) })
        })
        .collect();
    let about = format!(
        "{}{now}What the source sent is kept too. The mend lasts until the source sends another value.",
        if rows > 1 && !now.is_empty() { "In the first row, " } else { "" }
    );
    let focus = if columns.is_empty() { "column" } else { "value" };
    columns.resize(columns.len().clamp(1, PAIRS.len()), Text::default());
    let fields = PAIRS.iter().zip(&columns).flat_map(|((column, value), name)| {
        [
            Field::new(column, "Column", "↓ lists them").required().among(Completion::OneOf, &names).holding(name),
            Field::new(value, "Right value", "leave it blank to empty the cell").wide(40),
        ]
    });
    let title = match &selections[..] {
        [HeldSelection { feed, source_keys: Some(keys), .. }] if keys.len() == 1 => {
            format!("Mend {feed} {}", text::cell(&keys[0]))
        }
        _ => format!("Mend {}", counted(rows, "row")),
    };
    let pairs = &PAIRS[..columns.len()];
    let mut prompt = Prompt::new((title, "review"), StyledLine::plain(about), fields.collect(), move |form, cx| {
        let cells = pairs.iter().map(|(column, value)| (form.value(column).into(), form.value(value).into())).collect();
        cx.open(Review::of(Change::Mend { selections: selections.clone(), cells }));
        Ok(())
    });
    prompt.form.focus(focus);
    prompt
}
