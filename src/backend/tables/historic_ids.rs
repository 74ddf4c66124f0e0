//! `keybridge.historic_ids`: every ID in legacy rows or ID lists, with where it stands and how often.

use std::collections::BTreeSet;

use rust_decimal::Decimal;

use super::address::{IdScope, address, under};
use super::keyed_read::{KeyForm, KeyedRead};
use super::mappings::StoredMapping;
use super::running_totals::Total;
use crate::db::{Batch, Cells, Dialect, Params, Store, record};
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::range::{Range, Span};
use crate::model::types::{CountryCode, DomainName, WarehouseId, Year};
use crate::model::value::Text;

record! {
    pub struct HistoricId in "historic_ids" {
        pub address: Text,
        pub year: Option<Year>,
        /// The address of the feed and column where it stands; empty for an ID from `history ids`.
        pub origin: Text,
        pub domain: DomainName,
        pub country: CountryCode,
        pub id: WarehouseId,
        pub label: Text,
        pub row_count: i64,
    }
}

record! {
    pub struct HistoricYear in "historic_ids" {
        pub id: WarehouseId,
        pub year: Option<Year>,
    }
}

record! {
    /// An ID that is historic, or a mapping's target, in one year or in all.
    pub struct TakenId {
        pub address: Text,
        pub id: WarehouseId,
        pub year: Option<Year>,
    }
}

impl HistoricId {
    pub fn new(scope: IdScope<'_>, origin: Text, id: WarehouseId, year: Option<Year>, label: Text) -> Self {
        let (domain, country) = (scope.domain.name.clone(), scope.country.clone());
        Self { address: scope.old_address(&id), year, origin, domain, country, id, label, row_count: 1 }
    }

    #[must_use]
    pub fn times(self, row_count: i64) -> Self {
        Self { row_count, ..self }
    }
}

impl Total for HistoricId {
    type Key = (Text, Option<Year>, Text);

    fn key(&self) -> Self::Key {
        (self.address.clone(), self.year, self.origin.clone())
    }

    fn address(&self) -> &Text {
        &self.address
    }

    fn sums(&self) -> (i64, Decimal) {
        (self.row_count, Decimal::ZERO)
    }

    fn set_sums(&mut self, count: i64, _: Decimal) {
        self.row_count = count;
    }
}

pub fn origin_of(feed: &Feed, column: usize) -> Text {
    address(&[&feed.name, &feed.columns[column].name])
}

pub fn by_addresses(store: &mut Store, addresses: &BTreeSet<Text>) -> Result<Vec<HistoricId>> {
    store.find_records(&["address"], &Batch::singles(addresses))
}

pub fn of_ids<'a>(
    store: &mut Store,
    scope: IdScope<'_>,
    ids: impl IntoIterator<Item = &'a WarehouseId>,
) -> Result<Vec<HistoricId>> {
    by_addresses(store, &ids.into_iter().map(|id| scope.old_address(id)).collect())
}

pub fn in_any_spelling<'a>(
    store: &mut Store,
    scope: IdScope<'_>,
    ids: impl IntoIterator<Item = &'a WarehouseId>,
) -> Result<Vec<HistoricYear>> {
    scope.find_in_any_case(store, "address", ids)
}

pub fn years(dialect: Dialect, scope: IdScope<'_>) -> KeyedRead<'_> {
    KeyedRead::of::<HistoricYear>(dialect, "address", KeyForm::OldIdsInAnyCase(scope))
}

pub fn any_in(store: &mut Store, scope: IdScope<'_>) -> Result<bool> {
    let mut params = Params::default();
    let of_scope = scope.under("address", &mut params);
    // The order makes PostgreSQL ask the index, where it might otherwise hope for an early hit in a scan.
    store.any(&format!("{} WHERE {of_scope} ORDER BY address", store.name_of::<HistoricId>()), &params.0)
}

pub fn each_of_origin(
    store: &mut Store,
    scope: IdScope<'_>,
    origin: &Text,
    each: impl FnMut(HistoricId) -> Result<()>,
) -> Result<()> {
    let mut params = Params::default();
    let clauses = format!("WHERE {} AND origin = {}", scope.under("address", &mut params), params.bind(origin));
    store.each_record(&clauses, &params.0, each)
}

pub fn each_of_domain(
    store: &mut Store,
    domain: &DomainName,
    each: impl FnMut(HistoricId) -> Result<()>,
) -> Result<()> {
    let mut params = Params::default();
    let of_domain = under("address", &[domain], &mut params);
    store.each_record(&format!("WHERE {of_domain}"), &params.0, each)
}

/// Those with a label, but for the ones from these origins.
pub fn each_labelled(
    store: &mut Store,
    scope: IdScope<'_>,
    but_from: &[Text],
    each: impl FnMut(HistoricId) -> Result<()>,
) -> Result<()> {
    let mut params = Params::default();
    let mut clauses = format!("WHERE {} AND label <> ''", scope.under("address", &mut params));
    for origin in but_from {
        clauses += &format!(" AND origin <> {}", params.bind(origin));
    }
    store.each_record(&clauses, &params.0, each)
}

/// The fiscal years that have history.
pub fn years_in(store: &mut Store, scope: IdScope<'_>) -> Result<Vec<Year>> {
    let mut params = Params::default();
    let (table, of_scope) = (store.name_of::<HistoricId>(), scope.under("address", &mut params));
    store.select(&format!("SELECT DISTINCT year FROM {table} WHERE {of_scope} AND year <> '' ORDER BY 1"), &params.0)
}

/// The rows of a domain, counted no further than `most`.
pub fn count_up_to(store: &mut Store, domain: &DomainName, most: u64) -> Result<u64> {
    let mut params = Params::default();
    let (table, of_domain) = (store.name_of::<HistoricId>(), under("address", &[domain], &mut params));
    store.one(&format!("SELECT COUNT(*) FROM (SELECT 1 FROM {table} WHERE {of_domain} LIMIT {most}) ids"), &params.0)
}

/// How many IDs are historic, and how many of them are mapped.
pub fn count_mapped(store: &mut Store, scope: IdScope<'_>) -> Result<(u64, u64)> {
    let mut params = Params::default();
    let (table, of_scope) = (store.name_of::<HistoricId>(), scope.under("address", &mut params));
    let mapping = format!(
        "SELECT 1 FROM {} m WHERE m.old_address = h.address AND h.year IN ('', m.year) AND m.role <> 'rekey'",
        store.name_of::<StoredMapping>()
    );
    let statement = format!(
        "SELECT COUNT(*), COUNT(CASE WHEN EXISTS ({mapping}) THEN 1 END) \
         FROM (SELECT DISTINCT address, year FROM {table} WHERE {of_scope}) h"
    );
    store.one(&statement, &params.0)
}

/// Those that are no numbers.
pub fn each_word(store: &mut Store, each: impl FnMut(HistoricId) -> Result<()>) -> Result<()> {
    store.each_record("WHERE address LIKE '%~%'", &[], each)
}

pub fn replace(store: &mut Store, removed: &[HistoricId], added: &[HistoricId]) -> Result<()> {
    let key = |id: &HistoricId| [id.address.clone(), Year::to_cell(id.year), id.origin.clone()];
    store.delete_records::<HistoricId>(&["address", "year", "origin"], &Batch::of(removed.iter().map(key)))?;
    store.insert_records(added)
}

/// The numbers from `from` to `to` in order, each as often as it has rows.
pub fn each_number(
    store: &mut Store,
    scope: IdScope<'_>,
    (from, to): (u128, u128),
    each: impl FnMut(u128) -> Result<()>,
) -> Result<()> {
    let (from, to) = Span::Numbers(from, to).orders();
    let table = store.name_of::<HistoricId>();
    let statement = format!("SELECT id FROM {table} WHERE address >= $1 AND address <= $2 ORDER BY address");
    store.each_as(&statement, &[scope.at(&from).into(), scope.at(&to).into()], each)
}

/// The lowest and the highest number, if there is any.
pub fn outermost_numbers(store: &mut Store, scope: IdScope<'_>) -> Result<Vec<u128>> {
    let table = store.name_of::<HistoricId>();
    let mut ends = Vec::new();
    for direction in ["ASC", "DESC"] {
        let end =
            format!("SELECT id FROM {table} WHERE address >= $1 AND address < $2 ORDER BY address {direction} LIMIT 1");
        ends.extend(store.first::<u128>(&end, &[scope.at("0").into(), scope.after_numbers().into()])?);
    }
    Ok(ends)
}

/// How many numbers lie from each edge up to the next, counted no further than `most`.
pub fn count_between(store: &mut Store, scope: IdScope<'_>, edges: &[u128], most: usize) -> Result<Vec<u64>> {
    let table = store.name_of::<HistoricId>();
    let mut params = Params::default();
    let edges: Vec<_> = edges.iter().map(|edge| params.bind(scope.number_address(*edge))).collect();
    let mut counts = Vec::new();
    for (from, to) in edges.iter().zip(edges.iter().skip(1)) {
        let ids =
            format!("SELECT DISTINCT address FROM {table} WHERE address >= {from} AND address < {to} ORDER BY address");
        counts.push(format!("(SELECT COUNT(*) FROM ({ids} LIMIT {most}) ids)"));
    }
    let mut row = store.row(&format!("SELECT {}", counts.join(", ")), &params.0)?.unwrap_or_default();
    let mut cells = Cells::of(&mut row);
    counts.iter().map(|_| cells.take("a count")).collect()
}

/// The first IDs whose order starts so.
pub fn starting_at(store: &mut Store, scope: IdScope<'_>, order: &str, most: usize) -> Result<Vec<WarehouseId>> {
    let table = store.name_of::<HistoricId>();
    let statement =
        format!("SELECT id FROM {table} WHERE address >= $1 AND address < $2 ORDER BY address LIMIT {most}");
    store.select(&statement, &[scope.at(order).into(), scope.at(&format!("{order}{}", char::MAX)).into()])
}

/// Up to 100 main and alias mappings whose old IDs are not historic.
pub fn unproven_mappings(store: &mut Store, scope: IdScope<'_>) -> Result<Vec<StoredMapping>> {
    let mut params = Params::default();
    let of_scope = scope.under("old_address", &mut params);
    let table = store.name_of::<HistoricId>();
    let historic = format!("SELECT 1 FROM {table} h WHERE h.address = m.old_address AND h.year IN ('', m.year)");
    store.records(&format!("m WHERE {of_scope} AND role <> 'rekey' AND NOT EXISTS ({historic}) LIMIT 100"), &params.0)
}

/// A page of a range's taken IDs.
pub struct TakenPage<'a> {
    pub scope: IdScope<'a>,
    pub range: &'a Range,
    /// The address to start at, instead of the range's first.
    pub start: Option<&'a Text>,
    pub descending: bool,
    pub size: usize,
}

/// The page from each of the two tables that make an ID taken.
pub fn taken_pages(store: &mut Store, page: &TakenPage<'_>) -> Result<Vec<Vec<TakenId>>> {
    let (from, to) = page.range.span.orders();
    let bounds = [page.start.cloned().unwrap_or(page.scope.at(&from)).into(), page.scope.at(&to).into()];
    // The model decides on the years too, but need not be shown those of other ranges.
    let years = match (page.range.from_year, page.range.to_year) {
        (None, None) => String::new(),
        (from, to) => format!(
            " AND (year = '' OR CAST(NULLIF(year, '') AS integer) BETWEEN {} AND {})",
            from.unwrap_or(Year::FIRST),
            to.unwrap_or(Year::LAST)
        ),
    };
    let direction = if page.descending { "DESC" } else { "ASC" };
    let mut pages = Vec::new();
    for (table, address, id) in
        [(store.name_of::<HistoricId>(), "address", "id"), (store.name_of::<StoredMapping>(), "old_address", "old_id")]
    {
        let statement = format!(
            "SELECT {address}, {id}, year FROM {table} WHERE {address} >= $1 AND {address} <= $2{years} \
             ORDER BY {address} {direction} LIMIT {}",
            page.size
        );
        pages.push(store.select(&statement, &bounds)?);
    }
    Ok(pages)
}

/// The lowest address, from this one on, of an ID that is taken in the scope.
pub fn next_taken(store: &mut Store, scope: IdScope<'_>, from: &Text) -> Result<Option<Text>> {
    let mut params = Params::default();
    let (from, end) = (params.bind(from), params.bind(scope.end()));
    let first = |table: String, address: &str| {
        format!("(SELECT {address} FROM {table} WHERE {address} >= {from} AND {address} < {end} ORDER BY 1 LIMIT 1)")
    };
    let historic = first(store.name_of::<HistoricId>(), "address");
    let target = first(store.name_of::<StoredMapping>(), "old_address");
    let (historic, target): (Option<Text>, Option<Text>) =
        store.one(&format!("SELECT {historic}, {target}"), &params.0)?;
    Ok(historic.into_iter().chain(target).min())
}
