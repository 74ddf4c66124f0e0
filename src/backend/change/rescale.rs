//! Follows a change of `sap_currency_decimals` in the stored amounts, so that no total mixes two scales.

use super::enact::Enactment;
use crate::backend::store::Batch;
use crate::backend::transaction::{BATCH, Tx};
use crate::config::FILE_NAME;
use crate::error::{Error, Result};
use crate::model::currency::rescale;
use crate::model::definition::{Definition, Feed};
use crate::model::finding::{Code, Finding};
use crate::model::key::{RowHasher, hash_text};
use crate::model::value::{Text, decimal_text, parse_decimal};
use crate::model::words::counted;

/// `was` is the same feed in the `old` definition.
pub fn stored_amounts(
    tx: &mut Tx<'_>,
    (old, was): (&Definition, &Feed),
    feed: &Feed,
    enactment: &mut Enactment,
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
    let mut hasher = RowHasher::new(feed);
    let mut rescaled = 0;
    for table in layout.source_tables(feed) {
        let position = |name: &str| table.fields.iter().position(|field| field.name == name);
        let (hash_at, version_key) =
            (position("_update_hash"), [0].into_iter().chain(position("_dmr")).collect::<Vec<_>>());
        let mut changed = tx.sorter(8);
        tx.store.each(&table.select(), &[], |row| {
            let values = &mut row[1..=feed.columns.len()];
            let mut differs = false;
            for &(column, currency) in &amounts {
                let (from, to) = (before.of(&values[currency]), after.of(&values[currency]));
                let Some(amount) = parse_decimal(&values[column]).filter(|_| from != to) else { continue };
                let too_long = || Error::refused(format!("{amount} would have more than 28 digits")).at(FILE_NAME);
                values[column] = decimal_text(rescale(amount, from, to).ok_or_else(too_long)?);
                differs = true;
            }
            if !differs {
                return Ok(());
            }
            let hash = hash_text(hasher.hash(values));
            if let Some(hash_at) = hash_at {
                row[hash_at] = hash;
                rescaled += 1;
            }
            changed.push_row("", row)
        })?;
        let mut changed = changed.finish()?;
        while let Some(rows) = Some(changed.next_rows(BATCH)?).filter(|rows| !rows.is_empty()) {
            let keys = rows.iter().map(|row| version_key.iter().map(|&field| row[field].clone()).collect::<Vec<_>>());
            tx.store.delete(&table, &version_key, &Batch::of(keys))?;
            tx.store.insert(&table, &Batch::of(rows))?;
            enactment.placing.dirty.whole_feed(feed);
        }
    }
    if rescaled > 0 {
        let message =
            format!("the amounts of {} of {} will be shifted to the new decimals", counted(rescaled, "row"), feed.name);
        enactment.outcome.find(Finding::new(Code::Restates, message).hint("reports on those rows will change"));
    }
    Ok(())
}
