//! Moves a plant or an organisation to another country from a date.

use super::edited_row::EditedRow;
use super::prompt::Prompt;
use super::row_fields::countries;
use crate::backend::typed_value;
use crate::model::value::{Type, parse_date};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::state::context::Context;
use crate::tui::widgets::form::{Completion, Field};

pub fn move_rule(subject: EditedRow, cx: &mut Context) {
    let title = format!("Move {} {}", subject.cell("attribute"), text::cell(subject.cell("value")));
    let about = StyledLine::plain(format!(
        "Rows dated before the day stay in {}. From that day on they go to the new country.",
        subject.cell("country")
    ));
    let fields = vec![
        Field::new("country", "To country", "").required().among(Completion::OneOf, &countries(cx)),
        Field::new("day", "From the day", "e.g. 2026-12-31").required(),
    ];
    cx.open(Prompt::new((title, "add to draft"), about, fields, move |form, cx| {
        let day = parse_date(&typed_value(form.value("day"), Type::Date)?).ok_or("give a day")?;
        let edits = subject.edit.moving_rule(subject.row(), form.value("country"), day)?;
        cx.draft.replace(subject.place.as_slice(), edits);
        cx.close();
        Ok(())
    }));
}
