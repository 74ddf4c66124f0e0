//! `keybridge.mappings`: each new ID's warehouse ID, found from either side.

use std::collections::BTreeSet;

use super::address::{IdScope, under};
use super::keyed_read::{KeyForm, KeyedRead};
use crate::db::{Batch, Dialect, Params, Store, record};
use crate::error::{Error, Result};
use crate::model::definition::Definition;
use crate::model::mapping::{Mapping, Role};
use crate::model::range::Span;
use crate::model::steward::MappingCells;
use crate::model::types::{CountryCode, DomainName, NewId, WarehouseId, Year};
use crate::model::value::{Row, Text};

record! {
    pub struct StoredMapping in "mappings" {
        pub domain: DomainName,
        pub country: CountryCode,
        pub year: Option<Year>,
        pub new_id: NewId,
        pub old_id: WarehouseId,
        pub role: Role,
        pub note: Text,
        pub new_address: Text,
        pub old_address: Text,
    }
}

record! {
    /// What a new ID is translated to.
    pub struct MappedId in "mappings" {
        pub new_id: NewId,
        pub year: Option<Year>,
        pub old_id: WarehouseId,
        pub role: Role,
    }
}

record! {
    pub struct TargetYear in "mappings" {
        pub old_id: WarehouseId,
        pub year: Option<Year>,
    }
}

impl StoredMapping {
    pub fn of(row: &[Text], definition: &Definition) -> Result<Self> {
        let unchecked =
            || Error::environment("a mapping was not checked").hint("nothing was changed; please report this");
        let Mapping { domain, country, year, new_id, old_id, role } = Mapping::from_row(row).ok_or_else(unchecked)?;
        let scope = IdScope { domain: definition.domain(&domain).ok_or_else(unchecked)?, country: &country };
        let (new_address, old_address) = (scope.new_address(&new_id), scope.old_address(&old_id));
        let note = MappingCells::of(row).note;
        Ok(Self { domain, country, year, new_id, old_id, role, note, new_address, old_address })
    }

    pub fn mapping(&self) -> Mapping {
        let Self { domain, country, year, new_id, old_id, role, .. } = self.clone();
        Mapping { domain, country, year, new_id, old_id, role }
    }

    /// As stewards see it.
    pub fn steward_row(&self) -> Row {
        self.mapping().into_row(self.note.clone())
    }

    fn key(&self) -> [Text; 2] {
        [self.old_address.clone(), Year::to_cell(self.year)]
    }
}

pub fn write(store: &mut Store, definition: &Definition, removed: &[&Row], added: &[&Row]) -> Result<()> {
    let stored = |rows: &[&Row]| rows.iter().map(|row| StoredMapping::of(row, definition)).collect::<Result<Vec<_>>>();
    replace(store, &stored(removed)?, &stored(added)?)
}

pub fn replace(store: &mut Store, removed: &[StoredMapping], added: &[StoredMapping]) -> Result<()> {
    store.delete_records::<StoredMapping>(
        &["old_address", "year"],
        &Batch::of(removed.iter().map(StoredMapping::key)),
    )?;
    store.insert_records(added)
}

pub fn by_new_addresses(store: &mut Store, addresses: &BTreeSet<Text>) -> Result<Vec<StoredMapping>> {
    store.find_records(&["new_address"], &Batch::singles(addresses))
}

pub fn by_old_addresses(store: &mut Store, addresses: &BTreeSet<Text>) -> Result<Vec<StoredMapping>> {
    store.find_records(&["old_address"], &Batch::singles(addresses))
}

/// Those whose targets differ from these IDs at most in case.
pub fn to_any_spelling<'a>(
    store: &mut Store,
    scope: IdScope<'_>,
    ids: impl IntoIterator<Item = &'a WarehouseId>,
) -> Result<Vec<StoredMapping>> {
    let mut params = Params::default();
    let of_scope = scope.under("old_address", &mut params);
    if !store.any_in(&store.name_of::<StoredMapping>(), &of_scope, &params.0)? {
        return Ok(Vec::new());
    }
    scope.find_in_any_case(store, "old_address", ids)
}

/// Those of the new IDs that would pass through as one of these, in any case.
pub fn of_ids_passing_as<'a>(
    store: &mut Store,
    scope: IdScope<'_>,
    letter: Option<char>,
    ids: impl Iterator<Item = &'a WarehouseId>,
) -> Result<Vec<StoredMapping>> {
    if scope.domain.base24.is_none() {
        return scope.find_in_any_case(store, "new_address", ids);
    }
    let new_ids = ids.filter_map(|id| scope.domain.new_id_of(id, letter));
    by_new_addresses(store, &new_ids.map(|id| scope.new_address(&id)).collect())
}

pub fn translations(dialect: Dialect, scope: IdScope<'_>) -> KeyedRead<'_> {
    KeyedRead::of::<MappedId>(dialect, "new_address", KeyForm::NewIds(scope))
}

pub fn targets(dialect: Dialect, scope: IdScope<'_>) -> KeyedRead<'_> {
    KeyedRead::of::<TargetYear>(dialect, "old_address", KeyForm::OldIdsInAnyCase(scope))
}

pub fn each_of_domain(
    store: &mut Store,
    domain: &DomainName,
    each: impl FnMut(StoredMapping) -> Result<()>,
) -> Result<()> {
    let mut params = Params::default();
    let of_domain = under("new_address", &[domain], &mut params);
    store.each_record(&format!("WHERE {of_domain}"), &params.0, each)
}

pub fn each_of_scope(store: &mut Store, scope: IdScope<'_>, each: impl FnMut(MappedId) -> Result<()>) -> Result<()> {
    let mut params = Params::default();
    let of_scope = scope.under("new_address", &mut params);
    store.each_record(&format!("WHERE {of_scope}"), &params.0, each)
}

/// The first main and alias mappings.
pub fn first_of_scope(store: &mut Store, scope: IdScope<'_>, most: usize) -> Result<Vec<MappedId>> {
    let mut params = Params::default();
    let of_scope = scope.under("new_address", &mut params);
    let clauses = format!("WHERE {of_scope} AND role <> 'rekey' ORDER BY new_address, year, old_address LIMIT {most}");
    store.records(&clauses, &params.0)
}

/// Those whose new IDs would pass through inside the span.
pub fn each_in_span(
    store: &mut Store,
    scope: IdScope<'_>,
    span: &Span,
    each: impl FnMut(MappedId) -> Result<()>,
) -> Result<()> {
    let (from, to) = span.orders();
    store.each_record(
        "WHERE new_address >= $1 AND new_address <= $2",
        &[scope.at(&from).into(), scope.at(&to).into()],
        each,
    )
}

/// Those with an ID that is no number.
pub fn each_with_words(store: &mut Store, each: impl FnMut(StoredMapping) -> Result<()>) -> Result<()> {
    store.each_record("WHERE new_address LIKE '%~%' OR old_address LIKE '%~%'", &[], each)
}

pub fn with_notes(store: &mut Store) -> Result<Vec<StoredMapping>> {
    store.records("WHERE note <> ''", &[])
}

pub fn count_in(store: &mut Store, country: &CountryCode) -> Result<u64> {
    store.count_where::<StoredMapping>("country = $1", &[country.into()])
}
