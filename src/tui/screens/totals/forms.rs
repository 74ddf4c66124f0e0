//! Choosing which totals to prove, and saving them.

use std::collections::BTreeSet;

use strum::VariantArray;

use super::Asked;
use crate::backend::{Dimension, ReconcileRequest, Reconciliation};
use crate::model::words::quoted;
use crate::tui::dialogs::{Prompt, save_as};
use crate::tui::render::text::StyledLine;
use crate::tui::state::context::Context;
use crate::tui::widgets::form::{Completion, Field};

/// `last` gives the months to choose from.
pub fn choose(asked: Asked, last: Option<&Reconciliation>, cx: &Context) -> Prompt {
    let now = asked.borrow().clone();
    let feeds: Vec<_> = cx.catalog.feeds.iter().filter(|feed| feed.has_totals).map(|feed| feed.name.text()).collect();
    let months = last.iter().flat_map(|last| &last.groups).map(|group| &group.key.month);
    let months: Vec<_> = BTreeSet::from_iter(months).into_iter().rev().filter(|month| !month.is_empty()).collect();
    let dimensions: Vec<_> = Dimension::VARIANTS.iter().map(|by| by.into_str()).collect();
    let by: Vec<_> = now.by.iter().flatten().map(|by| by.into_str()).collect();
    let against = now.against.as_ref().map(|file| file.display().to_string()).unwrap_or_default();
    let mut fields = vec![
        Field::new("feed", "Feed", "").required().among(Completion::OneOf, &feeds).holding(&now.feed),
        Field::new("month", "Month", "all, or e.g. 2026-12")
            .among(Completion::Offered, &months)
            .holding(&now.month.unwrap_or_default()),
        Field::new("by", "Totals by", "e.g. country month")
            .among(Completion::SomeOf, &dimensions)
            .holding(&by.join(" ")),
    ];
    if !against.is_empty() {
        fields.push(Field::new("against", "Their totals", "none").wide(56).holding(&against));
    }
    let about = StyledLine::plain("Which totals to prove. Currencies are never mixed.");
    Prompt::new(("Totals", "add up"), about, fields, move |form, cx| {
        let filled = |name: &str| Some(form.value(name).trim()).filter(|value| !value.is_empty());
        let feed = feeds.iter().find(|feed| filled("feed") == Some(feed)).ok_or("choose one of the feeds with ↓")?;
        let dimension =
            |word: &str| word.parse().map_err(|_| format!("{} is not country, month or currency", quoted(word)));
        let words = |typed: &str| typed.split([' ', ',']).filter(|word| !word.is_empty()).map(dimension).collect();
        *asked.borrow_mut() = ReconcileRequest {
            feed: feed.clone().into(),
            by: filled("by").map(words).transpose()?,
            month: filled("month").filter(|month| *month != "all").map(Into::into),
            against: filled("against").filter(|_| now.feed == *feed).map(Into::into),
            only_their_months: true,
        };
        cx.close();
        Ok(())
    })
}

pub fn save(title: &str, asked: ReconcileRequest) -> Prompt {
    let about = "A workbook for a controller: these totals, and the rows that are held, discarded or mended.";
    save_as("Save the totals", about, &format!("totals {title}"), move |backend, file, existing| {
        backend.save_reconciliation(&asked, file, existing).map(|_| "Saved the totals as".into())
    })
}
