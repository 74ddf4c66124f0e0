//! Whether the ODS and the legacy rows are still as keybridge knows them.

use crate::backend::change::historic_index::HistoricIndex;
use crate::backend::change::legacy_scan::{Miscounted, index_differences};
use crate::backend::change::outcome::Outcome;
use crate::backend::history::adoptable::faults;
use crate::backend::history::upkeep::{values_not_shown, views_behind};
use crate::backend::placing::placing_run::{Placing, Purpose};
use crate::backend::placing::write::Differing;
use crate::backend::ranges::dense_history::TouchedNumbers;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::ods;
use crate::backend::tables::ods::Which;
use crate::backend::tables::transaction::Tx;
use crate::error::{ErrorKind, Result};
use crate::model::definition::{Feed, Kind};
use crate::model::finding::Finding;
use crate::model::types::CountryCode;
use crate::model::words::{counted, quoted};

/// A source row that no longer matches its hash was edited by hand, and no load would notice.
pub fn altered_sources(tx: &Tx<'_>, feed: &Feed, altered: &Differing) -> String {
    let [name, current] =
        [tx.layout.ods(feed), tx.layout.current(feed)].map(|table| tx.layout.dialect.plain(&table.name));
    format!(
        "{name}: {} edited by hand, such as {}; set their _update_hash in {current} to NULL and load them again",
        counted(altered.count, "row"),
        quoted(&altered.first)
    )
}

/// Placing finds texts through the journal, so it would not notice one that is lost from there. Reading them does.
pub fn refuse_lost_texts(tx: &mut Tx<'_>, feed: &Feed) -> Result<()> {
    if feed.kind == Kind::Text { ods::each_batch(tx, feed, Which::All, |_, _| Ok(())) } else { Ok(()) }
}

pub fn changed_history(tx: &mut Tx<'_>, feed: &Feed, country: &CountryCode) -> Result<Vec<String>> {
    let layout = tx.layout.clone();
    let history = format!("{country}'s {} history", feed.name);
    let adoption = layout.adoption(feed, country);
    let mut found = Vec::new();
    // Its owner may since have added a value that reports misread, or a key that doubles their facts.
    if let Some(adoption) = adoption.filter(|adoption| adoption.in_reach) {
        for Finding { message, hint, .. } in faults(tx, feed, adoption)? {
            found.push(format!("{history}: {message}; {}", hint.as_deref().unwrap_or("adopt it again")));
        }
    }
    if !found.is_empty() {
        return Ok(found);
    }
    found.extend(views_behind(tx, feed, country)?.map(|behind| format!("{history}: {behind}")));
    found.extend(values_not_shown(tx, feed, country)?);
    let mut changed = Differing::default();
    let scanned = index_differences(tx, feed, country, |_, Miscounted { found, indexed }| {
        // An adopted table is its owner's to correct; only its set of IDs is ours to know.
        if indexed != found.row_count && (adoption.is_none() || indexed == 0 || found.row_count == 0) {
            changed.note(&found.id);
        }
        Ok(())
    });
    match scanned {
        Err(error) if error.kind == ErrorKind::Refused => found.push(error.to_string()),
        other => other?,
    }
    if changed.count > 0 {
        let mend = if adoption.is_some() { "run `history adopt` again" } else { "its legacy table was edited by hand" };
        let ids = counted(changed.count, "ID");
        found.push(format!("{history}: {ids} changed, such as {}; {mend}", quoted(&changed.first)));
    }
    Ok(found)
}

/// Adopted tables are left out: taking up their new IDs is a change, which may need approval.
pub fn recount_history(tx: &mut Tx<'_>) -> Result<()> {
    let layout = tx.layout.clone();
    let mut index = HistoricIndex::new(tx);
    let mut unused = Placing::new(tx, Purpose::Rebuild, tx.now.clone());
    for country in &layout.countries {
        for feed in layout.definition().feeds.iter().filter(|feed| layout.adoption(feed, country).is_none()) {
            index.recount(tx, feed, country, &mut unused.affected, &mut Outcome::default())?;
        }
        for domain in &layout.definition().domains {
            TouchedNumbers::everything().summarise(tx.store, IdScope { domain, country })?;
        }
    }
    Ok(())
}
