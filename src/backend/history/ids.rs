//! `history ids`: a domain's historic IDs, from a bare list.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::files::{HistoryFiles, HistoryLine};
use crate::backend::change::entry::{Entry, ListedId, OwnTarget};
use crate::backend::change::execution::Execution;
use crate::backend::change::import_options::{ShapedRow, Sought, flaw};
use crate::backend::change::outcome::Plan;
use crate::backend::tables::address::{IdScope, address};
use crate::backend::tables::historic_ids;
use crate::backend::tables::historic_ids::HistoricId;
use crate::backend::tables::transaction::Tx;
use crate::db::{FromRow, ToRow, record};
use crate::error::Result;
use crate::model::finding::Finding;
use crate::model::id::{Domain, MOST_ID_BYTES, THOUSANDS_MARKS, has_thousands_marks};
use crate::model::mapping::{check_fit, known_domain, year_in};
use crate::model::types::{CountryCode, DomainName, WarehouseId, Year};
use crate::model::value::{EMPTY, Text, Type};
use crate::model::{country, id};
use crate::read::Cell;

record! {
    /// A line of the list, once it is canonical.
    pub struct IdLine {
        pub id: WarehouseId,
        pub label: Text,
        pub year: Option<Year>,
    }
}

type Identity = (DomainName, CountryCode, Option<Year>, WarehouseId);

fn identity(listed: &ListedId) -> Identity {
    (listed.domain.clone(), listed.country.clone(), listed.year, listed.id.clone())
}

/// Those of these that are listed already.
fn stored_ids<'a>(tx: &mut Tx<'_>, ids: impl Iterator<Item = &'a ListedId>) -> Result<HashMap<Identity, ListedId>> {
    let mut addresses = BTreeSet::new();
    for ListedId { domain, country, id, .. } in ids {
        addresses
            .extend(tx.layout.definition().domain(domain).map(|domain| IdScope { domain, country }.old_address(id)));
    }
    let mut stored = HashMap::default();
    for HistoricId { origin, domain, country, year, id, label, .. } in historic_ids::by_addresses(tx.store, &addresses)?
    {
        if origin.is_empty() {
            let listed = ListedId { domain, country, year, id, label };
            stored.insert(identity(&listed), listed);
        }
    }
    Ok(stored)
}

/// Makes a row canonical, and returns its key.
fn prepare(row: &mut ShapedRow, domain: &Domain, trusts_ids: bool) -> Result<Text, Finding> {
    let mut cells = row.values.iter().map(Text::as_str);
    let [typed, label, year] = std::array::from_fn(|_| cells.next().unwrap_or_default());
    let (id, year) = (domain.old_id(typed), year_in(domain, year)?);
    if id.is_empty() || id.len() > MOST_ID_BYTES {
        return Err(flaw(Some("id"), &id, &format!("an ID has 1 to {MOST_ID_BYTES} bytes"), row.line));
    }
    if has_thousands_marks(typed) && !trusts_ids {
        return Err(flaw(Some("id"), typed, THOUSANDS_MARKS, row.line));
    }
    check_fit(domain, &id)?;
    let key = address(&[&id::order(&id), &Year::to_cell(year)]);
    row.values = IdLine { id, label: label.into(), year }.to_row();
    row.present.resize(row.values.len(), true);
    Ok(key)
}

pub fn plan_ids(tx: &mut Tx<'_>, domain: &str, files: &HistoryFiles<'_>, plan: &mut Plan) -> Result<()> {
    let layout = tx.layout.clone();
    let domain = match known_domain(domain, layout.definition()) {
        Ok(domain) => domain,
        Err(finding) => {
            plan.outcome.find(finding);
            return Ok(());
        }
    };
    plan.outcome.summary = format!("import historic {} IDs", domain.name);
    let mut sought = vec![Sought::new("id", Cell::Id, false), Sought::new("label", Cell::Typed(Type::Text), true)];
    if domain.yearly {
        sought.push(Sought::new("year", Cell::Trimmed, true));
    }
    let rows = files.read_sorted(tx, sought, &mut plan.outcome, |row| prepare(row, domain, files.options.trust_ids))?;
    // A list may name an ID many times; a label is only there to recognise it by.
    let has_label = |later: &HistoryLine, _: &HistoryLine| {
        Some(IdLine::from_row(&mut later.values.clone()).is_ok_and(|line| !line.label.is_empty()))
    };
    files.distinct(rows, plan, has_label, |country, mut lines, plan| {
        let mut ids = Vec::new();
        for line in &mut lines {
            let IdLine { id, label, year } = IdLine::from_row(&mut line.values)?;
            ids.push(ListedId { domain: domain.name.clone(), country: country.clone(), year, id, label });
        }
        let mut stored = stored_ids(tx, ids.iter())?;
        for (line, listed) in lines.iter().zip(ids) {
            let before = stored.remove(&identity(&listed));
            let lacks_labels = matches!(line.present[..], [_, false, _]);
            if before.as_ref().is_none_or(|before| *before != listed && !lacks_labels) {
                let entry = Entry { before, after: Some(listed), line: Some(line.place.line) };
                plan.entries.push_own(OwnTarget::Ids, &entry)?;
            }
        }
        Ok(())
    })?;
    Ok(())
}

pub fn execute_ids(tx: &mut Tx<'_>, entries: &[Entry<ListedId>], execution: &mut Execution) -> Result<()> {
    let layout = tx.layout.clone();
    let stored = stored_ids(tx, entries.iter().filter_map(Entry::either))?;
    for entry in entries {
        let Some(listed) = entry.either() else { continue };
        let ListedId { country, id, .. } = listed;
        let known = known_domain(&listed.domain, layout.definition()).and_then(|domain| {
            country::known(country, &tx.stewards.countries)?;
            check_fit(domain, id).map(|()| domain)
        });
        match known {
            Err(finding) => execution.outcome.find(finding),
            Ok(domain) if stored.get(&identity(listed)) != entry.before.as_ref() => {
                execution.stale(format!("the historic {} {id} of {country}", domain.name));
            }
            Ok(domain) => {
                for (side, sign) in [(&entry.before, -1), (&entry.after, 1)] {
                    if let Some(ListedId { id, year, label, .. }) = side.clone() {
                        let historic = HistoricId::new(IdScope { domain, country }, EMPTY, id, year, label);
                        execution.historic.count(historic.times(sign))?;
                    }
                }
            }
        }
    }
    Ok(())
}
