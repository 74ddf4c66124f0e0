//! Brings the database's generated objects in line with a layout, and touches nothing that keybridge did not make.

use std::collections::BTreeMap;
use std::sync::Arc;

use compact_str::format_compact;
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::ahead::{self, NewTable};
use super::citus::{Distribution, view_prefix};
use super::late_indexes::LateIndexes;
use super::read_locks;
use super::views::View;
use super::views::as_adopted::Shape;
use crate::backend::tables::adopted_names;
use crate::backend::tables::adopted_names::Astray;
use crate::backend::tables::layout::{Layout, TablePlan};
use crate::backend::tables::objects::MadeObject;
use crate::backend::tables::{objects, runs};
use crate::config::FILE_NAME;
use crate::db::postgres::rights::{Rights, Template};
use crate::db::{Dialect, Name, NewColumns, ObjectKind, Relation, Store, Table};
use crate::error::{Error, ErrorKind, Result};
use crate::model::definition::{Feed, OWN_SCHEMA};
use crate::model::finding::Finding;
use crate::model::steward::StewardTable;
use crate::model::types::FeedIx;
use crate::model::value::Text;

/// On PostgreSQL, more country tables than this are made ahead of the transaction.
const MOST_TABLES_AT_ONCE: usize = 200;

enum WantedObject {
    /// This and an index come with the feed whose first load their indexing may wait for.
    Table(TablePlan, Option<FeedIx>),
    Index(String, Option<FeedIx>),
    View(View),
}

impl WantedObject {
    fn kind(&self) -> ObjectKind {
        match self {
            WantedObject::Table(..) => ObjectKind::Table,
            WantedObject::Index(..) => ObjectKind::Index,
            WantedObject::View(_) => ObjectKind::View,
        }
    }

    /// Changes whenever the object must.
    fn fingerprint(&self, dialect: Dialect, view_prefix: &str) -> Text {
        let text = match self {
            WantedObject::Table(plan, _) => plan.creation(dialect),
            WantedObject::Index(statement, _) => statement.clone(),
            WantedObject::View(view) => format!("{view_prefix}{}", view.query(dialect)),
        };
        format_compact!("{:016x}", xxh3_64(text.as_bytes()))
    }
}

/// The two steps around placing rows: tables grow before it, and views and drops follow it, since on PostgreSQL those
/// make readers wait until the commit.
pub struct SchemaSync {
    dialect: Dialect,
    wanted: Vec<(Name, WantedObject)>,
    /// Of the wanted objects.
    fingerprints: HashMap<Name, Text>,
    made: BTreeMap<Name, MadeObject>,
    existing: HashMap<Name, Relation>,
    distribution: Distribution,
    view_prefix: &'static str,
    rights: Rights,
    /// Our views on adopted tables, each with its table.
    adopted: Vec<(Name, Name)>,
    /// Of the views whose columns are those of an adopted table.
    shapes: HashMap<Name, Shape>,
    /// Why no view may be written: an adopted name has gone astray.
    refusal: Option<Error>,
    /// Another table has taken an adopted name, and the views still read the one that had it.
    reads_former_table: bool,
    layout: Arc<Layout>,
    /// [`Self::finish`] has yet to make the tables.
    is_growth_put_off: bool,
}

impl SchemaSync {
    pub fn plan(store: &mut Store, layout: &Layout) -> Result<Self> {
        // A view reads the adopted table itself, whoever writes the view.
        let mut layout = layout.clone();
        layout.adoptions.values_mut().for_each(|adoption| adoption.in_reach = true);
        let (dialect, mut adopted) = (layout.dialect, Vec::new());
        let mut views: Vec<_> = StewardTable::ALL.iter().map(|table| layout.reference_view(*table)).collect();
        let (mut wanted, mut shapes, mut renamed) = (Vec::new(), HashMap::default(), Vec::new());
        for feed in &layout.definition().feeds {
            for plan in layout.tables(feed) {
                let (indexes, of) = (plan.index_statements(dialect), (!plan.is_legacy).then_some(feed.index));
                wanted.push((plan.table.name.clone(), WantedObject::Table(plan, of)));
                wanted.extend(indexes.into_iter().map(|(name, statement)| (name, WantedObject::Index(statement, of))));
            }
            views.extend(layout.views(feed));
            for country in &layout.countries {
                let Some(adoption) = layout.adoption(feed, country) else { continue };
                let legacy = layout.legacy(feed, country).name;
                adopted.push((legacy.clone(), adoption.table.clone()));
                if Astray::of(store, &adoption.table)?.is_some() {
                    continue;
                }
                renamed.extend(adopted_names::renamed_to(store, &layout, feed, country)?.map(|_| legacy));
                if let Some(as_adopted) = layout.as_adopted(store, feed, country)? {
                    shapes.insert(as_adopted.name(), as_adopted.shape());
                    views.push(as_adopted.view());
                }
            }
        }
        wanted.extend(views.into_iter().map(|view| (view.name.clone(), WantedObject::View(view))));
        let made = objects::all(store)?;
        let (existing, distribution) = (store.relations()?, Distribution::of(&layout));
        let astray = adopted_names::astray(store, &layout, |_| true)?.into_iter().next();
        let view_prefix = view_prefix(&layout);
        let fingerprints =
            wanted.iter().map(|(name, wanted)| (name.clone(), wanted.fingerprint(dialect, view_prefix))).collect();
        let mut sync = Self {
            dialect,
            wanted,
            fingerprints,
            made,
            existing,
            distribution,
            view_prefix,
            rights: Rights::default(),
            adopted,
            shapes,
            refusal: astray.map(Finding::into_refusal),
            reads_former_table: false,
            layout: Arc::new(layout),
            is_growth_put_off: false,
        };
        sync.reads_former_table =
            sync.wanted.iter().any(|(name, wanted)| renamed.contains(name) && sync.is_current(name, wanted));
        sync.check_names().map(|()| sync)
    }

    fn check_names(&self) -> Result<()> {
        let clash = |name: &Name, with: &str| {
            Error::usage(format!("the generated name {} clashes with {with}", self.dialect.plain(name)))
                .at(FILE_NAME)
                .hint("rename the feed, or choose other `schemas`")
        };
        let ours: foldhash::HashSet<_> = self.made.keys().map(|name| self.dialect.folded(name)).collect();
        let mut seen = foldhash::HashSet::default();
        for (name, _) in &self.wanted {
            // Compared as SQLite would on both, so that a definition that works on one works on the other.
            if !seen.insert(Dialect::Sqlite.folded(name)) {
                return Err(clash(name, "another generated name"));
            }
            if self.kind_of(name).is_some() && !ours.contains(&self.dialect.folded(name)) {
                return Err(clash(name, "an object that keybridge did not make"));
            }
        }
        Ok(())
    }

    fn kind_of(&self, name: &Name) -> Option<ObjectKind> {
        self.existing.get(&self.dialect.folded(name)).map(|relation| relation.kind)
    }

    fn is_current(&self, name: &Name, wanted: &WantedObject) -> bool {
        self.kind_of(name) == Some(wanted.kind()) && self.made.get(name) == Some(&self.record_of(name, wanted))
    }

    fn record_of(&self, name: &Name, wanted: &WantedObject) -> MadeObject {
        let fingerprint = self.fingerprints[name].clone();
        MadeObject { schema_name: name.schema.clone(), name: name.name.clone(), kind: wanted.kind(), fingerprint }
    }

    /// The tables and views that are lacking.
    pub fn lacking(&self) -> Vec<String> {
        let needed = self.wanted.iter().filter(|(_, wanted)| wanted.kind() != ObjectKind::Index);
        let lacking = needed.filter(|(name, wanted)| self.kind_of(name) != Some(wanted.kind()));
        lacking.map(|(name, _)| self.dialect.plain(name)).collect()
    }

    /// Making a dropped ODS or legacy table anew would turn its loss into an empty warehouse.
    pub fn refuse_to_replace_lost_data(&self, layout: &Layout) -> Result<()> {
        let mut tables = Vec::new();
        for feed in &layout.definition().feeds {
            tables.extend(layout.irreplaceable(feed).into_iter().map(|kept| kept.table));
            tables.push(layout.current(feed));
            if layout.is_purged(feed) {
                tables.extend(layout.countries.iter().map(|country| layout.loaded(feed, country)));
            }
        }
        match tables.iter().find(|table| self.kind_of(&table.name).is_none()) {
            Some(table) => Err(Error::refused(format!(
                "{} is missing, and its rows cannot be computed",
                self.dialect.plain(&table.name)
            ))
            .hint("restore it from a backup")),
            None => Ok(()),
        }
    }

    fn drop_object(&mut self, store: &mut Store, name: &Name) -> Result<()> {
        match self.existing.remove(&self.dialect.folded(name)) {
            Some(relation) => store.script(&format!("DROP {} IF EXISTS {}", relation.kind, self.dialect.table(name))),
            None => Ok(()),
        }
    }

    /// Drops a feed's views and these of its tables, which are then made anew.
    pub fn clear(store: &mut Store, layout: &Layout, feed: &Feed, tables: &[Table]) -> Result<()> {
        // An item's views look up which of its headers have replaced legacy ones.
        let definition = layout.definition();
        let lineage = |item| std::iter::successors(Some(item), |item: &&Feed| definition.parent_of(item));
        let migrates = lineage(&definition.feeds[feed.index]).any(|header| header.replaces_legacy);
        let readers = definition.feeds.iter().filter(|other| {
            other.index == feed.index || (migrates && lineage(other).any(|header| header.index == feed.index))
        });
        for reader in readers {
            let adopted_in = layout.countries.iter().filter(|country| layout.adoption(reader, country).is_some());
            let as_adopted = adopted_in.map(|country| layout.as_adopted_name(reader, country));
            for name in layout.views(reader).into_iter().map(|view| view.name).chain(as_adopted) {
                store.script(&format!("DROP VIEW IF EXISTS {}", layout.dialect.table(&name)))?;
            }
        }
        tables.iter().try_for_each(|table| store.script(&format!("DROP TABLE IF EXISTS {}", table.sql)))
    }

    fn unwanted(&self, kind: ObjectKind) -> Vec<Name> {
        let wanted: foldhash::HashSet<_> =
            self.wanted.iter().filter(|(_, wanted)| wanted.kind() == kind).map(|(name, _)| name).collect();
        self.made
            .iter()
            .filter(|(name, made)| made.kind == kind && !made.is_spare() && !wanted.contains(name))
            .map(|(name, _)| name.clone())
            .collect()
    }

    fn can_make_ahead(&self, store: &Store) -> bool {
        self.dialect == Dialect::Postgres && !store.is_rehearsing()
    }

    fn lacks_many_tables(&self) -> bool {
        let lacking = self.wanted.iter().filter(|(name, wanted)| {
            let is_there = self.kind_of(name).is_some() && !self.made.get(name).is_some_and(MadeObject::is_spare);
            wanted.kind() == ObjectKind::Table && name.schema != OWN_SCHEMA && !is_there
        });
        lacking.count() > MOST_TABLES_AT_ONCE
    }

    /// As [`Self::grow`]. But while there is no row to place, many tables wait for [`Self::finish`], and so a preview
    /// makes none.
    pub fn grow_for_placing(&mut self, store: &mut Store, rights: Rights) -> Result<()> {
        let mut can_wait = self.refusal.is_none() && self.lacks_many_tables();
        for feed in &self.layout.definition().feeds {
            can_wait = can_wait && !store.any(&self.layout.current(feed).sql, &[])?;
        }
        if !can_wait {
            return self.grow(store, rights);
        }
        (self.rights, self.is_growth_put_off) = (rights, true);
        Ok(())
    }

    /// Drops the spare tables that a killed change has left, and makes the lacking ones ahead if they are many.
    fn make_ahead(&mut self, store: &mut Store) -> Result<()> {
        // On Citus the transaction would lock them all the same, to distribute them.
        let are_many = self.lacks_many_tables() && !self.layout.definition().citus;
        if !are_many && !self.made.values().any(MadeObject::is_spare) {
            return Ok(());
        }
        ahead::start(store)?;
        (self.made, self.existing) = (objects::all(store)?, store.relations()?);
        if !are_many {
            return Ok(());
        }
        let (mut tables, unindexed) = (Vec::new(), self.unindexed_feeds(store, false)?);
        for with_indexes in self.wanted.chunk_by(|_, (_, next)| next.kind() == ObjectKind::Index) {
            let [(name, WantedObject::Table(plan, feed)), wanted_indexes @ ..] = with_indexes else { continue };
            if self.kind_of(name).is_some() {
                continue;
            }
            let is_indexed = !unindexed.contains(feed);
            let mut indexes = Vec::new();
            for (index, wanted) in wanted_indexes.iter().filter(|_| is_indexed) {
                if let WantedObject::Index(statement, _) = wanted {
                    indexes.push((index.clone(), statement.clone()));
                }
            }
            let statement = self.creation(plan, is_indexed);
            tables.push(NewTable { name: name.clone(), statement, template: plan.template(), indexes });
        }
        for table in ahead::make(store, tables, &self.rights)? {
            let fingerprint = self.fingerprints[&table.name].clone();
            self.made.insert(
                table.name.clone(),
                MadeObject { fingerprint, ..MadeObject::spare(&table.name, ObjectKind::Table) },
            );
        }
        self.existing = store.relations()?;
        Ok(())
    }

    /// Creates the tables, columns and indexes that are lacking.
    pub fn grow(&mut self, store: &mut Store, rights: Rights) -> Result<()> {
        if let Some(refusal) = self.refusal.take() {
            return Err(refusal);
        }
        self.rights = rights;
        read_locks::release_if_many(store, &self.layout)?;
        if self.can_make_ahead(store) {
            self.make_ahead(store)?;
        }
        for name in self.unwanted(ObjectKind::View) {
            self.drop_object(store, &name)?;
        }
        if self.dialect == Dialect::Postgres {
            let present = store.schemas()?;
            let schemas: std::collections::BTreeSet<_> = self.wanted.iter().map(|(name, _)| &name.schema).collect();
            for schema in schemas.into_iter().filter(|schema| !present.contains(*schema)) {
                self.rights.create_schema(store, schema)?;
            }
        }
        let outdated: Vec<_> = self.wanted.iter().filter(|(name, wanted)| !self.is_current(name, wanted)).collect();
        let to_alter = |kind| {
            let is_present =
                |(name, wanted): &&&(Name, WantedObject)| wanted.kind() == kind && self.kind_of(name) == Some(kind);
            outdated.iter().filter(is_present).collect::<Vec<_>>()
        };
        if self.dialect == Dialect::Postgres && !to_alter(ObjectKind::Table).is_empty() {
            // A report locks a view before its tables. So must we, or the two deadlock; LOCK would take the tables too.
            for (name, _) in to_alter(ObjectKind::View) {
                store.script(&format!("ALTER VIEW {} RESET (check_option)", self.dialect.table(name)))?;
            }
        }
        let makes_tables =
            outdated.iter().any(|(name, wanted)| wanted.kind() == ObjectKind::Table && self.kind_of(name).is_none());
        let unindexed = if makes_tables { self.unindexed_feeds(store, false)? } else { Vec::new() };
        let mut new_columns = Vec::new();
        for (name, wanted) in &outdated {
            match (wanted, self.kind_of(name)) {
                (WantedObject::Table(plan, feed), None) => {
                    store.script(&self.creation(plan, !unindexed.contains(feed)))?;
                    self.rights.give(store, name, ObjectKind::Table, plan.template())?;
                }
                (WantedObject::Table(TablePlan { table, .. }, _), Some(_)) => {
                    let present = store.fields(name)?;
                    let lacking =
                        table.fields.iter().filter(|field| present.iter().all(|known| known.name != field.name));
                    new_columns.push(NewColumns { table: name.clone(), fields: lacking.cloned().collect() });
                }
                (WantedObject::Index(..) | WantedObject::View(_), _) => {}
            }
        }
        store.add_columns(new_columns)?;
        self.index(store)?;
        self.distribute(store)
    }

    fn distribute(&self, store: &mut Store) -> Result<()> {
        let pending = self.distribution.pending(store)?;
        // Distributing a table would take the views on it along, as they were written for plain PostgreSQL.
        if pending.iter().any(|(name, _)| self.kind_of(name).is_some()) {
            for (name, wanted) in self.wanted.iter().filter(|(name, _)| self.kind_of(name) == Some(ObjectKind::View)) {
                if let WantedObject::View(view) = wanted
                    && !self.is_current(name, wanted)
                {
                    self.replace_view(store, view)?;
                }
            }
        }
        for (done, (_, statements)) in pending.iter().enumerate() {
            store.watch.working("distributing", (done as u64, pending.len() as u64), 0)?;
            store.script(statements)?;
        }
        Ok(())
    }

    /// Creates the lacking indexes, but for those that a first load will build. A loader's role could not.
    pub fn index(&self, store: &mut Store) -> Result<()> {
        let unindexed = self.unindexed_feeds(store, true)?;
        for (_, wanted) in self.wanted.iter().filter(|(name, _)| self.kind_of(name).is_none()) {
            if let WantedObject::Index(statement, feed) = wanted
                && !unindexed.contains(feed)
            {
                store.create_index(statement)?;
            }
        }
        for feed in self.layout.definition().feeds.iter().filter(|feed| !unindexed.contains(&Some(feed.index))) {
            LateIndexes::left_over(store, &self.layout, feed)?.build(store)?;
        }
        Ok(())
    }

    /// On plain PostgreSQL, a table's key waits for the first load with its other indexes.
    fn creation(&self, plan: &TablePlan, is_indexed: bool) -> String {
        let has_key = is_indexed || self.dialect == Dialect::Sqlite || self.layout.definition().citus;
        if has_key { plan.creation(self.dialect) } else { plan.creation_without_key() }
    }

    /// Those whose indexes wait for a first load, or for the rows that an upgrade or `apply` is about to put back.
    fn unindexed_feeds(&self, store: &mut Store, are_tables_made: bool) -> Result<Vec<Option<FeedIx>>> {
        let mut unindexed = Vec::new();
        for feed in self.layout.definition().feeds.iter().filter(|_| !self.rights.are_shared()) {
            let current = self.layout.current(feed);
            let was_there = self.kind_of(&current.name).is_some();
            let has_rows = (was_there || are_tables_made) && store.any(&current.sql, &[])?;
            // After a run, rows can also come by a mend or an undo.
            if !(has_rows || (was_there && runs::any_stored(store, &feed.name)?)) {
                unindexed.push(Some(feed.index));
            }
        }
        Ok(unindexed)
    }

    /// Replaces the views that changed, or `all_views`, and drops what is no longer called for.
    pub fn finish(mut self, store: &mut Store, all_views: bool) -> Result<()> {
        if self.is_growth_put_off {
            let rights = std::mem::take(&mut self.rights);
            self.grow(store, rights)?;
        }
        let all_views = all_views || self.reads_former_table;
        let takes_a_tables_name = |sync: &Self, name: &Name| sync.kind_of(name) == Some(ObjectKind::Table);
        let mut after_drops = Vec::new();
        for (index, (name, wanted)) in self.wanted.iter().enumerate() {
            match wanted {
                WantedObject::View(_) if takes_a_tables_name(&self, name) => after_drops.push(index),
                WantedObject::View(view) if all_views || !self.is_current(name, wanted) => {
                    self.replace_view(store, view)?
                }
                _ => {}
            }
        }
        for name in [self.unwanted(ObjectKind::Index), self.unwanted(ObjectKind::Table)].concat() {
            self.drop_object(store, &name)?;
        }
        for index in after_drops {
            if let WantedObject::View(view) = &self.wanted[index].1 {
                self.replace_view(store, view)?;
            }
        }
        self.try_adopted_views(store)?;
        let made: Vec<_> = self.wanted.iter().map(|(name, wanted)| self.record_of(name, wanted)).collect();
        objects::replace_all(store, &made)
    }

    /// Both databases accept a view that cannot be read, and then fail every report.
    fn try_adopted_views(&self, store: &mut Store) -> Result<()> {
        for (view, table) in &self.adopted {
            store.any(&format!("{} WHERE 1 = 0", self.dialect.table(view)), &[]).map_err(|error| match error.kind {
                ErrorKind::Environment => error
                    .at(self.dialect.plain(table))
                    .hint("an adopted table must be there, and an adopted view must not read keybridge's views"),
                _ => error,
            })?;
        }
        Ok(())
    }

    /// Columns keep their places and new ones go last, so that users' own views and grants on this one survive.
    fn replace_view(&self, store: &mut Store, view: &View) -> Result<()> {
        let (shape, mut is_new) = (self.shapes.get(&view.name), self.kind_of(&view.name).is_none());
        if let Some(shape) = shape.filter(|_| self.dialect == Dialect::Postgres && !is_new)
            && !shape.only_adds_to(&Shape::of_view(store, &view.name)?)
        {
            store.script(&format!("DROP VIEW {}", self.dialect.table(&view.name)))?;
            is_new = true;
        }
        // SQLite cannot list the columns of a view whose tables are gone.
        let present = match self.kind_of(&view.name) {
            _ if shape.is_some() => Vec::new(),
            Some(_) if self.dialect == Dialect::Sqlite => store.fields(&view.name).unwrap_or_default(),
            Some(_) => store.fields(&view.name)?,
            None => view.part_of.as_ref().map_or(Ok(Vec::new()), |union| store.fields(union))?,
        };
        let order = view.order_after(&present);
        let (name, query) = (self.dialect.table(&view.name), view.select(self.dialect, &order));
        store.script(&match self.dialect {
            Dialect::Sqlite => format!("DROP VIEW IF EXISTS {name}; CREATE VIEW {name} AS {query}"),
            Dialect::Postgres => format!("CREATE OR REPLACE VIEW {name} AS {}{query}", self.view_prefix),
        })?;
        match shape {
            _ if !is_new => Ok(()),
            Some(_) => self.rights.keep_private(store, &view.name),
            None => self.rights.give(store, &view.name, ObjectKind::View, Template::ReadOnly),
        }
    }
}
