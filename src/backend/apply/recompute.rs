//! Follows a change of formulas, or of what they read, in the stored rows.

use crate::backend::change::execution::Execution;
use crate::backend::tables::ods;
use crate::backend::tables::transaction::Tx;
use crate::config::FILE_NAME;
use crate::error::{Error, Result};
use crate::model::definition::{Column, Definition, Feed};
use crate::model::finding::{Code, Finding};
use crate::model::key::key_of;
use crate::model::typing::{System, Typing};
use crate::model::words::{counted, quoted};

/// `was` is the same feed in the `old` definition. Returns whether any row has changed.
pub fn stored_rows(
    tx: &mut Tx<'_>,
    (old, was): (&Definition, &Feed),
    feed: &Feed,
    execution: &mut Execution,
) -> Result<bool> {
    let layout = tx.layout.clone();
    let definition = layout.definition();
    let is_computed = |column: &Column| column.compute.is_some();
    // Its values are gone already, but the rows' hashes still cover them.
    let lost_one = was.columns.iter().any(|column| is_computed(column) && feed.column(&column.name).is_none());
    let may_differ =
        was.columns != feed.columns || old.sap_decimals != definition.sap_decimals || old.domains != definition.domains;
    if !(lost_one || (may_differ && feed.columns.iter().any(is_computed))) {
        return Ok(false);
    }
    // What is stored was accepted once, whether by `read.trust_ids` or not.
    let typing = Typing::new(definition, feed, System::New, true);
    let rewritten = ods::rewrite(tx, feed, |values| match typing.compute(values) {
        Ok(differs) => Ok(differs || lost_one),
        Err((column, why)) => {
            let (name, key) = (&feed.columns[column].name, quoted(&key_of(values, &feed.key)));
            Err(Error::refused(format!("{}.{name} cannot be computed for the stored row {key}: {why}", feed.name))
                .at(FILE_NAME)
                .hint("let the formula allow for such rows, as in: if units == 0 { 0 } else { net / units }"))
        }
    })?;
    if rewritten.current > 0 {
        let message = format!("computed values of {} of {} will change", counted(rewritten.current, "row"), feed.name);
        execution.outcome.find(Finding::new(Code::Restates, message).hint("reports on those rows will change"));
    }
    Ok(rewritten.current + rewritten.past > 0)
}
