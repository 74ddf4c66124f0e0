//! `history adopt`: a table that is already in the database becomes a country's legacy rows, and is only ever read.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::adoptable::{faults, is_as_stored, out_of_reach};
use super::rows::no_amount;
use super::upkeep::views_behind;
use crate::backend::change::entry::{Entry, OwnTarget};
use crate::backend::change::execution::Execution;
use crate::backend::change::legacy_scan::index_differences;
use crate::backend::change::outcome::Plan;
use crate::backend::tables::adopted_names::Astray;
use crate::backend::tables::adoptions::{Adoption, AdoptionRow, TheirColumn};
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{adopted_names, adopted_spellings, adoptions, legacy, objects};
use crate::db::{Dialect, Field, Name, ObjectKind, quote};
use crate::error::{Error, Result};
use crate::model::country;
use crate::model::definition::{Column, Feed};
use crate::model::finding::{Code, Finding};
use crate::model::words::{did_you_mean, quoted};

pub fn plan_adoption(
    tx: &mut Tx<'_>,
    feed: &str,
    table: &str,
    country: &str,
    renamed: &[(String, String)],
    plan: &mut Plan,
) -> Result<()> {
    let (layout, stewards) = (tx.layout.clone(), tx.stewards.clone());
    let feed = layout.feed(feed)?;
    let country = match country::known(country, &stewards.countries) {
        Ok(country) => &country.code,
        Err(finding) => {
            plan.outcome.find(finding);
            return Ok(());
        }
    };
    let mut adoption = Adoption { table: find_table(tx, table)?, columns: BTreeMap::new(), in_reach: true };
    if let Some(mut finding) = out_of_reach(tx, &adoption.table)? {
        if let Some(renamed) = adopted_names::renamed_to(tx.store, &layout, feed, country)?
            && layout.adoption(feed, country).is_some_and(|earlier| earlier.table == adoption.table)
        {
            finding = finding.hint(adopted_names::how_to_follow(layout.dialect, feed, country, &renamed));
        }
        plan.outcome.find(finding);
        return Ok(());
    }
    let (name, fields) = (layout.dialect.plain(&adoption.table), tx.store.fields(&adoption.table)?);
    plan.outcome.summary = format!("adopt {name} as {country}'s {} history", feed.name);
    let earlier = layout.adoption(feed, country);
    // Adopting the same table again needs no repeat of its --column options.
    let kept = earlier.filter(|earlier| earlier.table == adoption.table);
    for (column, field) in their_fields(feed, &fields, renamed, kept).map_err(|error| error.at(&name))? {
        let as_stored = is_as_stored(tx, feed, &adoption.table, column, field)?;
        adoption.columns.insert(column.name.clone(), TheirColumn::new(&field.name, as_stored));
        let same_type = field.kind == layout.stored_type(column) || layout.dialect == Dialect::Sqlite;
        if column.id.is_some() && !(as_stored && same_type) {
            plan.outcome.notes.push(format!("{} is converted as it is read, so a filter on {} cannot use its index; declare the domain as it is stored", field.name, column.name));
        }
    }
    plan.outcome.findings.extend(no_amount(feed, |column| adoption.columns.contains_key(&feed.columns[column].name)));
    adopted_spellings::learn(tx.store, &layout, feed, &mut adoption)?;
    let entry = Entry {
        before: earlier.map(|earlier| AdoptionRow::new(&feed.name, country, earlier)),
        after: Some(AdoptionRow::new(&feed.name, country, &adoption)),
        line: None,
    };
    let mut is_behind = false;
    if entry.before == entry.after {
        plan.outcome.findings.extend(faults(tx, feed, &adoption)?);
        is_behind = !plan.outcome.has_errors() && views_behind(tx, feed, country)?.is_some();
        index_differences(tx, feed, country, |_, _| {
            is_behind = true;
            Ok(())
        })?;
    } else if earlier.is_some() && !kept.is_some_and(|kept| kept.reads_like(&adoption)) {
        plan.outcome.find(Finding::new(
            Code::Restates,
            format!("{country}'s {} history will be read from another table or other columns", feed.name),
        ));
    }
    if (entry.before != entry.after || is_behind) && !plan.outcome.has_errors() {
        plan.entries.push_own(OwnTarget::Adoptions, &entry)
    } else {
        Ok(())
    }
}

/// `name`, `schema.name`, or either in double quotes; spelled exactly, or else in any case.
pub fn find_table(tx: &mut Tx<'_>, typed: &str) -> Result<Name> {
    let dialect = tx.layout.dialect;
    let ours: HashSet<_> = objects::all(tx.store)?.keys().map(|name| dialect.folded(name)).collect();
    let mut tables: Vec<_> = tx
        .store
        .relations()?
        .into_iter()
        .filter(|(folded, relation)| relation.kind != ObjectKind::Index && !ours.contains(folded))
        .map(|(_, relation)| relation.name)
        .collect();
    tables.sort();
    let spellings = |name: &Name| {
        let (schemas, names) =
            ([name.schema.to_string(), quote(&name.schema)], [name.name.to_string(), quote(&name.name)]);
        schemas
            .iter()
            .flat_map(|schema| names.iter().map(move |name| format!("{schema}.{name}")))
            .chain(names.clone())
            .collect::<Vec<_>>()
    };
    for same in [str::eq, str::eq_ignore_ascii_case] {
        match tables
            .iter()
            .filter(|name| spellings(name).iter().any(|spelling| same(spelling, typed)))
            .collect::<Vec<_>>()
            .as_slice()
        {
            [] => {}
            [only] => return Ok((*only).clone()),
            several => {
                let names: Vec<_> = several.iter().map(|name| dialect.plain(name)).collect();
                return Err(
                    Error::usage(format!("{} could be {}", quoted(typed), names.join(" or "))).hint("name it in full")
                );
            }
        }
    }
    let names: Vec<_> = tables.iter().map(|name| dialect.plain(name)).collect();
    Err(Error::usage(format!("there is no table or view {} of your own", quoted(typed))).hint(did_you_mean(
        typed,
        names.iter().map(String::as_str),
        "check the name",
    )))
}

fn their_fields<'a>(
    feed: &'a Feed,
    fields: &'a [Field],
    renamed: &[(String, String)],
    kept: Option<&Adoption>,
) -> Result<Vec<(&'a Column, &'a Field)>> {
    let find = |name: &str| {
        fields
            .iter()
            .find(|field| field.name == name)
            .or(fields.iter().find(|field| field.name.to_lowercase() == name.to_lowercase()))
    };
    let nearest = |name: &str| did_you_mean(name, fields.iter().map(|field| field.name.as_str()), "");
    if let Some((ours, _)) = renamed.iter().find(|(ours, _)| feed.column(ours).is_none()) {
        return Err(
            Error::usage(format!("{} has no column {}", feed.name, quoted(ours))).hint("write --column ours=theirs")
        );
    }
    let mut found = Vec::new();
    for (index, column) in feed.columns.iter().enumerate() {
        let field = match renamed.iter().rfind(|(ours, _)| column.name == ours) {
            Some((_, theirs)) => Some(find(theirs).ok_or_else(|| {
                Error::refused(format!("there is no column {}", quoted(theirs))).hint(nearest(theirs))
            })?),
            None => kept
                .and_then(|kept| find(&kept.columns.get(&column.name)?.name))
                .or(find(&column.name))
                .or(find(&column.header)),
        };
        if field.is_none() && feed.key.contains(&index) {
            return Err(Error::refused(format!("there is no column for the key {}", column.name))
                .hint(format!("name it with --column {}=THEIRS", column.name)));
        }
        found.extend(field.map(|field| (column, field)));
    }
    Ok(found)
}

/// All are stored before any is read, since renamed tables are followed together.
pub fn execute_adoptions(tx: &mut Tx<'_>, entries: &[Entry<AdoptionRow>], execution: &mut Execution) -> Result<()> {
    for entry in entries {
        store_adoption(tx, entry, execution)?;
        if execution.outcome.has_errors() {
            return Ok(());
        }
    }
    tx.reload()?;
    execution.adopts = true;
    execution.grow_layout(tx)?;
    let layout = tx.layout.clone();
    for AdoptionRow { feed, country, .. } in entries.iter().filter_map(Entry::either) {
        let feed = layout.feed(feed)?;
        execution.placing.affected.whole_feed(feed);
        for (referrer, _) in layout.definition().references_to(feed.index) {
            execution.placing.affected.whole_feed(referrer);
        }
        execution.recount_historic(tx, feed, country)?;
    }
    Ok(())
}

fn store_adoption(tx: &mut Tx<'_>, entry: &Entry<AdoptionRow>, execution: &mut Execution) -> Result<()> {
    let layout = tx.layout.clone();
    let Some(AdoptionRow { feed, country, .. }) = entry.either() else { return Ok(()) };
    let feed = layout.feed(feed)?;
    let (earlier, history) = (layout.adoption(feed, country), format!("{country}'s {} history", feed.name));
    let is_as_expected = match (earlier, entry.before.as_ref().map(AdoptionRow::adoption)) {
        (None, None) => true,
        (Some(earlier), Some(before)) if earlier.reads_like(&before) && earlier.table == before.table => true,
        // An adoption can be ended after its table was renamed, without renaming it back.
        (Some(earlier), Some(before))
            if earlier.reads_like(&before)
                && entry.after.is_none()
                && Astray::of(tx.store, &before.table)?.is_some() =>
        {
            let message =
                format!("{history} is read from {} by now, which this ends", layout.dialect.plain(&earlier.table));
            execution.outcome.find(Finding::new(Code::Restates, message));
            true
        }
        _ => false,
    };
    if !is_as_expected || !layout.countries.contains(country) {
        execution.stale(history);
        return Ok(());
    }
    if earlier.is_none() && legacy::any_imported(tx, feed, country)? {
        return Err(Error::refused(format!(
            "{country} has imported {} history, which the table would replace",
            feed.name
        ))
        .hint("undo those imports first"));
    }
    // Here, and not in the plan, so that an approval or an undo sees the table as it is by then.
    if let Some(after) = &entry.after {
        for finding in faults(tx, feed, &after.adoption())? {
            execution.outcome.find(finding);
        }
        if execution.outcome.has_errors() {
            return Ok(());
        }
    }
    adoptions::set(tx.store, &feed.name, country, entry.after.as_ref())
}
