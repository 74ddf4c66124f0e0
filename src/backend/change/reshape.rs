//! Fits what is stored to a new definition, or refuses: no stored value is ever lost, or read as another.

use crate::backend::layout::own::{MAPPINGS, under};
use crate::backend::layout::{Layout, Own, Sync};
use crate::backend::load::rejects;
use crate::backend::placing::Totals;
use crate::backend::sort::Sorter;
use crate::backend::store::{Batch, Params, Table, quote};
use crate::backend::tables::run_files;
use crate::backend::transaction::{BATCH, Tx};
use crate::config::FILE_NAME;
use crate::error::{Error, Result};
use crate::model::check::canonical;
use crate::model::definition::{Column, Feed, Mode};
use crate::model::id::{Domain, MOST_ID_BYTES};
use crate::model::key::key_of;
use crate::model::steward::StewardTable;
use crate::model::value::{Row, Text, Type};
use crate::model::words::quoted;

/// The rows of tables that were dropped to be made anew, already in their new shape.
pub struct Lifted(Vec<(Table, Sorter)>);

fn refusal(message: String, way_forward: &str) -> Error {
    Error::refused(message).at(FILE_NAME).hint(way_forward)
}

const NEW_FEED: &str = "keep this feed as it is, and add the new shape as a feed of another name";
const NEW_COLUMN: &str = "keep this column as it is, and add another that reads the same header with `from`";

pub fn lift(tx: &mut Tx<'_>, old: &Layout, new: &Layout) -> Result<Lifted> {
    for domain in &old.definition().domains {
        check_domain(tx, domain, new)?;
    }
    let mut lifted = Lifted(Vec::new());
    for was in &old.definition().feeds {
        let adopted = old.countries.iter().any(|country| old.adoption(was, country).is_some());
        let mut has_rows = adopted;
        for (table, _) in old.irreplaceable(was) {
            has_rows |= tx.store.any(&table.sql, &[])?;
        }
        let names = |feed: &Feed, columns: &[usize]| {
            columns.iter().map(|&column| feed.columns[column].name.clone()).collect::<Vec<_>>()
        };
        let identity = |feed: &Feed| (feed.kind, names(feed, &feed.key), names(feed, &feed.warehouse_key()));
        let is = new.definition().feed(&was.name);
        match is.filter(|is| identity(is) == identity(was) && old.definition().schemas == new.definition().schemas) {
            Some(is) => lift_feed(tx, (old, was), (new, is), &mut lifted)?,
            None if !has_rows => {
                let mut totals = Totals::new(old);
                rejects::close_all(tx, &was.name, &mut totals)?;
                totals.flush(tx.store)?;
                run_files::forget(tx.store, &was.name)?;
                Sync::clear(
                    tx.store,
                    old,
                    was,
                    &old.tables(was).into_iter().map(|plan| plan.table).collect::<Vec<_>>(),
                )?;
            }
            None if is.is_none() => {
                return Err(refusal(
                    format!("removing {} would lose its rows", was.name),
                    "put the feed back; without a `source` it is simply not loaded",
                ));
            }
            None if is.is_some_and(|is| identity(is) == identity(was)) => {
                return Err(refusal(
                    "the schemas hold data, so they cannot be renamed".into(),
                    "put `schemas` back, and make views of your own",
                ));
            }
            None => return Err(refusal(format!("{} has rows, so its key and kind cannot change", was.name), NEW_FEED)),
        }
    }
    Ok(lifted)
}

/// What decides how a column's values are written and what they mean.
fn meaning<'a>(layout: &'a Layout, feed: &'a Feed, column: &Column) -> impl PartialEq + use<'a> {
    let domain = layout
        .definition()
        .domain_of(column)
        .map(|domain| (&domain.name, domain.keep_zeros, domain.storage, &domain.base24));
    (column.kind, domain, column.id.and_then(|id| id.year).map(|year| &feed.columns[year].name))
}

fn lift_feed(
    tx: &mut Tx<'_>,
    (old, was): (&Layout, &Feed),
    (new, is): (&Layout, &Feed),
    lifted: &mut Lifted,
) -> Result<()> {
    let (mut converts, mut rewrites) = (false, false);
    for before in &was.columns {
        let after = is.column(&before.name).map(|column| &is.columns[column]);
        let domains = (old.definition().domain_of(before), after.and_then(|after| new.definition().domain_of(after)));
        let loses_ids =
            domains.0.is_some_and(|was| domains.1.is_none_or(|is| (&is.name, is.yearly) != (&was.name, was.yearly)));
        let rescales = after.is_some_and(|after| after.sap_currency.is_some() != before.sap_currency.is_some())
            && (is.mode == Mode::Delta || is.window.is_some());
        let year =
            |feed: &Feed, column: &Column| column.id.and_then(|id| id.year).map(|year| feed.columns[year].name.clone());
        let moves_year = before.id.is_some() && after.is_some_and(|after| year(was, before) != year(is, after));
        if (after.is_none() || loses_ids || rescales || moves_year) && has_values(tx, old, was, before)? {
            let (column, feed) = (&before.name, &was.name);
            return Err(match after {
                None => refusal(
                    format!("removing {column} from {feed} would lose its values"),
                    "put the column back; to follow a renamed header, use `from`",
                ),
                Some(_) if rescales => {
                    refusal(format!("the stored values of {feed}.{column} would keep their old scale"), NEW_COLUMN)
                }
                Some(_) => {
                    refusal(format!("{feed}.{column} holds IDs, so it must keep its domain and year"), NEW_COLUMN)
                }
            });
        }
        if after.is_some_and(|after| tells_more_apart(was, (before, after), domains))
            && has_values(tx, old, was, before)?
        {
            return Err(refusal(
                format!(
                    "{}.{} was stored without what would now count, such as leading zeros, so its rows would come again as others",
                    was.name, before.name
                ),
                "put the type or domain back; or add the new shape as a feed and a domain of other names",
            ));
        }
        converts |= after.is_some_and(|after| meaning(old, was, before) != meaning(new, is, after));
        let padding = |domain: Option<&Domain>| domain.map(|domain| domain.stored("1".into())).unwrap_or("1".into());
        rewrites |= loses_ids
            || padding(domains.0) != padding(domains.1)
            || after.is_none_or(|after| (before.kind, old.stored_type(before)) != (after.kind, new.stored_type(after)));
    }
    if converts && let Some(country) = old.countries.iter().find(|country| old.adoption(was, country).is_some()) {
        return Err(refusal(
            format!("{country}'s {} history was adopted with the present types", was.name),
            "undo the adoption, apply, and adopt the table again",
        ));
    }
    for ((from, is_legacy), (to, _)) in
        old.irreplaceable(was).into_iter().zip(new.irreplaceable(is)).filter(|_| converts || rewrites)
    {
        let mut rows = tx.sorter(16);
        let origins: Vec<_> =
            to.fields.iter().map(|field| from.fields.iter().position(|known| known.name == field.name)).collect();
        tx.store.each(&from.select(), &[], |stored| {
            let mut row: Row =
                origins.iter().map(|origin| origin.map(|at| stored[at].clone()).unwrap_or_default()).collect();
            for (column, after) in is.columns.iter().enumerate() {
                let Some(before) = was.column(&after.name).map(|column| &was.columns[column]) else { continue };
                row[column + 1] = convert(
                    &row[column + 1],
                    (old.definition().domain_of(before), new.definition().domain_of(after)),
                    after,
                    is_legacy,
                )
                .ok_or_else(|| {
                    refusal(
                        format!(
                            "{}.{} holds {}, which the new type or domain would change or lose",
                            is.name,
                            after.name,
                            quoted(&row[column + 1])
                        ),
                        if is.key.contains(&column) { NEW_FEED } else { NEW_COLUMN },
                    )
                })?;
            }
            if is_legacy {
                row[0] = key_of(&row[1..], &is.key);
            }
            if rewrites { rows.push_row("", &row) } else { Ok(()) }
        })?;
        lifted.0.push((to, rows));
    }
    if rewrites {
        let holds = old.holds(was);
        Sync::clear(
            tx.store,
            old,
            was,
            &old.tables(was).into_iter().map(|plan| plan.table).filter(|table| *table != holds).collect::<Vec<_>>(),
        )?;
    }
    Ok(())
}

/// Whether an extract's key or ID, which was stored in one form, could now be read as another.
fn tells_more_apart(feed: &Feed, (was, is): (&Column, &Column), domains: (Option<&Domain>, Option<&Domain>)) -> bool {
    let links = |column: usize| feed.key.contains(&column) || feed.parent().is_some_and(|(_, on)| on.contains(&column));
    let ignores_zeros = |domain: &Domain| !domain.keep_zeros && domain.base24.is_none();
    match (domains, was.kind, is.kind) {
        ((Some(was), Some(is)), ..) => ignores_zeros(was) && is.keep_zeros,
        _ if was.kind == is.kind || !feed.column(&was.name).is_some_and(links) => false,
        (_, Type::Text, _) | (_, Type::Integer, Type::Decimal) | (_, Type::Decimal, Type::Integer) => false,
        ((_, domain), Type::Integer, Type::Text) => !domain.is_some_and(ignores_zeros),
        _ => true,
    }
}

/// A value may stay only if its canonical text stays, since keys, hashes and mappings are made of that.
fn convert(
    value: &Text,
    (was, is): (Option<&Domain>, Option<&Domain>),
    column: &Column,
    is_legacy: bool,
) -> Option<Text> {
    let id = was.filter(|_| is_legacy).map_or(value.clone(), |was| was.old_id(value));
    match is {
        _ if value.is_empty() => Some(id),
        _ if is.is_some() && id.len() > MOST_ID_BYTES => None,
        Some(is) if is_legacy => (is.old_id(&id) == id && is.fits(&id)).then(|| is.stored(id)),
        Some(is) => (is.new_id(&id) == id).then_some(id),
        None => column.kind.is_canonical(&id).then_some(id),
    }
}

fn has_values(tx: &mut Tx<'_>, layout: &Layout, feed: &Feed, column: &Column) -> Result<bool> {
    let legacy = layout.countries.iter().map(|country| layout.legacy_rows(feed, country));
    for table in layout.source_tables(feed).into_iter().map(|table| table.sql).chain(legacy) {
        if tx.store.any(&format!("{table} t WHERE t.{} IS NOT NULL", quote(&column.name)), &[])? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A domain's mappings, ranges and historic IDs must be under the new definition what they are under the old.
fn check_domain(tx: &mut Tx<'_>, was: &Domain, new: &Layout) -> Result<()> {
    let is = new.definition().domain(&was.name).map(|(_, domain)| domain);
    if is.is_some_and(|is| *was == Domain { enforce_ranges: was.enforce_ranges, ..is.clone() }) {
        return Ok(());
    }
    let is = is.filter(|is| (is.yearly, &is.base24) == (was.yearly, &was.base24));
    let lost = |what: &str, row: &[Text]| {
        let message = format!(
            "{} has {what} that this definition would change or lose, such as {}",
            was.name,
            row.join(" ").trim()
        );
        refusal(message, "put the domain back as it was, and add a new one; or remove those rows first")
    };
    let (countries, mut params) = (tx.setting.countries.clone(), Params::default());
    let stays = |table: StewardTable, row: &[Text]| {
        is.is_some() && canonical(table, row, new.definition(), &countries).is_ok_and(|again| again == row)
    };
    if let Some(row) =
        tx.rows.of(StewardTable::Ranges).find(|row| row[0] == was.name && !stays(StewardTable::Ranges, row))
    {
        return Err(lost("ranges", &row[1..4]));
    }
    let mappings = format!("{} WHERE {}", tx.own(MAPPINGS).select(), under("new_address", &[&was.name], &mut params));
    tx.store.each(&mappings, &params.0, |row| {
        if stays(StewardTable::Mappings, &row[..7]) { Ok(()) } else { Err(lost("mappings", &row[1..5])) }
    })?;
    let mut params = Params::default();
    let historic = format!(
        "SELECT country, id FROM {} WHERE {}",
        tx.own(Own::HistoricIds).sql,
        under("address", &[&was.name], &mut params)
    );
    tx.store.each(&historic, &params.0, |row| {
        if is.is_some_and(|is| is.old_id(&row[1]) == row[1] && is.fits(&row[1])) {
            Ok(())
        } else {
            Err(lost("historic IDs", row))
        }
    })
}

pub fn put_back(tx: &mut Tx<'_>, lifted: Lifted) -> Result<()> {
    for (table, rows) in lifted.0 {
        let mut rows = rows.finish()?;
        while let Some(batch) = Some(rows.next_rows(BATCH)?).filter(|batch| !batch.is_empty()) {
            tx.store.insert(&table, &Batch::of(batch))?;
        }
    }
    Ok(())
}
