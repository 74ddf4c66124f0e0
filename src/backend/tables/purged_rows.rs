//! Facts that `purge` has dropped from the journal. Their country's table has every value, so they are read from there.

use foldhash::HashMap;

use super::journal::{CurrentVersion, place_of};
use super::layout::{Layout, SOURCE_KEY};
use crate::db::{Batch, Cells, Field, Store, quote};
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::diff::Stored;
use crate::model::key::cells_of;
use crate::model::place::{SourceRow, Version, source_positions};
use crate::model::types::CountryCode;
use crate::model::value::{Row, Text};

impl Layout {
    /// The ODS's rows with the columns of [`Self::ods`], as they stand after FROM; an alias must follow.
    pub fn ods_rows(&self, feed: &Feed) -> String {
        let columns =
            self.ods(feed).fields.into_iter().map(|field| format!("{} AS {}", ods_cell(&field), quote(&field.name)));
        format!("(SELECT {}{})", columns.collect::<Vec<_>>().join(", "), self.ods_source(feed))
    }

    /// What follows the cells of [`ods_cell`].
    pub fn ods_source(&self, feed: &Feed) -> String {
        let (current, journal) = (self.current(feed).sql, self.journal(feed).sql);
        format!(" FROM {current} c JOIN {journal} j ON j._run = c._run AND j.{SOURCE_KEY} = c.{SOURCE_KEY}")
    }

    /// The purged rows of one country, with the same columns.
    pub fn purged_rows(&self, feed: &Feed, country: &CountryCode) -> String {
        let placed: Vec<_> = self.placed_fields(feed).collect();
        let positions = source_positions(feed);
        let cell = |field: &Field| match (feed.column(&field.name), field.name.as_str()) {
            (Some(column), _) => format!("l.{}", quote(&placed[positions[column]].name)),
            (None, "_dmr") => "c._purged_dmr".into(),
            (None, "_dcr") => "COALESCE(c._purged_dcr, c._purged_dmr)".into(),
            (None, "_deleted_on" | "_delete_stamp") => self.dialect.cast("NULL", field.kind),
            (None, own) => format!("c.{own}"),
        };
        let columns: Vec<_> =
            self.ods(feed).fields.iter().map(|field| format!("{} AS {}", cell(field), quote(&field.name))).collect();
        format!(
            "(SELECT {} FROM {} l JOIN {} c ON c.{SOURCE_KEY} = l.{SOURCE_KEY} WHERE c._purged_dmr IS NOT NULL)",
            columns.join(", "),
            self.loaded(feed, country).sql,
            self.current(feed).sql
        )
    }

    /// Those of every country. None of their values has an index.
    pub fn purged_parts(&self, feed: &Feed) -> Vec<String> {
        let countries = self.countries.iter().filter(|_| self.is_purged(feed));
        countries.map(|country| self.purged_rows(feed, country)).collect()
    }

    /// The ODS's rows and the purged ones together.
    pub fn source_rows(&self, feed: &Feed) -> String {
        if !self.is_purged(feed) {
            return self.ods_rows(feed);
        }
        let parts = [self.ods_rows(feed)].into_iter().chain(self.purged_parts(feed));
        format!("({})", parts.map(|part| format!("SELECT * FROM {part} part")).collect::<Vec<_>>().join(" UNION ALL "))
    }
}

/// A column of [`Layout::ods`], from the current table `c` and the journal `j`.
pub fn ods_cell(field: &Field) -> String {
    match field.name.as_str() {
        SOURCE_KEY | "_update_hash" | "_deleted_fg" | "_run" => format!("c.{}", field.name),
        "_deleted_on" => "CASE WHEN j._deleted_fg = 1 THEN j._dmr END".into(),
        name => format!("j.{}", quote(name)),
    }
}

/// The source's values of those of these keys that are placed in any country.
pub fn values_in_countries(
    store: &mut Store,
    layout: &Layout,
    feed: &Feed,
    keys: &[&Text],
) -> Result<HashMap<Text, Row>> {
    let positions = source_positions(feed);
    let mut values = HashMap::default();
    for country in &layout.countries {
        let lacking = Batch::singles(keys.iter().filter(|key| !values.contains_key(**key)));
        store.lookup(&layout.loaded(feed, country).by(&[SOURCE_KEY]), &lacking, |row| {
            let mut cells = Cells::of(row);
            let key: Text = cells.take(SOURCE_KEY)?;
            values.insert(key, cells_of(&cells.values_before(Layout::LOADED_ENDING.len()), &positions));
            Ok(())
        })?;
    }
    Ok(values)
}

pub fn read_back(store: &mut Store, layout: &Layout, feed: &Feed, purged: &[&CurrentVersion]) -> Result<Vec<Stored>> {
    let keys: Vec<_> = purged.iter().map(|current| &current.key).collect();
    let mut values = values_in_countries(store, layout, feed, &keys)?;
    let read = |current: &&CurrentVersion| {
        let since = current.purged_since.clone();
        let created = if current.purged_created.is_empty() { since.clone() } else { current.purged_created.clone() };
        let version = Version { values: values.remove(&current.key)?, deleted: false, since };
        Some(Stored {
            row: SourceRow { key: current.key.clone(), current: version, past: Vec::new(), created, run: current.run },
            place: place_of(current.purged_file, current.purged_line),
            slice: current.slice.clone(),
            purged: true,
            purged_amount: current.purged_amount.clone(),
            ..Stored::default()
        })
    };
    Ok(purged.iter().filter_map(read).collect())
}
