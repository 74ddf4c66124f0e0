//! keybridge's own tables, as the migration makes them, and the addresses by which their rows are found.

use compact_str::format_compact;

use crate::backend::store::{Batch, Dialect, Field, Lookup, Name, Params, SqlType, Store, Table};
use crate::config::OWN_SCHEMA;
use crate::error::Result;
use crate::model::id::{self, Domain};
use crate::model::steward::StewardTable;
use crate::model::value::{Row, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Own {
    Meta,
    Revision,
    Objects,
    Steward(StewardTable),
    HistoricIds,
    Stretches,
    Adoptions,
    Decisions,
    Waits,
    HeldTotals,
    StandIns,
    Changes,
    ChangeRows,
    Runs,
    Rejects,
}

pub const MAPPINGS: Own = Own::Steward(StewardTable::Mappings);

impl Own {
    /// Its name and its columns; those after a `#` are numbers.
    fn shape(self) -> (&'static str, &'static str) {
        match self {
            Own::Meta => ("meta", "name value"),
            Own::Revision => ("revision", "#revision"),
            Own::Objects => ("objects", "schema_name name kind fingerprint"),
            Own::Steward(StewardTable::Countries) => ("countries", ""),
            Own::Steward(StewardTable::Mappings) => ("mappings", "new_address old_address"),
            Own::Steward(table) => (table.name(), "identity"),
            Own::HistoricIds => ("historic_ids", "address year origin domain country id label #row_count"),
            Own::Stretches => ("stretches", "address first_id last_id widest_gap"),
            Own::Adoptions => ("adoptions", "feed country adopted columns identity"),
            Own::Decisions => ("decisions", "feed source_key country decision run address"),
            Own::Waits => ("waits", "feed source_key address"),
            Own::HeldTotals => {
                ("held_totals", "address subject currency since feed cause value country #row_count amount")
            }
            Own::StandIns => ("stand_ins", "address feed country id source_id #row_count"),
            Own::Changes => {
                ("changes", "#change status at author summary reason #row_count outcome decided_by decided_at comment")
            }
            Own::ChangeRows => ("change_rows", "#change #position target before after"),
            Own::Runs => (
                "runs",
                "#run feed status as_of #read #inserted #updated #restored #unchanged #superseded #filtered #rejected \
                 #deleted #held seconds author source reading guard message request",
            ),
            Own::Rejects => {
                ("rejects", "#run #position feed source_key cause file #line column_name raw message since address")
            }
        }
    }

    pub fn table(self, dialect: Dialect) -> Table {
        let (name, columns) = self.shape();
        let stewards = if let Own::Steward(table) = self { table.columns() } else { &[] };
        let fields =
            stewards.iter().copied().chain(columns.split_whitespace()).map(|column| match column.strip_prefix('#') {
                Some(number) => Field::new(number, SqlType::Bigint),
                None => Field::new(column, SqlType::Code),
            });
        Table::new(dialect, Name::new(OWN_SCHEMA, name), fields.collect())
    }
}

/// No name holds this character, and it sorts before every one that a name may hold.
const SEPARATOR: &str = "\u{1f}";

pub fn address(parts: &[&str]) -> Text {
    let mut address = Text::default();
    for (index, part) in parts.iter().enumerate() {
        address.push_str(if index == 0 { "" } else { SEPARATOR });
        address.push_str(part);
    }
    address
}

/// The address of a warehouse ID.
pub fn old_address(domain: &Domain, country: &str, old_id: &str) -> Text {
    address(&[&domain.name, country, &id::case_blind_order(old_id)])
}

pub fn new_address(domain: &Domain, country: &str, new_id: &str) -> Text {
    address(&[&domain.name, country, &domain.new_order(new_id)])
}

/// Runs a look-up by addresses for every spelling of these warehouse IDs. New IDs will do where they are not encoded.
pub fn lookup_in_any_case<'a>(
    store: &mut Store,
    lookup: &Lookup,
    (domain, country): (&Domain, &str),
    ids: impl IntoIterator<Item = &'a Text>,
    mut each: impl FnMut(&mut Row) -> Result<()>,
) -> Result<()> {
    let (mut numbers, mut words) = (Batch::default(), Vec::new());
    for id in ids.into_iter().map(|id| id::folded(id)).collect::<std::collections::BTreeSet<_>>() {
        match id::number(&id) {
            Some(_) => numbers.push(&old_address(domain, country, &id)),
            None => words.push(old_address(domain, country, &id)),
        }
    }
    store.lookup(lookup, &numbers, &mut each)?;
    store.lookup_starts(lookup, &words, id::AFTER_SPELLINGS, each)
}

/// The condition that `column` holds an address that starts with these parts.
pub fn under(column: &str, parts: &[&str], params: &mut Params) -> String {
    let start = address(parts);
    let (from, to) = (params.bind(format_compact!("{start}{SEPARATOR}")), params.bind(format_compact!("{start} ")));
    format!("{column} >= {from} AND {column} < {to}")
}

/// Where in the legacy rows an ID stands.
pub fn origin(feed: &str, column: &str) -> Text {
    address(&[feed, column])
}

/// The feed and column of an origin; none for an ID from `history ids`.
pub fn origin_parts(origin: &str) -> Option<(&str, &str)> {
    origin.split_once(SEPARATOR)
}
