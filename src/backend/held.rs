//! Held rows: their totals and groups, and choosing some of them.

use serde::Serialize;

use super::Backend;
use super::layout::own::under;
use super::layout::{Own, SOURCE_KEY, hold};
use super::sort::Sorted;
use super::store::{Params, Record};
use super::tables::rejects::StoredReject;
use super::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::amounts::Amounts;
use crate::model::definition::{Definition, Feed};
use crate::model::id::without_zeros;
use crate::model::place::Cause;
use crate::model::value::{EMPTY, Text};
use crate::model::words::{did_you_mean, quoted};

/// Held rows of one feed; each part that is given narrows them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HeldSelection {
    pub feed: Text,
    pub cause: Option<Text>,
    pub value: Option<Text>,
    /// Empty text selects the rows that have no country.
    pub country: Option<Text>,
    pub source_keys: Option<Vec<Text>>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct HeldTotal {
    pub rows: u64,
    pub amounts: Amounts,
    /// When the oldest row was held.
    pub since: Text,
}

impl HeldTotal {
    /// From the cells row_count, currency, amount and since.
    fn add(&mut self, cells: &[Text], has_amount: bool) {
        self.rows += cells[0].parse::<u64>().unwrap_or(0);
        self.amounts.add(&cells[1], if has_amount { &cells[2] } else { "" });
        if self.since.is_empty() || cells[3] < self.since {
            self.since = cells[3].clone();
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct HeldGroup {
    pub feed: Text,
    pub cause: Text,
    pub value: Text,
    pub country: Option<Text>,
    /// The domain, attribute, feed or column that the value is of; empty for a clash of keys that have no domain.
    pub subject: Text,
    #[serde(flatten)]
    pub total: HeldTotal,
    pub hint: &'static str,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct HeldReport {
    /// Source rows, each counted once.
    pub held: u64,
    pub rejected: u64,
    pub discarded: u64,
    pub groups: Vec<HeldGroup>,
}

fn totals_of(tx: &mut Tx<'_>, feed: &str, cause: &str) -> Result<HeldTotal> {
    let (mut params, mut total) = (Params::default(), HeldTotal::default());
    let has_amount = tx.layout.feed(feed)?.amount.is_some();
    let statement = format!(
        "SELECT row_count, currency, amount, since FROM {} WHERE {}",
        tx.own(Own::HeldTotals).sql,
        under("address", &[feed, cause], &mut params)
    );
    tx.store.rows(&statement, &params.0)?.iter().for_each(|row| total.add(row, has_amount));
    Ok(total)
}

/// The feed's source rows that are held in any country.
pub fn summary(tx: &mut Tx<'_>, feed: &str) -> Result<HeldTotal> {
    totals_of(tx, feed, "")
}

pub fn rejected(tx: &mut Tx<'_>, feed: &str) -> Result<u64> {
    let mut params = Params::default();
    tx.store.number(
        &format!("SELECT COUNT(*) FROM {} WHERE {}", tx.own(Own::Rejects).sql, under("address", &[feed], &mut params)),
        &params.0,
    )
}

fn hint(feed: &Feed, cause: Option<Cause>, subject: &str) -> &'static str {
    match cause {
        Some(Cause::NoCountry) => "add a rule for this value and date, or the country",
        Some(Cause::MissingParent) => "load the header, or mend what holds it",
        Some(Cause::MissingMaster) => "load the master, or `held release --as inferred` (or unassigned)",
        Some(Cause::Collision)
            if subject.is_empty() && feed.id_columns().any(|(column, _)| feed.key.contains(&column)) =>
        {
            "a legacy row has this key; if this is that document, migrated, set `replaces_legacy` on the feed"
        }
        Some(Cause::Collision) if subject.is_empty() => {
            "a legacy row has this key; give the key a domain, so that it can be mapped"
        }
        Some(Cause::Collision) if feed.replaces_legacy => {
            "`keybridge explain ID` says why; a migrated document must go to the country in which it is mapped"
        }
        Some(Cause::Collision) => "the same thing: `held same`; a different thing: `held different`",
        Some(Cause::OutsideRange) => "add a range, or map the ID",
        Some(Cause::DoesNotFit) => "map the ID, or widen the domain's `stored_as`",
        Some(Cause::Ready) => "`held release`",
        _ => "mend the extract and load it again, or `held discard`",
    }
}

impl Backend {
    /// Source rows that are held or rejected.
    pub fn held_count(&mut self) -> Result<u64> {
        self.read(|tx| {
            tx.layout
                .clone()
                .definition()
                .feeds
                .iter()
                .map(|feed| Ok(summary(tx, &feed.name)?.rows + rejected(tx, &feed.name)?))
                .sum()
        })
    }

    pub fn held(&mut self, only: Option<&str>) -> Result<HeldReport> {
        self.read(|tx| {
            let (layout, mut report) = (tx.layout.clone(), HeldReport::default());
            let only = only.map(|name| layout.feed(name)).transpose()?;
            for feed in layout.definition().feeds.iter().filter(|feed| only.is_none_or(|only| only == *feed)) {
                report.held += summary(tx, &feed.name)?.rows;
                report.rejected += rejected(tx, &feed.name)?;
                report.discarded += totals_of(tx, &feed.name, Cause::Discarded.name())?.rows;
                let (mut params, mut last) = (Params::default(), Text::default());
                let (table, scope) = (tx.own(Own::HeldTotals).sql, under("address", &[&feed.name], &mut params));
                let columns = "row_count, currency, amount, since, address, cause, value, country, subject";
                tx.store.each(&format!("SELECT {columns} FROM {table} WHERE {scope} AND cause NOT IN ('', 'discarded') ORDER BY address"), &params.0, |row| {
                    let cause = Cause::named(&row[5]);
                    if std::mem::replace(&mut last, row[4].clone()) != row[4] {
                        let (country, hint) = (Some(row[7].clone()).filter(|code| !code.is_empty()), hint(feed, cause, &row[8]));
                        let (feed, cause, value, subject) = (feed.name.clone(), row[5].clone(), row[6].clone(), row[8].clone());
                        report.groups.push(HeldGroup { feed, cause, value, country, subject, total: HeldTotal::default(), hint });
                    }
                    report.groups.last_mut().into_iter().for_each(|group| group.total.add(row, feed.amount.is_some() && cause.is_some_and(Cause::is_held)));
                    Ok(())
                })?;
            }
            Ok(report)
        })
    }
}

impl HeldSelection {
    pub(super) fn cause(&self) -> Result<Option<Cause>> {
        let known = |name: &Text| {
            let names = Cause::NAMES.iter().filter(|(cause, _)| !cause.is_bridge()).map(|(_, name)| *name);
            let unknown =
                || Error::usage(format!("there is no cause {}", quoted(name))).hint(did_you_mean(name, names, ""));
            Cause::named(name).filter(|cause| !cause.is_bridge()).ok_or_else(unknown)
        };
        self.cause.as_ref().map(known).transpose()
    }

    /// The condition on the feed's holds, called `alias`.
    pub(super) fn condition(&self, alias: &str, params: &mut Params) -> Result<String> {
        let held = Cause::NAMES.iter().filter(|(cause, _)| cause.is_held()).map(|(_, name)| *name);
        let causes: Vec<_> = self
            .cause()?
            .map_or(held.collect(), |cause| vec![cause.name()])
            .into_iter()
            .map(|name| params.bind(name))
            .collect();
        let mut tests = vec![format!("{alias}.cause IN ({})", causes.join(", "))];
        tests.extend(self.value.iter().map(|value| format!("{alias}.value = {}", params.bind(value))));
        tests.extend(
            self.country.iter().map(|country| format!("{alias}.country = {}", params.bind(country.to_uppercase()))),
        );
        Ok(tests.join(" AND "))
    }

    /// The condition on the table of rejects.
    pub(super) fn reject_condition(&self, params: &mut Params) -> String {
        let mut tests = vec![under("address", &[&self.feed], params)];
        tests.extend(self.cause.iter().map(|cause| format!("cause = {}", params.bind(cause))));
        tests.extend(self.value.iter().map(|value| format!("raw = {}", params.bind(value))));
        tests.extend(self.country.iter().map(|country| format!("'' = {}", params.bind(country))));
        tests.join(" AND ")
    }

    fn keys(&self) -> Option<foldhash::HashSet<&Text>> {
        self.source_keys.as_ref().map(|keys| keys.iter().collect())
    }

    /// The open rejects among the selected rows.
    pub(super) fn rejects(&self, tx: &mut Tx<'_>, mut each: impl FnMut(StoredReject) -> Result<()>) -> Result<()> {
        let (mut params, keys) = (Params::default(), self.keys());
        let statement =
            format!("{} WHERE {}", StoredReject::table(tx.layout.dialect).select(), self.reject_condition(&mut params));
        tx.store.each_as(&statement, &params.0, |reject: StoredReject| {
            if keys.as_ref().is_none_or(|keys| keys.contains(&reject.source_key)) { each(reject) } else { Ok(()) }
        })
    }
}

/// What the feed's holds may name as their subject where the value is an ID whose zeros count.
fn subjects_that_keep_zeros(definition: &Definition, feed: &Feed) -> Vec<Text> {
    let mut subjects = Vec::new();
    for (column, id) in feed.id_columns().filter(|(_, id)| definition.domains[id.domain].keep_zeros) {
        subjects.push(definition.domains[id.domain].name.clone());
        subjects.extend(id.reference.map(|reference| definition.feeds[reference.master].name.clone()));
        subjects.extend(feed.key.contains(&column).then_some(EMPTY));
        let header = feed.parent().filter(|(_, on)| on.contains(&column));
        subjects.extend(header.map(|(parent, _)| definition.feeds[parent].name.clone()));
    }
    subjects
}

/// The feed's rows of holds that any of the selections matches, sorted by source key and country.
pub fn selected(tx: &mut Tx<'_>, feed: &Feed, selections: &[HeldSelection]) -> Result<Sorted> {
    let (mut sorter, holds) = (tx.sorter(4), tx.layout.holds(feed));
    let exact_subjects = subjects_that_keep_zeros(tx.layout.definition(), feed);
    for selection in selections.iter().filter(|selection| selection.feed == feed.name) {
        // An ID may be typed with its padding; but where zeros count, the exact value is the one that is meant.
        let unpadded = HeldSelection {
            value: selection.value.as_deref().map(|value| without_zeros(value.trim()).into()),
            ..selection.clone()
        };
        let (before, keys) = (sorter.count(), selection.keys());
        let second_attempt = (unpadded != *selection).then_some((&unpadded, exact_subjects.as_slice()));
        for (attempt, left_out) in [(selection, &[][..])].into_iter().chain(second_attempt) {
            let mut params = Params::default();
            let mut statement = format!("{} h WHERE {}", holds.select(), attempt.condition("h", &mut params)?);
            if let Some([only]) = attempt.source_keys.as_deref() {
                statement += &format!(" AND h.{SOURCE_KEY} = {}", params.bind(only));
            }
            tx.store.each(&statement, &params.0, |row| {
                match keys.as_ref().is_none_or(|keys| keys.contains(&row[0])) && !left_out.contains(&row[hold::SUBJECT])
                {
                    true => sorter.push_row(&compact_str::format_compact!("{}\0{}\0{}", row[0], row[1], row[2]), row),
                    false => Ok(()),
                }
            })?;
            if sorter.count() > before {
                break;
            }
        }
    }
    sorter.finish()
}
