//! A feed's totals by country, month and currency, each with its difference.

use std::collections::BTreeMap;
use std::path::PathBuf;

use foldhash::HashMap;
use rust_decimal::Decimal;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use strum::VariantArray;

use super::lines::{Line, each_line};
use super::their_totals::{self, TheirTotals};
use crate::backend::tables::rejects;
use crate::backend::tables::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::definition::{Feed, Kind};
use crate::model::reconcile::{Dimension, Figure, Figures, GroupKey, month_column};
use crate::model::types::FeedName;
use crate::model::value::{Text, decimal_text};
use crate::model::words::{counted, quoted};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReconcileRequest {
    pub feed: FeedName,
    /// None: by the columns of `against`, or else by all that the feed has.
    pub by: Option<Vec<Dimension>>,
    /// Only the rows of this month, as typed.
    pub month: Option<Text>,
    /// A file with the source system's own totals.
    pub against: Option<PathBuf>,
    /// Without a `month`, leaves out the months that `against` does not have.
    pub only_their_months: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Group {
    pub key: GroupKey,
    /// The source's rows.
    pub rows: u64,
    pub figures: Figures,
    /// The source system's own total, where a file of them was given. It is zero for a group that the file lacks.
    pub theirs: Option<Decimal>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Reconciliation {
    pub feed: FeedName,
    pub by: Vec<Dimension>,
    /// The months that were looked at; empty for all.
    pub months: Vec<Text>,
    pub groups: Vec<Group>,
    /// Rows that loads could not read. They are in no figure.
    pub rejected: u64,
    pub notes: Vec<String>,
    #[serde(skip)]
    pub against: Option<PathBuf>,
    #[serde(skip)]
    pub made_at: Text,
    #[serde(skip)]
    pub made_by: String,
}

impl Group {
    /// Their total less the source's; without one, what the warehouse has lost.
    pub fn difference(&self) -> Decimal {
        self.theirs.map_or(self.figures.difference(), |theirs| theirs.saturating_sub(self.figures.source))
    }

    pub fn is_proven(&self) -> bool {
        self.difference().is_zero() && self.figures.difference().is_zero()
    }

    pub fn get(&self, figure: Figure) -> Decimal {
        if figure == Figure::Difference { self.difference() } else { self.figures.get(figure) }
    }
}

impl Serialize for Group {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("country", &self.key.country)?;
        map.serialize_entry("month", &self.key.month)?;
        map.serialize_entry("currency", &self.key.currency)?;
        map.serialize_entry("rows", &self.rows)?;
        for &figure in Figure::VARIANTS {
            map.serialize_entry(figure.into_str(), &decimal_text(self.get(figure)))?;
        }
        map.serialize_entry("theirs", &self.theirs.map(decimal_text))?;
        map.serialize_entry("unaccounted", &decimal_text(self.figures.difference()))?;
        map.end()
    }
}

impl Reconciliation {
    pub fn is_proven(&self) -> bool {
        self.groups.iter().all(Group::is_proven)
    }

    pub fn verdict(&self) -> String {
        let differing = self.groups.iter().filter(|group| !group.is_proven()).count() as u64;
        match (differing, &self.against) {
            _ if self.groups.is_empty() => "There are no rows to add up.".into(),
            (0, None) => "Proven: all that the source sent is placed, held or discarded.".into(),
            (0, Some(_)) => "Proven: the source system's totals all arrived, and are placed, held or discarded.".into(),
            (1, _) => format!("1 of {} differs.", counted(self.groups.len() as u64, "total")),
            _ => format!("{differing} of {} differ.", counted(self.groups.len() as u64, "total")),
        }
    }

    /// One group per currency, whose key has nothing else.
    pub fn per_currency(&self) -> Vec<Group> {
        let mut totals: BTreeMap<&Text, Group> = BTreeMap::new();
        for group in &self.groups {
            let key = || group.key.clone().told_apart_by(&[]);
            let total = totals.entry(&group.key.currency).or_insert_with(|| Group { key: key(), ..Group::default() });
            total.rows += group.rows;
            total.figures.add(&group.figures);
            total.theirs = group.theirs.map(|theirs| theirs.saturating_add(total.theirs.unwrap_or_default()));
        }
        totals.into_values().collect()
    }

    /// The group in which a line counts, if its month is looked at.
    pub(super) fn group_of(&self, line: &Line) -> Option<GroupKey> {
        (self.months.is_empty() || self.months.contains(&line.group.month))
            .then(|| line.group.clone().told_apart_by(&self.by))
    }
}

pub fn reconcile(tx: &mut Tx<'_>, request: &ReconcileRequest) -> Result<Reconciliation> {
    let layout = tx.layout.clone();
    let feed = layout.feed(&request.feed)?;
    if feed.kind != Kind::Fact {
        return Err(Error::usage(format!("{} has no facts, so it has no totals", feed.name)).hint("name a fact feed"));
    }
    let theirs = request.against.as_deref().map(|file| their_totals::read(file, request.by.as_deref())).transpose()?;
    let (by, months) = scope(tx, feed, request, theirs.as_ref())?;
    let mut answer = Reconciliation {
        feed: feed.name.clone(),
        by,
        months,
        rejected: rejects::count_open(tx.store, &feed.name)?,
        against: request.against.clone(),
        made_at: tx.now.clone(),
        made_by: tx.user.into(),
        ..Reconciliation::default()
    };
    let mut groups: HashMap<GroupKey, Group> = HashMap::default();
    each_line(tx, feed, |line| {
        if let Some(key) = answer.group_of(&line) {
            let group = groups.entry(key).or_default();
            group.rows += u64::from(line.stands.in_source);
            group.figures.add(&line.figures);
        }
    })?;
    let mut groups = BTreeMap::from_iter(groups);
    if let Some(theirs) = theirs {
        answer.notes.extend(theirs.set_beside(&mut groups, &answer.months)?);
    }
    answer.groups = groups.into_iter().map(|(key, group)| Group { key, ..group }).collect();
    if answer.groups.iter().any(|group| !group.figures.difference().is_zero()) {
        answer.notes.push("The warehouse's tables differ from what was loaded. A rebuild mends them.".into());
    }
    if answer.rejected > 0 {
        let (rows, verb) = (counted(answer.rejected, "rejected row"), if answer.rejected == 1 { "is" } else { "are" });
        answer.notes.push(format!("{rows} could not be read, and {verb} in no figure."));
    }
    Ok(answer)
}

/// What to tell totals apart by, and which months to look at.
fn scope(
    tx: &Tx<'_>,
    feed: &Feed,
    request: &ReconcileRequest,
    theirs: Option<&TheirTotals>,
) -> Result<(Vec<Dimension>, Vec<Text>)> {
    let has_months = month_column(tx.layout.definition(), feed).is_some();
    let all = || Dimension::VARIANTS.iter().copied().filter(|by| has_months || *by != Dimension::Month).collect();
    let by: Vec<_> = request.by.clone().or(theirs.map(|theirs| theirs.by.clone())).unwrap_or_else(all);
    if !has_months && (by.contains(&Dimension::Month) || request.month.is_some()) {
        return Err(Error::usage(format!("it is not known which column dates the amounts of {}", feed.name))
            .hint("name it in the feed's amount, such as amount = { column = \"netwr\", date = \"budat\" }"));
    }
    let months = match (&request.month, theirs) {
        (Some(typed), _) => vec![
            their_totals::month_in(typed)
                .ok_or_else(|| Error::usage(format!("{} is no month", quoted(typed))).hint("write it as 2026-12"))?,
        ],
        (None, Some(theirs)) if request.only_their_months => theirs.months(),
        _ => Vec::new(),
    };
    Ok((by, months))
}
