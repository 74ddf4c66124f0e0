//! The step after placing: the views that have changed, and what is no longer called for.

use super::{SchemaSync, WantedObject};
use crate::backend::schema::views::View;
use crate::backend::schema::views::as_adopted::Shape;
use crate::backend::tables::objects;
use crate::db::postgres::rights::Template;
use crate::db::{Dialect, Name, ObjectKind, Store};
use crate::error::{ErrorKind, Result};

impl SchemaSync {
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
    pub(super) fn replace_view(&self, store: &mut Store, view: &View) -> Result<()> {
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
