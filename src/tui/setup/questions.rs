//! Asks what a file does not show about its numbers and dates.

use std::rc::Rc;

use crate::backend::Sample;
use crate::model::words::quoted;
use crate::tui::dialogs::{Choice, Chooser};
use crate::tui::state::context::Context;

/// False if nothing is unclear. `answered` gets a setting of `read` with its value.
pub fn ask_how_to_read(
    sample: &Sample,
    cx: &mut Context,
    answered: impl Fn((String, String), &mut Context) + 'static,
) -> bool {
    let (example, setting, answers) = match (&sample.unclear_number, &sample.unclear_date) {
        (Some(number), _) => {
            (number, "decimal", [(".", "The point is the decimal mark"), (",", "The comma is the decimal mark")])
        }
        (_, Some(date)) => (date, "dates", [("dmy", "The day comes first"), ("mdy", "The month comes first")]),
        _ => return false,
    };
    let answered = Rc::new(answered);
    let choices = answers.map(|(value, label)| {
        let answered = answered.clone();
        Choice::new(label, "", move |cx| answered((setting.into(), value.into()), cx))
    });
    cx.open(Chooser::new(format!("How is {} meant?", quoted(example)), choices.into()));
    true
}
