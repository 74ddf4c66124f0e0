//! `keybridge.holds_FEED`: a row per cause for which a source row is held, discarded or bridged in a country.

use std::collections::BTreeSet;
use std::fmt;

use compact_str::{CompactStringExt, format_compact};

use super::keyed_read::{KeyForm, KeyedRead};
use crate::db::{Batch, Column, Dialect, FromRow, Name, Params, Record, Store, Table, record};
use crate::error::Result;
use crate::model::definition::{Feed, OWN_SCHEMA};
use crate::model::place::Cause;
use crate::model::selection::{HeldIn, HeldSelection};
use crate::model::types::CountryCode;
use crate::model::value::Text;

record! {
    pub struct StoredHold in "holds" {
        pub source_key as "_source_key": Text,
        pub country: Option<CountryCode>,
        /// Among the row's holds in this country, from 0.
        pub position: u16,
        pub cause: Cause,
        pub value: Text,
        pub subject: Text,
        pub detail: Text,
        /// All causes in this country but for bridges, on its first row alone.
        pub causes: CauseList,
        pub amount: Text,
        pub currency: Text,
        pub since: Text,
    }
}

record! {
    /// What a steward's decision needs of a hold.
    pub struct SelectedHold in "holds" {
        pub source_key as "_source_key": Text,
        pub country: Option<CountryCode>,
        pub position: u16,
        pub cause: Cause,
        pub value: Text,
        pub subject: Text,
        pub detail: Text,
        pub causes: CauseList,
    }
}

record! {
    pub struct HoldCause {
        pub source_key as "_source_key": Text,
        pub country: Option<CountryCode>,
        pub cause: Cause,
    }
}

record! {
    pub struct CausesInCountry {
        pub source_key as "_source_key": Text,
        pub country: Option<CountryCode>,
        pub causes: CauseList,
    }
}

/// It is stored as `collision, missing_master`, which the view of held rows shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CauseList(pub Vec<Cause>);

impl CauseList {
    /// Whether its row is the one that says that the source row is kept out of the country.
    pub fn keeps_out(&self) -> bool {
        !self.0.is_empty()
    }
}

impl fmt::Display for CauseList {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.to_cell())
    }
}

impl Column for CauseList {
    fn to_cell(&self) -> Text {
        self.0.iter().map(Cause::into_str).join_compact(", ")
    }

    fn from_cell(cell: Text) -> Result<Self, Text> {
        let causes = cell.split_terminator(", ").map(str::parse).collect::<Result<_, _>>();
        causes.map(Self).map_err(|_| cell)
    }
}

impl StoredHold {
    pub fn keeps_out(&self) -> bool {
        self.causes.keeps_out()
    }
}

pub fn table(dialect: Dialect, feed: &Feed) -> Table {
    columns_of::<StoredHold>(dialect, feed)
}

fn columns_of<R: Record>(dialect: Dialect, feed: &Feed) -> Table {
    Table::new(dialect, Name::new(OWN_SCHEMA, format_compact!("holds_{}", feed.name)), R::fields())
}

pub fn of_keys(store: &mut Store, feed: &Feed, keys: &BTreeSet<Text>) -> Result<Vec<StoredHold>> {
    store.find_as(&table(store.dialect, feed).by(&["_source_key"]), &Batch::singles(keys))
}

/// For each country that keeps one of these source rows out, why.
pub fn keeping_out(store: &mut Store, feed: &Feed, keys: &BTreeSet<Text>) -> Result<Vec<CausesInCountry>> {
    let narrow = columns_of::<CausesInCountry>(store.dialect, feed);
    let mut found: Vec<CausesInCountry> = store.find_as(&narrow.by(&["_source_key"]), &Batch::singles(keys))?;
    found.retain(|row| row.causes.keeps_out());
    Ok(found)
}

/// The source keys that are held or bridged for lack of a master with one of these new IDs.
pub fn each_lacking_master(
    store: &mut Store,
    feed: &Feed,
    ids: &Batch,
    mut each: impl FnMut(Text) -> Result<()>,
) -> Result<()> {
    store.lookup(&columns_of::<HoldCause>(store.dialect, feed).by(&["value"]), ids, |row| {
        let HoldCause { source_key, cause, .. } = HoldCause::from_row(row)?;
        if cause == Cause::MissingMaster || cause.is_bridge() { each(source_key) } else { Ok(()) }
    })
}

pub fn causes(dialect: Dialect, feed: &Feed) -> KeyedRead<'static> {
    KeyedRead { lookup: columns_of::<HoldCause>(dialect, feed).by(&["_source_key"]), form: KeyForm::AsTheyAre }
}

/// The condition for the holds, called `alias`, that a selection's cause, value and country take.
pub fn condition(selection: &HeldSelection, alias: &str, params: &mut Params) -> String {
    let is_taken = |cause: &&Cause| selection.cause.map_or(cause.is_held(), |only| only == **cause);
    let causes: Vec<_> = Cause::ALL.iter().filter(is_taken).map(|cause| params.bind(cause.into_str())).collect();
    let mut tests = vec![format!("{alias}.cause IN ({})", causes.join(", "))];
    if let Some(value) = &selection.value {
        tests.push(format!("{alias}.value = {}", params.bind(value)));
    }
    match &selection.country {
        Some(HeldIn::Country(code)) => tests.push(format!("{alias}.country = {}", params.bind(code))),
        Some(HeldIn::NoCountry) => tests.push(format!("{alias}.country = ''")),
        None => {}
    }
    tests.join(" AND ")
}

pub fn each_selected(
    store: &mut Store,
    feed: &Feed,
    selection: &HeldSelection,
    mut each: impl FnMut(SelectedHold) -> Result<()>,
) -> Result<()> {
    let mut params = Params::default();
    let mut statement = format!(
        "{} h WHERE {}",
        columns_of::<SelectedHold>(store.dialect, feed).select(),
        condition(selection, "h", &mut params)
    );
    if let Some([only]) = selection.source_keys.as_deref() {
        statement += &format!(" AND h._source_key = {}", params.bind(only));
    }
    let takes = selection.key_test();
    store.each_as(&statement, &params.0, |hold: SelectedHold| if takes(&hold.source_key) { each(hold) } else { Ok(()) })
}
