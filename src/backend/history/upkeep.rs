//! Where the views no longer do justice to an adopted table.

use crate::backend::tables::adopted_names;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{adopted_spellings, adoptions};
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::finding::Finding;
use crate::model::types::CountryCode;
use crate::model::words::{counted, quoted};

/// What `verify` says of adopted names that lead nowhere, or to us. Nothing else can be compared then.
pub fn names_astray(tx: &mut Tx<'_>) -> Result<Vec<String>> {
    let described = |Finding { message, hint, .. }| format!("{message}; {}", hint.unwrap_or_default());
    Ok(adopted_names::astray(tx.store, &tx.layout, |_| true)?.into_iter().map(described).collect())
}

/// What adopting the table again would mend.
pub fn views_behind(tx: &mut Tx<'_>, feed: &Feed, country: &CountryCode) -> Result<Option<String>> {
    let (layout, dialect) = (&tx.layout, tx.layout.dialect);
    let Some(adoption) = layout.adoption(feed, country) else { return Ok(None) };
    let table = dialect.plain(&adoption.table);
    if let Some(renamed) = adopted_names::renamed_to(tx.store, layout, feed, country)? {
        let (read, follow) = (dialect.plain(&renamed), adopted_names::how_to_follow(dialect, feed, country, &renamed));
        return Ok(Some(format!("the views read {read}, and no longer {table}; adopt {table} again, or {follow}")));
    }
    Ok(match layout.as_adopted(tx.store, feed, country)? {
        Some(view) if !view.is_up_to_date(tx.store)? => {
            let view = dialect.plain(&view.name());
            Some(format!("{view} does not have the columns that {table} has now; run `history adopt` again"))
        }
        _ => None,
    })
}

/// The loaded values that old reports do not get.
pub fn values_not_shown(tx: &mut Tx<'_>, feed: &Feed, country: &CountryCode) -> Result<Vec<String>> {
    let Some(view) = tx.layout.as_adopted(tx.store, feed, country)? else { return Ok(Vec::new()) };
    let name = tx.layout.dialect.plain(&view.name());
    let described = view.unfit(tx.store)?.into_iter().map(|unfit| {
        format!(
            "{name}: {} is a column of numbers, and shows NULL for {}, such as {}; adopt a view that casts it to text",
            unfit.column,
            counted(unfit.count as u64, "loaded value"),
            quoted(&unfit.example)
        )
    });
    Ok(described.collect())
}

/// For the adoptions of format 1, which kept no spellings.
pub fn learn_spellings(tx: &mut Tx<'_>) -> Result<()> {
    let layout = tx.layout.clone();
    for ((feed, country), adoption) in layout.adoptions.iter().filter(|(_, adoption)| adoption.in_reach) {
        let mut learnt = adoption.clone();
        adopted_spellings::learn(tx.store, &layout, layout.feed(feed)?, &mut learnt)?;
        if learnt != *adoption {
            adoptions::set(tx.store, feed, country, Some(&adoptions::AdoptionRow::new(feed, country, &learnt)))?;
        }
    }
    tx.reload()
}
