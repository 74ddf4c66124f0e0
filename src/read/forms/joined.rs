//! Several tables under the same header, read as one.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use crate::error::Result;
use crate::read::table::{Layout, RawRow, Table, Visit};

pub struct Joined {
    pub tables: Vec<Box<dyn Table>>,
    pub layout: Layout,
    pub description: String,
}

impl Table for Joined {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Lines are counted on from one table's last row, so that no two rows share a number.
    fn scan(&self, visit: &mut Visit<'_>) -> Result<Vec<String>> {
        let mut phrases = IndexSet::from([self.description.clone()]);
        let mut line = 0;
        let mut progress = 0;
        let mut flow = ControlFlow::Continue(());
        for table in &self.tables {
            let (lines_before, progress_before) = (line, progress);
            phrases.extend(table.scan(&mut |row| {
                line = lines_before + row.line;
                progress = progress_before + row.progress;
                flow = visit(&RawRow { line, progress, ..*row })?;
                Ok(flow)
            })?);
            if flow.is_break() {
                break;
            }
        }
        Ok(phrases.into_iter().collect())
    }

    fn titles(&self) -> Result<Vec<String>> {
        self.tables.first().map_or(Ok(Vec::new()), |table| table.titles())
    }
}
