//! The step before placing: the tables, columns and indexes that are lacking.

use super::{SchemaSync, WantedObject};
use crate::backend::schema::ahead::{self, NewTable};
use crate::backend::schema::late_indexes::LateIndexes;
use crate::backend::schema::read_locks;
use crate::backend::tables::layout::TablePlan;
use crate::backend::tables::objects::MadeObject;
use crate::backend::tables::{objects, runs};
use crate::db::postgres::rights::Rights;
use crate::db::{Dialect, Name, NewColumns, ObjectKind, Store};
use crate::error::Result;
use crate::model::definition::OWN_SCHEMA;
use crate::model::types::FeedIx;

/// On PostgreSQL, more country tables than this are made ahead of the transaction.
const MOST_TABLES_AT_ONCE: usize = 200;

impl SchemaSync {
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
}
