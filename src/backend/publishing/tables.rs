//! The tables that a publication calls for, and how a view's row becomes one of theirs.

use compact_str::{ToCompactString, format_compact};

use crate::backend::schema::views::published::{Origin, PublishedBranch, PublishedView, Shown};
use crate::backend::tables::layout::Layout;
use crate::config::Publication;
use crate::db::SqlType;
use crate::error::{Error, Result};
use crate::model::definition::{Feed, Kind};
use crate::model::publishing::cells::canonical;
use crate::model::publishing::marks::CellHasher;
use crate::model::publishing::surrogate::sid;
use crate::model::types::FeedName;
use crate::model::value::{Row, Text, Type};
use crate::model::words::quoted;
use crate::publish::target::{GROUP, HASH, ROW, STATE_TABLE, TargetColumn, TargetTable};

pub struct SourceTable {
    /// None for the countries.
    pub feed: Option<FeedName>,
    pub shape: TargetTable,
    pub branches: Vec<PublishedBranch>,
    /// The view's fields that are an `x_key`, in their order. Each has its `x_sid` right after it.
    keys: Vec<usize>,
    /// Of a master, the `x_key`s that facts join, each as a field of the view and as a column.
    pub master_keys: Vec<(usize, usize)>,
    /// The columns that tell the rows of one group apart.
    identity: Vec<usize>,
    has_key: bool,
}

pub fn tables_of(layout: &Layout, publication: &Publication) -> Result<Vec<SourceTable>> {
    for name in publication.feeds.iter().flatten() {
        layout
            .feed(name)
            .map_err(|error| error.hint("`keybridge apply` adds the feeds that keybridge.toml has gained"))?;
    }
    let mut tables = vec![SourceTable::new("countries".into(), layout.published_countries(), &["country"], &[])];
    let is_listed = |feed: &&Feed| publication.feeds.as_ref().is_none_or(|feeds| feeds.contains(&feed.name));
    for feed in layout.definition().feeds.iter().filter(is_listed) {
        tables.push(SourceTable::of_feed(layout, feed, Shown::Union));
        tables.extend((feed.kind == Kind::Master).then(|| SourceTable::of_feed(layout, feed, Shown::Versions)));
        tables.push(SourceTable::of_feed(layout, feed, Shown::Held));
    }
    let hint = "rename it in keybridge.toml, or leave its feed out of `feeds`";
    if let Some(name) = repeated(tables.iter().map(|table| table.shape.name.as_str()).chain([STATE_TABLE])) {
        return Err(Error::usage(format!("two published tables would be called {}", quoted(name))).hint(hint));
    }
    for TargetTable { name: table, columns } in tables.iter().map(|table| &table.shape) {
        if let Some(name) = repeated(columns.iter().map(|column| column.name.as_str()).chain([GROUP, ROW, HASH])) {
            return Err(Error::usage(format!("two columns of {table} would be called {}", quoted(name))).hint(hint));
        }
    }
    Ok(tables)
}

/// Most targets ignore the case of names.
fn repeated<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut seen = foldhash::HashSet::default();
    names.find(|name| !seen.insert(name.to_lowercase()))
}

/// A column that changes its type, or becomes a key, is made anew, so its cells must count as changed.
pub fn hasher(table: &TargetTable, columns: impl Iterator<Item = usize>) -> CellHasher {
    CellHasher::new(columns.map(|at| (at, serde_json::json!(table.columns[at]).to_string())))
}

impl SourceTable {
    fn new(name: Text, view: PublishedView, key: &[&str], ids: &[&str]) -> Self {
        let (mut columns, mut keys, mut identity) = (Vec::new(), Vec::new(), Vec::new());
        for (at, field) in view.fields.into_iter().enumerate() {
            let id = field.name.strip_suffix("_key").filter(|id| ids.contains(id));
            let sid =
                id.map(|id| TargetColumn { name: format_compact!("{id}_sid"), kind: SqlType::Bigint, is_key: true });
            let in_key = key.contains(&field.name.as_str());
            if in_key || ["country_code", "_valid_from"].contains(&field.name.as_str()) {
                identity.push(columns.len());
            }
            keys.extend(sid.as_ref().map(|_| at));
            let kind = if field.kind.is_text() { SqlType::Text } else { field.kind };
            columns.push(TargetColumn { name: field.name, kind, is_key: in_key || sid.is_some() });
            columns.extend(sid);
        }
        let (shape, has_key) = (TargetTable { name, columns }, !key.is_empty());
        Self { feed: None, shape, branches: view.branches, keys, master_keys: Vec::new(), identity, has_key }
    }

    fn of_feed(layout: &Layout, feed: &Feed, shown: Shown) -> Self {
        let ids: Vec<_> = feed.id_columns().map(|(column, _)| column).collect();
        let (suffix, ids) = match shown {
            Shown::Union => ("", ids),
            Shown::Versions => ("_versions", ids),
            Shown::Held => ("_held", Vec::new()),
        };
        let (name, view) = (format_compact!("{}{suffix}", feed.name), layout.published_view(feed, shown));
        let mut table = Self::new(name, view, &feed.names(&feed.key), &feed.names(&ids));
        table.feed = Some(feed.name.clone());
        if feed.kind == Kind::Master && shown == Shown::Union {
            let owned = ids.iter().zip(&table.keys).enumerate().filter(|(_, (column, _))| feed.owns(**column));
            table.master_keys = owned.map(|(sids_before, (_, &field))| (field, field + sids_before)).collect();
        }
        table
    }

    /// A legacy row without a key is known only by its content.
    pub fn identity_hasher(&self, origin: &Origin) -> CellHasher {
        match origin {
            Origin::Legacy(_) if !self.has_key => hasher(&self.shape, 0..self.shape.columns.len()),
            _ => hasher(&self.shape, self.identity.iter().copied()),
        }
    }

    /// Moves a view's cells into `cells`, with the surrogate keys among them.
    pub fn fill(&self, fields: &mut [Text], cells: &mut Row) {
        cells.clear();
        let mut keys = self.keys.iter().peekable();
        for (at, field) in fields.iter_mut().enumerate() {
            let sid = keys.next_if_eq(&&at).map(|_| match field.as_str() {
                "" => Text::default(),
                key => sid(key).to_compact_string(),
            });
            cells.push(std::mem::take(field));
            cells.extend(sid);
        }
    }

    /// For the rows of an adopted table, which keybridge has not typed.
    pub fn make_canonical(&self, cells: &mut [Text], adopted: &str) -> Result<()> {
        for (cell, column) in cells.iter_mut().zip(&self.shape.columns) {
            let kind = match column.kind {
                SqlType::Decimal => Type::Decimal,
                SqlType::Date => Type::Date,
                SqlType::Timestamp => Type::Timestamp,
                kind if kind.is_integer() => Type::Integer,
                _ if cell.contains('\0') => Type::Text,
                _ => continue,
            };
            *cell = canonical(kind, cell).ok_or_else(|| {
                Error::refused(format!("{adopted} gives {} as {}, which is no {kind}", quoted(cell), column.name))
                    .hint("correct it there, or adopt a view that does; nothing was published")
            })?;
        }
        Ok(())
    }
}
