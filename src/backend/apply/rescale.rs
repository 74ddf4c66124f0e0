//! Follows a change of `sap_currency_decimals` in the stored amounts, so that no total mixes two scales.

use crate::backend::change::execution::Execution;
use crate::backend::tables::ods;
use crate::backend::tables::transaction::Tx;
use crate::config::FILE_NAME;
use crate::error::{Error, Result};
use crate::model::currency;
use crate::model::definition::{Definition, Feed};
use crate::model::finding::{Code, Finding};
use crate::model::value::{Text, decimal_text, parse_decimal};
use crate::model::words::counted;

/// `was` is the same feed in the `old` definition.
pub fn stored_amounts(
    tx: &mut Tx<'_>,
    (old, was): (&Definition, &Feed),
    feed: &Feed,
    execution: &mut Execution,
) -> Result<()> {
    let layout = tx.layout.clone();
    let (before, after) = (&old.sap_decimals, &layout.definition().sap_decimals);
    let was_shifted = |name: &Text| was.column(name).is_some_and(|column| was.columns[column].sap_currency.is_some());
    let mut amounts = Vec::new();
    for (index, column) in feed.columns.iter().enumerate().filter(|(_, column)| was_shifted(&column.name)) {
        amounts.extend(column.sap_currency.map(|currency| (index, currency)));
    }
    if before == after || amounts.is_empty() {
        return Ok(());
    }
    let rewritten = ods::rewrite(tx, feed, |values| {
        let mut differs = false;
        for &(column, currency) in &amounts {
            let (from, to) = (before.of(&values[currency]), after.of(&values[currency]));
            let Some(amount) = parse_decimal(&values[column]).filter(|_| from != to) else { continue };
            let too_long = || Error::refused(format!("{amount} would have more than 28 digits")).at(FILE_NAME);
            values[column] = decimal_text(currency::rescale(amount, from, to).ok_or_else(too_long)?);
            differs = true;
        }
        Ok(differs)
    })?;
    if rewritten.current + rewritten.past > 0 {
        execution.placing.affected.whole_feed(feed);
    }
    let rescaled = rewritten.current;
    if rescaled > 0 {
        let message =
            format!("the amounts of {} of {} will be shifted to the new decimals", counted(rescaled, "row"), feed.name);
        execution.outcome.find(Finding::new(Code::Restates, message).hint("reports on those rows will change"));
    }
    Ok(())
}
