//! The grids of a feed's rows: in the ODS, in the warehouse, and held.

use super::content::{Content, Currency};
use super::grid::{Col, Grid};
use super::records::{own_columns, with_whole_lines};
use crate::backend::schema::views::Precision;
use crate::backend::tables::held_totals::GroupTotal;
use crate::backend::tables::layout::{Layout, SOURCE_KEY};
use crate::backend::tables::rejects::StoredReject;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{holds, rejects};
use crate::db::{Field, Record, SqlType, literal, quote};
use crate::error::{Error, Result};
use crate::model::amounts::Amounts;
use crate::model::country;
use crate::model::definition::{Feed, Kind, Reach};
use crate::model::place::Cause;
use crate::model::selection::HeldSelection;
use crate::model::value::Type;

fn field_column(layout: &Layout, feed: &Feed, field: &Field) -> Col {
    let declared = feed.column(&field.name);
    let domain = declared
        .or(field.name.strip_suffix("_source").and_then(|name| feed.column(name)))
        .and_then(|column| layout.definition().domain_of(&feed.columns[column]));
    let key = declared.is_some_and(|column| feed.key.contains(&column))
        || ["country_code", "_valid_from"].contains(&field.name.as_str());
    let ignores_zeros = domain.is_some_and(|domain| !domain.keep_zeros);
    let content = declared.map(|column| content_of(feed, column));
    let currency = declared.map(|column| currency_of(feed, column)).unwrap_or_default();
    let column = Col::new(&field.name, format!("t.{}", quote(&field.name)), field.kind);
    Col { key, ignores_zeros, content, currency, ..column }
}

fn content_of(feed: &Feed, at: usize) -> Content {
    let column = &feed.columns[at];
    let is_year = || column.name.contains("year") || feed.id_columns().any(|(_, id)| id.year == Some(at));
    match column.kind {
        _ if feed.amount.is_some_and(|amount| amount.column == at) || column.sap_currency.is_some() => Content::Money,
        _ if feed.key.contains(&at) || column.id.is_some() => Content::Plain,
        Type::Decimal => Content::Number,
        Type::Integer if !is_year() => Content::Whole,
        _ => Content::Plain,
    }
}

/// Any decimal may be money, such as a tax beside the amount, so each is kept apart by the feed's currency.
fn currency_of(feed: &Feed, at: usize) -> Currency {
    let column = &feed.columns[at];
    let of_amount = feed.amount.filter(|amount| amount.column == at || column.kind == Type::Decimal);
    match column.sap_currency.map(Reach::Own).or(of_amount.and_then(|amount| amount.currency)) {
        Some(Reach::Own(currency)) => Currency::In(feed.columns[currency].name.clone()),
        Some(Reach::Parent(_)) => Currency::InHeader,
        None => Currency::ByName,
    }
}

pub fn ods(tx: &Tx<'_>, feed: &str) -> Result<Grid> {
    let feed = tx.layout.feed(feed)?;
    let table = tx.layout.ods(feed);
    let mut columns: Vec<_> = table
        .fields
        .iter()
        .filter(|field| field.name != SOURCE_KEY)
        .map(|field| field_column(&tx.layout, feed, field))
        .collect();
    if let [only] = feed.key[..] {
        columns[only].shortcut = Some(Box::new(|value, params| format!("t.{SOURCE_KEY} = {}", params.bind(value))));
    }
    Ok(Grid::new(columns, format!("{} t", tx.layout.ods_rows(feed)), &[&format!("t.{SOURCE_KEY}")]))
}

/// What the views show, but with SQLite's decimals exact.
pub fn warehouse(tx: &Tx<'_>, feed: &str, country: Option<&str>, versions: bool) -> Result<Grid> {
    let feed = tx.layout.feed(feed)?;
    if versions && feed.kind != Kind::Master {
        return Err(Error::usage(format!("{} is no master, so it has no versions", feed.name)));
    }
    let country = country.map(|code| country::known(code, &tx.stewards.countries)).transpose()?;
    let view = tx.layout.union_view(feed, country.map(|country| &country.code), versions, Precision::Exact);
    let mut order: Vec<String> = feed.key.iter().map(|&column| feed.columns[column].name.to_string()).collect();
    if feed.key.is_empty() {
        order.extend(feed.columns.iter().map(|column| column.name.to_string()));
    }
    order.push("country_code".into());
    // Facts that point at the dummy differ only in their source IDs.
    order.extend(
        feed.key
            .iter()
            .filter(|&&column| feed.columns[column].id.is_some() && !feed.owns(column))
            .map(|&column| format!("{}_source", feed.columns[column].name)),
    );
    let coded_keys = feed.coded_columns().filter(|column| feed.key.contains(column));
    order.extend(coded_keys.map(|column| format!("{}_code", feed.columns[column].name)));
    if versions {
        order.push("_valid_from".into());
    }
    let order: Vec<_> = order.iter().map(|name| format!("t.{}", quote(name))).collect();
    let columns = view.fields.iter().map(|field| field_column(&tx.layout, feed, field)).collect();
    Ok(Grid::new(
        columns,
        format!("({}) t", view.query(tx.layout.dialect)),
        &order.iter().map(String::as_str).collect::<Vec<_>>(),
    ))
}

/// Each group is shown by its first row of totals, so that a page is read straight from the index, from either end.
pub fn held_groups(tx: &Tx<'_>) -> Grid {
    let (table, layout) = (GroupTotal::table(tx.layout.dialect), tx.layout.clone());
    let of_group = |aggregate: &str| format!("(SELECT {aggregate} FROM {} g WHERE g.address = t.address)", table.sql);
    let mut columns: Vec<_> = own_columns(&table, "t", "feed cause value country").into_iter().map(Col::key).collect();
    columns.extend([
        Col::new("rows", of_group("CAST(SUM(g.row_count) AS bigint)"), SqlType::Bigint),
        Col {
            computed: true,
            content: Some(Content::Amounts),
            may_show: |word| !word.number_tests().is_empty(),
            measure: Some(of_group("SUM(CAST(g.amount AS numeric))")),
            ..Col::new("amount", of_group("string_agg(g.amount || ' ' || g.currency, '\u{1f}')"), SqlType::Decimal)
        },
        Col::new("since", of_group("MIN(g.since)"), SqlType::Code),
        Col::new("subject", "t.subject", SqlType::Code),
    ]);
    let mut grid = Grid::new(columns, format!("{} t", table.sql), &["t.address"]);
    let earlier = format!(
        "SELECT 1 FROM {} e WHERE e.address = t.address AND (e.subject, e.currency, e.since) < (t.subject, t.currency, t.since)",
        table.sql
    );
    grid.conditions.push(format!("t.cause <> '' AND NOT EXISTS ({earlier})"));
    grid.finish = Some(Box::new(move |_, page| {
        let [feed, cause, amount] = page.positions(["feed", "cause", "amount"])?;
        for row in page.rows.iter_mut() {
            let mut amounts = Amounts::default();
            let has_amount = layout.definition().feed(&row[feed]).is_some_and(|feed| feed.amount.is_some());
            if has_amount && !row[cause].parse().is_ok_and(Cause::is_reject) {
                for (total, currency) in row[amount].split('\u{1f}').filter_map(|total| total.split_once(' ')) {
                    amounts.add(currency, total);
                }
            }
            row[amount] = amounts.to_string().into();
        }
        Ok(())
    }));
    grid
}

pub fn held_rows(tx: &mut Tx<'_>, selection: &HeldSelection) -> Result<Grid> {
    let layout = tx.layout.clone();
    let feed = layout.feed(&selection.feed)?;
    let mut grid = if selection.cause.is_some_and(Cause::is_reject) {
        open_rejects(tx, selection)?
    } else {
        hold_rows(tx, feed, selection)
    };
    let key = grid.column_mut("source_key")?;
    key.key = true;
    let key = key.expression.clone();
    if let Some(keys) = &selection.source_keys {
        let keys: Vec<_> = keys.iter().map(|key| grid.params.bind(key)).chain(["NULL".into()]).collect();
        grid.conditions.push(format!("{key} IN ({})", keys.join(", ")));
    }
    Ok(grid)
}

fn open_rejects(tx: &mut Tx<'_>, selection: &HeldSelection) -> Result<Grid> {
    let table = StoredReject::table(tx.layout.dialect);
    let mut grid = Grid::new(
        own_columns(&table, "t", "source_key file line column=column_name raw message"),
        format!("{} t", table.sql),
        &["t.run", "t.position"],
    );
    grid.conditions.push(rejects::condition(selection, &mut grid.params));
    with_whole_lines(tx, grid)
}

fn hold_rows(tx: &Tx<'_>, feed: &Feed, selection: &HeldSelection) -> Grid {
    let (holds, ods) = (tx.layout.holds(feed), tx.layout.ods_rows(feed));
    let same_place = format!("FROM {} s WHERE s.{SOURCE_KEY} = h.{SOURCE_KEY} AND s.country = h.country", holds.sql);
    let mut columns = own_columns(&holds, "h", &format!("source_key={SOURCE_KEY}"));
    columns.push(Col::new("country", "h.country", SqlType::Code).key());
    columns.push(Col::new("causes", format!("(SELECT MAX(s.causes) {same_place})"), SqlType::Text));
    columns.push(Col::new("since", "h.since", SqlType::Code));
    columns
        .extend(Layout::source_fields(feed).map(|field| Col { key: false, ..field_column(&tx.layout, feed, &field) }));
    let (from, key) = (format!("{} h CROSS JOIN {ods} t", holds.sql), format!("h.{SOURCE_KEY}"));
    // One group's rows stand together in the index of values; any wider choice is read in the order of the keys.
    let is_one_group = selection.cause.is_some() && selection.value.is_some();
    let mut grid = Grid::new(columns, from, &if is_one_group { ["h.country", &key] } else { [&key, "h.country"] });
    let condition = match is_one_group {
        true => holds::condition(selection, "h", &mut grid.params),
        false => format!(
            "h.causes <> '' AND EXISTS (SELECT 1 {same_place} AND {})",
            holds::condition(selection, "s", &mut grid.params)
        ),
    };
    // CROSS JOIN has SQLite start from the holds.
    grid.conditions.extend([format!("t.{SOURCE_KEY} = {key}"), condition]);
    grid
}

/// Every feed's held, discarded and rejected rows, in the columns that they share.
pub fn all_held(tx: &mut Tx<'_>) -> Result<Grid> {
    let raw = rejects::text_at_fault(tx.store)?;
    let rejects = format!(
        "SELECT feed, source_key, '' AS country, cause AS causes, {raw} AS value, '' AS amount, '' AS currency, since, \
         file || ', line ' || line || ': ' || message AS message FROM {} t WHERE address > ''",
        StoredReject::table(tx.layout.dialect).sql
    );
    let held = tx.layout.definition().feeds.iter().map(|feed| {
        format!(
            "SELECT {}, {SOURCE_KEY}, country, causes, value, amount, currency, since, '' FROM {} WHERE causes <> ''",
            literal(&feed.name),
            tx.layout.holds(feed).sql
        )
    });
    let names = ["feed", "source_key", "country", "causes", "value", "amount", "currency", "since", "message"];
    let columns = names.map(|name| match name {
        "amount" => Col::new(name, tx.layout.dialect.cast("NULLIF(t.amount, '')", SqlType::Decimal), SqlType::Decimal),
        _ => Col::new(name, format!("t.{name}"), SqlType::Code),
    });
    let from = format!("({}) t", [rejects].into_iter().chain(held).collect::<Vec<_>>().join(" UNION ALL "));
    Ok(Grid::new(columns.into(), from, &["t.feed", "t.source_key", "t.country", "t.message"]))
}
