//! Reads the rows of many keys at once.

use std::collections::BTreeMap;

use super::dialect::{Dialect, SqlType};
use super::engine::Each;
use super::store::{Store, keep_in};
use super::table::{Batch, Lookup, Stretch};
use crate::error::Result;
use crate::model::value::{Row, Text};

/// Fewer keys are not worth asking whether they lie close together.
const LEAST_FOR_A_STRETCH: usize = 200;

impl Store {
    /// Runs the look-up for `keys`, which must be distinct. An empty value finds NULL.
    pub fn lookup(
        &mut self,
        lookup: &Lookup,
        keys: &Batch,
        mut each: impl FnMut(&mut Row) -> Result<()>,
    ) -> Result<()> {
        self.watch.cancel.check()?;
        if self.read_stretch(lookup, keys, &mut each)? {
            return Ok(());
        }
        let (width, table) = (lookup.by.len(), lookup.table.as_deref());
        let is_null = |cell: usize| keys.cell(cell).is_empty() && lookup.by[cell % width].1 != SqlType::Code;
        if !(0..keys.cells()).any(is_null) {
            return if keys.cells() == 0 { Ok(()) } else { self.engine(table)?.lookup(lookup, "", keys, &mut each) };
        }
        // NULL equals nothing, so each pattern of NULLs needs a statement of its own.
        let mut patterns: BTreeMap<Vec<bool>, Batch> = BTreeMap::new();
        for start in (0..keys.cells()).step_by(width) {
            let group = patterns.entry((start..start + width).map(is_null).collect()).or_default();
            for cell in (start..start + width).filter(|&cell| !is_null(cell)) {
                group.push(keys.cell(cell));
            }
        }
        for (nulls, keys) in patterns {
            let parts =
                |null: bool| lookup.by.iter().zip(&nulls).filter(move |(_, is)| **is == null).map(|(part, _)| part);
            let condition: String = parts(true).map(|(expression, _)| format!(" AND {expression} IS NULL")).collect();
            let rest = Lookup { by: parts(false).cloned().collect(), ..lookup.clone() };
            if rest.by.is_empty() {
                self.engine(table)?.query(&format!("{} WHERE 1 = 1{condition}", rest.statement), &[], &mut each)?;
            } else {
                self.engine(table)?.lookup(&rest, &condition, &keys, &mut each)?;
            }
        }
        Ok(())
    }

    /// Where many sorted keys lie close together, as in a release or a rebuild, one scan is cheaper than a descent for
    /// each. Returns whether they do, and so were read.
    pub fn read_stretch(&mut self, lookup: &Lookup, keys: &Batch, each: Each<'_>) -> Result<bool> {
        let cells = (0..keys.cells()).map(|cell| keys.cell(cell));
        let suits = lookup.indexed && keys.cells() >= LEAST_FOR_A_STRETCH && cells.clone().is_sorted();
        let Some(Stretch { rows, statement, key_at }) = lookup.stretch.as_ref().filter(|_| suits) else {
            return Ok(false);
        };
        let (key, bounds) = (lookup.leading(), [keys.cell(0).into(), keys.cell(keys.cells() - 1).into()]);
        let between = format!("WHERE {key} >= $1 AND {key} <= $2 ORDER BY {key}");
        let (engine, mut beyond) = (self.engine(lookup.table.as_deref())?, Vec::new());
        let too_far = format!("SELECT 1 FROM {rows} {between} LIMIT 1 OFFSET {}", 2 * keys.cells());
        engine.query(&too_far, &bounds, &mut keep_in(&mut beyond))?;
        if !beyond.is_empty() {
            return Ok(false);
        }
        let mut wanted = cells.peekable();
        engine.query(&format!("{statement} {between}"), &bounds, &mut |row| {
            let added = row.pop_if(|_| key_at.is_none());
            let found = key_at.map_or(added.as_ref(), |at| row.get(at)).map_or("", Text::as_str);
            while wanted.next_if(|key| *key < found).is_some() {}
            if wanted.peek() == Some(&found) { each(row) } else { Ok(()) }
        })?;
        Ok(true)
    }

    /// Runs a look-up by one of keybridge's own text columns for the values that start with a key and go on with
    /// nothing, or with a character below `end`.
    pub fn lookup_starts(
        &mut self,
        lookup: &Lookup,
        keys: &[Text],
        end: char,
        mut each: impl FnMut(&mut Row) -> Result<()>,
    ) -> Result<()> {
        let statement = &lookup.statement;
        let column = lookup.leading();
        if self.dialect == Dialect::Sqlite {
            let statement = format!("{statement} WHERE {column} >= $1 AND {column} < $2");
            for key in keys {
                self.each(&statement, &[key.into(), format!("{key}{end}").as_str().into()], &mut each)?;
            }
        } else if !keys.is_empty() {
            // OFFSET keeps the planner to one descent of the index per key.
            let statement = format!(
                "SELECT found.* FROM json_array_elements_text(CAST($1 AS json)) probe (start), LATERAL \
                 ({statement} WHERE {column} >= probe.start AND {column} < probe.start || $2 OFFSET 0) found"
            );
            let params = [serde_json::json!(keys).to_string(), end.to_string()];
            self.each(&statement, &params.map(|param| param.as_str().into()), each)?;
        }
        Ok(())
    }

    pub fn find(&mut self, lookup: &Lookup, keys: &Batch) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        self.lookup(lookup, keys, keep_in(&mut rows))?;
        Ok(rows)
    }
}
