//! Types the new values as a load would, and works out each row's mends.

use std::collections::BTreeSet;

use super::choosing::{ChosenRows, chosen_rows, feed_of, rejected_lines};
use crate::backend::change::entry::{Entry, MendedLine, OwnTarget};
use crate::backend::change::outcome::Plan;
use crate::backend::tables::mends::MendRow;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{mends, ods};
use crate::db::Batch;
use crate::error::{Error, Result};
use crate::model::definition::{Definition, Feed};
use crate::model::mend::{Mend, why_unmendable};
use crate::model::selection::HeldSelection;
use crate::model::typing::{Flaw, System, Typing};
use crate::model::value::{Row, Text, trim};
use crate::model::words::{counted, did_you_mean, quoted};
use crate::read::typed_value;

struct NewValues<'a> {
    feed: &'a Feed,
    typing: Typing<'a>,
    columns: Vec<usize>,
    values: Row,
}

pub fn flawed(feed: &Feed, key: &str, (column, why): Flaw) -> Error {
    Error::refused(format!("{} in the {} row {}: {why}", feed.columns[column].name, feed.name, quoted(key)))
        .hint("give the row values that a load would take")
}

impl<'a> NewValues<'a> {
    fn typed(definition: &'a Definition, feed: &'a Feed, cells: &[(String, String)]) -> Result<Self> {
        let (mut columns, mut values) = (Vec::new(), Vec::new());
        for (name, text) in cells {
            let column = feed.column(name).ok_or_else(|| {
                let hint = did_you_mean(name, feed.columns.iter().map(|column| column.name.as_str()), "");
                Error::usage(format!("{} has no column {}", feed.name, quoted(name))).hint(hint)
            })?;
            if let Some(why) = why_unmendable(feed, column) {
                return Err(Error::refused(format!("{name} {why}, so it cannot be mended"))
                    .hint("mend another column, or have the source correct the row"));
            }
            if columns.contains(&column) {
                return Err(Error::usage(format!("{name} is set twice")).hint("give each column one value"));
            }
            let declared = &feed.columns[column];
            let value = match trim(text) {
                text if text.is_empty() || declared.null.iter().any(|null| null == text) => Text::default(),
                text => typed_value(text, declared.kind).map_err(|why| {
                    Error::refused(format!("{name}: {why}")).hint(format!("the column's type is {}", declared.kind))
                })?,
            };
            columns.push(column);
            values.push(value);
        }
        Ok(Self { feed, typing: Typing::new(definition, feed, System::New, false), columns, values })
    }

    fn put_into(&self, key: &str, row: &mut [Text]) -> Result<()> {
        for (&column, value) in self.columns.iter().zip(&self.values) {
            row[column] = value.clone();
        }
        self.typing.mended(row, &self.columns).map_err(|flaw| flawed(self.feed, key, flaw))
    }

    /// An amount from SAP's raw tables was scaled by the currency that it came with.
    fn check_scale(&self, definition: &Definition, before: &[Text], after: &[Text]) -> Result<()> {
        let decimals = |currency: &Text| definition.sap_decimals.of(currency);
        for (index, column) in self.feed.columns.iter().enumerate().filter(|(it, _)| !self.columns.contains(it)) {
            if column.sap_currency.is_some_and(|at| decimals(&before[at]) != decimals(&after[at]))
                && !after[index].is_empty()
            {
                return Err(Error::refused(format!(
                    "the new currency has other decimals, by which {} was scaled",
                    column.name
                ))
                .hint(format!("mend {} along with it", column.name)));
            }
        }
        Ok(())
    }
}

pub fn plan_mends(
    tx: &mut Tx<'_>,
    selections: &[HeldSelection],
    cells: &[(String, String)],
    plan: &mut Plan,
) -> Result<()> {
    let layout = tx.layout.clone();
    let feed = feed_of(&layout, selections)?;
    let new = NewValues::typed(layout.definition(), feed, cells)?;
    let ChosenRows { stored, rejected } = chosen_rows(tx, feed, selections)?;
    let rows = match Vec::from_iter(stored.iter().chain(&rejected))[..] {
        [only] => format!("{} {only}", feed.name),
        ref all => format!("{} of {}", counted(all.len() as u64, "row"), feed.name),
    };
    let set = cells.iter().zip(&new.values).map(|((name, _), value)| format!("{name} = {}", quoted(value)));
    plan.outcome.summary = format!("mend {rows}: {}", set.collect::<Vec<_>>().join(", "));
    for keys in Vec::from_iter(stored).chunks(BATCH) {
        plan_stored(tx, &new, keys, plan)?;
    }
    let mut lines = Vec::new();
    for keys in Vec::from_iter(rejected).chunks(BATCH) {
        lines.extend(plan_rejected(tx, &new, &keys.iter().cloned().collect(), plan)?);
    }
    // After all mends, which they need.
    lines.into_iter().try_for_each(|line| plan.entries.push_own(OwnTarget::MendedLines, &Entry::new(None, Some(line))))
}

fn plan_stored(tx: &mut Tx<'_>, new: &NewValues<'_>, keys: &[Text], plan: &mut Plan) -> Result<()> {
    let (layout, feed) = (tx.layout.clone(), new.feed);
    let mut rows = ods::fetch(tx, feed, &Batch::singles(keys))?.into_iter().map(|stored| stored.row);
    let mut found = mends::read(tx.store, &layout, feed, keys)?;
    let stored_typing = mends::typing(&layout, feed);
    for key in keys {
        let row = rows.next().filter(|row| row.key == *key && !row.current.deleted).ok_or_else(|| {
            Error::refused(format!("{} has no row {}", feed.name, quoted(key)))
                .hint(format!("its key is {}", feed.names(&feed.key).join("|")))
        })?;
        let earlier = found.remove(key).unwrap_or_default();
        let mut before = row.clone();
        earlier.lay_over(&stored_typing, &mut before);
        let mut after = before.current.values.clone();
        new.put_into(key, &mut after)?;
        stored_typing.derive(&mut after, &[]).map_err(|flaw| flawed(feed, key, flaw))?;
        new.check_scale(layout.definition(), &before.current.values, &after)?;
        let in_force = earlier.in_force(&row);
        for &column in &new.columns {
            let (sent, mended) = (row.current.values[column].clone(), after[column].clone());
            let was = in_force.iter().copied().find(|mend| mend.column == column);
            let is = match was {
                Some(was) => Mend { mended, ..was.clone() },
                None => Mend { column, sent, mended, run: earlier.last_run(row.run), is_withheld: false },
            };
            // The source's own value needs no mend.
            let is = Some(&is).filter(|is| is.is_withheld || is.mended != is.sent);
            if was != is {
                let [was, is] = [was, is].map(|mend| mend.map(|mend| MendRow::new(feed, key, mend)));
                plan.entries.push_own(OwnTarget::Mends, &Entry::new(was, is))?;
            }
        }
    }
    Ok(())
}

fn plan_rejected(
    tx: &mut Tx<'_>,
    new: &NewValues<'_>,
    keys: &BTreeSet<Text>,
    plan: &mut Plan,
) -> Result<Vec<MendedLine>> {
    let feed = new.feed;
    let mut lines = Vec::new();
    for (reject, cells) in rejected_lines(tx, feed, keys)? {
        let (key, sent) = (reject.source_key, cells.row(feed));
        let mut after = sent.clone();
        new.put_into(&key, &mut after)?;
        for &column in &new.columns {
            let (sent, mended) = (sent[column].clone(), after[column].clone());
            let mend = Mend { column, sent, mended, run: reject.run, is_withheld: true };
            plan.entries.push_own(OwnTarget::Mends, &Entry::new(None, Some(MendRow::new(feed, &key, &mend))))?;
        }
        lines.push(MendedLine { feed: feed.name.clone(), source_key: key, run: reject.run, position: reject.position });
    }
    Ok(lines)
}
