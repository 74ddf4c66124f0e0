//! Brings the database's generated objects in line with a layout, and touches nothing that keybridge did not make.
//!
//! This file says what is wanted and what is there. `growing` makes tables and indexes, and `finishing` views.

mod finishing;
mod growing;

use std::collections::BTreeMap;
use std::sync::Arc;

use compact_str::format_compact;
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::citus::{Distribution, view_prefix};
use super::views::View;
use super::views::as_adopted::Shape;
use crate::backend::tables::adopted_names;
use crate::backend::tables::adopted_names::Astray;
use crate::backend::tables::layout::{Layout, TablePlan};
use crate::backend::tables::objects;
use crate::backend::tables::objects::MadeObject;
use crate::config::FILE_NAME;
use crate::db::postgres::rights::Rights;
use crate::db::{Dialect, Name, ObjectKind, Relation, Store, Table};
use crate::error::{Error, Result};
use crate::model::definition::Feed;
use crate::model::finding::Finding;
use crate::model::steward::StewardTable;
use crate::model::types::FeedIx;
use crate::model::value::Text;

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
}
