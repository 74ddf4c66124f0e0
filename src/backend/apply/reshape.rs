//! Fits what is stored to a new definition, or refuses: no stored value is ever lost, or read as another.

use crate::backend::placing::totals::Totals;
use crate::backend::schema::sync::SchemaSync;
use crate::backend::tables::historic_ids::HistoricId;
use crate::backend::tables::layout::{Layout, value_cells};
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{codes, historic_ids, legacy, mappings, mends, ods, run_files};
use crate::config::FILE_NAME;
use crate::db::{Batch, Table};
use crate::error::{Error, Result};
use crate::model::compatibility::{Declared, Obstacle, has_same_identity};
use crate::model::definition::Feed;
use crate::model::id::Domain;
use crate::model::key::key_of;
use crate::model::mend::why_unmendable;
use crate::model::steward::{RangeCells, StewardTable};
use crate::model::types::{CountryCode, Year};
use crate::model::typing::System;
use crate::model::value::Text;
use crate::model::words::quoted;
use crate::model::{check, compatibility};
use crate::spill::Queue;

/// The rows of tables that were dropped to be made anew, already in their new shape.
pub struct Lifted(Vec<(Table, Queue)>);

fn refusal(message: String, way_forward: &str) -> Error {
    Error::refused(message).at(FILE_NAME).hint(way_forward)
}

const NEW_FEED: &str = "keep this feed as it is, and add the new shape as a feed of another name";
const NEW_COLUMN: &str = "keep this column as it is, and add another that reads the same header with `from`";

/// A feed under one of the two definitions.
#[derive(Clone, Copy)]
struct FeedIn<'a> {
    layout: &'a Layout,
    feed: &'a Feed,
}

impl<'a> FeedIn<'a> {
    fn column(self, name: &str) -> Option<Declared<'a>> {
        Declared::find(self.layout.definition(), self.feed, name)
    }

    fn tables(self) -> Vec<Table> {
        self.layout.tables(self.feed).into_iter().map(|plan| plan.table).collect()
    }

    fn adopted_in(self) -> Option<&'a CountryCode> {
        self.layout.countries.iter().find(|country| self.layout.adoption(self.feed, country).is_some())
    }
}

/// The transaction still has the `old` layout.
pub fn lift(tx: &mut Tx<'_>, old: &Layout, new: &Layout) -> Result<Lifted> {
    for domain in &old.definition().domains {
        check_domain(tx, domain, new)?;
    }
    let mut lifted = Lifted(Vec::new());
    for feed in &old.definition().feeds {
        let was = FeedIn { layout: old, feed };
        let is = new.definition().feed(&feed.name);
        let same = is.filter(|is| has_same_identity(feed, is));
        if let Some(same) = same.filter(|_| old.definition().schemas == new.definition().schemas) {
            check_mends(tx, was, FeedIn { layout: new, feed: same })?;
            lift_feed(tx, was, FeedIn { layout: new, feed: same }, &mut lifted)?;
        } else if !has_rows(tx, was)? {
            let mut totals = Totals::default();
            totals.close_rejects(tx.store, &feed.name, None, 0)?;
            totals.flush(tx.store)?;
            mends::forget_feed(tx.store, &feed.name)?;
            run_files::forget(tx.store, &feed.name)?;
            SchemaSync::clear(tx.store, old, feed, &was.tables())?;
        } else if is.is_none() {
            let hint = "put the feed back; without a `source` it is simply not loaded";
            return Err(refusal(format!("removing {} would lose its rows", feed.name), hint));
        } else if same.is_some() {
            let hint = "put `schemas` back, and make views of your own";
            return Err(refusal("the schemas hold data, so they cannot be renamed".into(), hint));
        } else {
            return Err(refusal(
                format!("{} has rows, so its key and kind cannot change, nor how it is sliced", feed.name),
                NEW_FEED,
            ));
        }
    }
    Ok(lifted)
}

/// A mend and its log keep their text, so that must mean the same afterwards.
fn check_mends(tx: &mut Tx<'_>, was: FeedIn<'_>, is: FeedIn<'_>) -> Result<()> {
    let scale = |it: Declared<'_>, of: FeedIn<'_>| {
        it.column.sap_currency.map(|at| (it.feed.columns[at].name.clone(), of.layout.definition().sap_decimals.clone()))
    };
    for mend in mends::of_feed(tx.store, &was.feed.name)? {
        let name = &mend.column_name;
        let stays = was.column(name).zip(is.column(name)).is_some_and(|(before, after)| {
            let keeps = |value: &Text| before.convert(value, after, System::New).as_ref() == Some(value);
            keeps(&mend.mended)
                && (mend.is_withheld || (keeps(&mend.sent) && scale(before, was) == scale(after, is)))
                && is.feed.column(name).is_some_and(|column| why_unmendable(is.feed, column).is_none())
        });
        if !stays {
            let message = format!(
                "{}.{name} is mended in the row {}, which this definition would change or lose",
                was.feed.name,
                quoted(&mend.source_key)
            );
            return Err(refusal(message, "undo that mend first, or keep this column as it is and add another"));
        }
    }
    Ok(())
}

fn has_rows(tx: &mut Tx<'_>, was: FeedIn<'_>) -> Result<bool> {
    let mut found = was.adopted_in().is_some() || ods::has_rows(tx, was.feed)?;
    for country in &was.layout.countries {
        found = found || legacy::any_imported(tx, was.feed, country)?;
    }
    Ok(found)
}

/// Whether the column has values that the obstacle concerns.
fn has_values(tx: &mut Tx<'_>, declared: Declared<'_>, obstacle: Obstacle) -> Result<bool> {
    let concerns = |system| obstacle.concerns(declared.column, system);
    let mut found = concerns(System::New) && ods::has_values(tx, declared.feed, declared.column)?;
    for country in tx.layout.clone().countries.iter().filter(|_| concerns(System::Legacy)) {
        found = found || legacy::has_values(tx, declared.feed, country, declared.column)?;
    }
    Ok(found)
}

fn worded(obstacle: Obstacle, declared: Declared<'_>) -> Error {
    let (column, feed) = (&declared.column.name, &declared.feed.name);
    match obstacle {
        Obstacle::Removed => refusal(
            format!("removing {column} from {feed} would lose its values"),
            "put the column back; to follow a renamed header, use `from`",
        ),
        Obstacle::KeepsOldScale => {
            refusal(format!("the stored values of {feed}.{column} would keep their old scale"), NEW_COLUMN)
        }
        Obstacle::ChangesDomainOrYear => {
            refusal(format!("{feed}.{column} holds IDs, so it must keep its domain and year"), NEW_COLUMN)
        }
        Obstacle::MixesCodesAndIds => refusal(
            format!("{feed}.{column} has values, so it cannot change between IDs and partners' codes"),
            NEW_COLUMN,
        ),
        Obstacle::Overwritten => refusal(
            format!("a formula would overwrite the values that were read into {feed}.{column}"),
            "keep this column as it is, and add the computed one under another name",
        ),
        Obstacle::TellsMoreApart => refusal(
            format!(
                "{feed}.{column} was stored without what would now count, such as leading zeros, so its rows would come \
                 again as others"
            ),
            "put the type or domain back; or add the new shape as a feed and a domain of other names",
        ),
    }
}

fn lift_feed(tx: &mut Tx<'_>, was: FeedIn<'_>, is: FeedIn<'_>, lifted: &mut Lifted) -> Result<()> {
    let (mut converts, mut rewrites) = (false, false);
    for before in was.feed.columns.iter().filter_map(|column| was.column(&column.name)) {
        let after = is.column(&before.column.name);
        if let Some(obstacle) = compatibility::obstacle(before, after)
            && has_values(tx, before, obstacle)?
        {
            return Err(worded(obstacle, before));
        }
        converts |= after.is_some_and(|after| !before.means_the_same_as(after));
        rewrites |= after.is_none_or(|after| {
            before.is_rewritten_as(after)
                || was.layout.stored_type(before.column) != is.layout.stored_type(after.column)
        });
    }
    if converts && let Some(country) = was.adopted_in() {
        return Err(refusal(
            format!("{country}'s {} history was adopted with the present types", was.feed.name),
            "undo the adoption, apply, and adopt the table again",
        ));
    }
    if !converts && !rewrites {
        return Ok(());
    }
    // Purged facts stand only in the country tables, whose columns are about to mean something else.
    ods::restore_purged(tx, was.feed)?;
    for (from, to) in was.layout.irreplaceable(was.feed).into_iter().zip(is.layout.irreplaceable(is.feed)) {
        let mut rows = tx.queue(16);
        tx.store.each_reshaped(&from.table, &to.table, |mut row| {
            let values = &mut row[value_cells(is.feed)];
            convert(was, is, from.system, values)?;
            let key = key_of(values, &is.feed.key);
            if let (System::Legacy, Some(stored_key)) = (from.system, row.first_mut()) {
                *stored_key = key;
            }
            if rewrites { rows.push(&row) } else { Ok(()) }
        })?;
        lifted.0.push((to.table, rows));
    }
    if rewrites {
        let mut tables = was.tables();
        tables.retain(|table| *table != was.layout.holds(was.feed) && *table != was.layout.current(was.feed));
        SchemaSync::clear(tx.store, was.layout, was.feed, &tables)?;
    }
    Ok(())
}

fn convert(was: FeedIn<'_>, is: FeedIn<'_>, system: System, values: &mut [Text]) -> Result<()> {
    for (index, (column, value)) in is.feed.columns.iter().zip(values).enumerate() {
        let (Some(before), Some(after)) = (was.column(&column.name), is.column(&column.name)) else { continue };
        *value = before.convert(value, after, system).ok_or_else(|| {
            let message = format!(
                "{}.{} holds {}, which the new type or domain would change or lose",
                is.feed.name,
                column.name,
                quoted(value)
            );
            refusal(message, if is.feed.key.contains(&index) { NEW_FEED } else { NEW_COLUMN })
        })?;
    }
    Ok(())
}

/// A domain's mappings, ranges and historic IDs must be under the new definition what they are under the old.
fn check_domain(tx: &mut Tx<'_>, was: &Domain, new: &Layout) -> Result<()> {
    let is = new.definition().domain(&was.name);
    if is.is_some_and(|is| *was == Domain { index: was.index, enforce_ranges: was.enforce_ranges, ..is.clone() }) {
        return Ok(());
    }
    let is = is.filter(|is| is.yearly == was.yearly && is.base24 == was.base24);
    let lost = |what: &str, example: &[&str]| {
        let message =
            format!("{} has {what} that this definition would change or lose, such as {}", was.name, example.join(" "));
        Err(refusal(message, "put the domain back as it was, and add a new one; or remove those rows first"))
    };
    let stays = |table: StewardTable, row: &[Text]| {
        is.is_some()
            && check::canonical(table, row, new.definition(), &tx.stewards.countries).is_ok_and(|again| again == row)
    };
    for row in tx.steward_rows.of(StewardTable::Ranges) {
        let range = RangeCells::of(row);
        if was.name == range.domain && !stays(StewardTable::Ranges, row) {
            return lost("ranges", &[&range.name, &range.from, &range.to]);
        }
    }
    mappings::each_of_domain(tx.store, &was.name, |mapping| {
        if stays(StewardTable::Mappings, &mapping.steward_row()) {
            return Ok(());
        }
        lost("mappings", &[&mapping.country, &Year::to_cell(mapping.year), &mapping.new_id, &mapping.old_id])
    })?;
    codes::each_of_domain(tx.store, &was.name, |code| {
        if stays(StewardTable::Codes, &code.clone().steward_row()) {
            return Ok(());
        }
        lost("codes", &[&code.partner, &code.code, &code.id])
    })?;
    historic_ids::each_of_domain(tx.store, &was.name, |HistoricId { country, id, .. }| {
        if is.is_some_and(|is| is.old_id(&id) == id && is.fits(&id)) {
            Ok(())
        } else {
            lost("historic IDs", &[&country, &id])
        }
    })
}

pub fn put_back(tx: &mut Tx<'_>, lifted: Lifted) -> Result<()> {
    for (table, rows) in lifted.0 {
        let mut rows = rows.finish()?;
        while let Some(batch) = rows.next_batch(BATCH)? {
            tx.store.insert(&table, &Batch::of(batch))?;
        }
    }
    Ok(())
}
