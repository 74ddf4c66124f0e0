//! Suggests the new ID for a partner's unknown code, from what the partner's held rows say beside it.

use super::queue::Named;
use super::shape::Shape;
use super::sides::Sides;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{holds, ods};
use crate::db::Batch;
use crate::error::Result;
use crate::model::code::PartnerCode;
use crate::model::definition::{Feed, Reach};
use crate::model::matching::{Records, Study};
use crate::model::selection::HeldSelection;
use crate::model::value::{EMPTY, Row, Text, Type};

use super::queue::MatchCandidate;

/// For the first of these rows. None if no master is enough like it.
pub fn suggestion(tx: &mut Tx<'_>, selection: &HeldSelection) -> Result<Option<MatchCandidate>> {
    let layout = tx.layout.clone();
    let feed = layout.feed(&selection.feed)?;
    let mut first = None;
    holds::each_selected(tx.store, feed, selection, |hold| {
        let found = (hold.source_key, hold.country, hold.subject, hold.value);
        first = Some(first.take().map_or(found.clone(), |earlier| found.min(earlier)));
        Ok(())
    })?;
    let Some((key, Some(country), subject, value)) = first else { return Ok(None) };
    let Some(domain) = layout.definition().domain(&subject) else { return Ok(None) };
    let Some(shape) = Shape::of(layout.definition(), domain) else { return Ok(None) };
    let Some(stored) = ods::fetch(tx, feed, &Batch::singles([key]))?.pop() else { return Ok(None) };
    let mut cells = described(feed, &stored.row.current.values, &shape);
    if cells.iter().all(Text::is_empty) {
        // Some partners' codes are names.
        let code = PartnerCode::of_held_value(&value).code;
        let Some(label) = shape.label else { return Ok(None) };
        cells[label] = code;
    }
    let mut records = Records::new(shape.columns.clone(), shape.label);
    let held = records.push_old(&cells);
    let mut new = Named::new();
    Sides { shape: &shape, scope: IdScope { domain, country: &country }, year: None }.each_new(
        tx,
        None,
        |id, cells| {
            records.push_new(cells);
            new.push(id, cells);
        },
    )?;
    let study = Study::new(records, &tx.store.watch)?;
    let Some(best) = study.candidates(held).into_iter().next() else { return Ok(None) };
    let (comparison, (id, name)) = (study.compare(held, best.new), new.get(best.new));
    let candidate =
        MatchCandidate { id: id.clone(), name: name.into(), score: best.score, reasons: comparison.reasons };
    Ok((!comparison.doubtful).then_some(candidate))
}

/// A row as a master's record: by the columns' names, and with its free texts as the name if it has none.
fn described(feed: &Feed, values: &[Text], shape: &Shape<'_>) -> Row {
    let cell = |name: &Text| feed.column(name).map_or(EMPTY, |column| values[column].clone());
    let mut cells: Row = shape.columns.iter().map(cell).collect();
    let is_free_text = |&at: &usize| {
        let column = &feed.columns[at];
        let has_a_job = feed.key.contains(&at)
            || feed.slice.contains(&at)
            || feed.holds_a_code_or_its_partner(at)
            || feed.routing_column() == Some(at)
            || feed.amount.is_some_and(|amount| amount.currency == Some(Reach::Own(at)));
        column.kind == Type::Text && column.id.is_none() && !has_a_job && !shape.columns.contains(&column.name)
    };
    if let Some(label) = shape.label.filter(|label| cells[*label].is_empty()) {
        let texts: Vec<_> = (0..feed.columns.len()).filter(is_free_text).map(|at| values[at].as_str()).collect();
        cells[label] = texts.join(" ").trim().into();
    }
    cells
}
