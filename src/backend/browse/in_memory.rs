//! Rows that a front end holds itself, such as a draft, filtered and sorted like any others.

use foldhash::HashMap;

use super::content::has_word;
use super::query::{Offset, Page, Query};
use crate::error::{Error, Result};
use crate::model::filter;
use crate::model::value::{Row, Text};
use crate::model::words::quoted;

impl Page {
    pub(super) fn column(&self, name: &str) -> Result<usize> {
        let found = self.columns.iter().position(|column| column.name == name);
        found.ok_or_else(|| Error::usage(format!("there is no column {}", quoted(name))))
    }

    /// The rows that pass the query's filter, in its order.
    pub(in crate::backend) fn matching(&self, query: &Query) -> Result<Vec<&Row>> {
        let names: Vec<_> = self.columns.iter().map(|column| column.name.clone()).collect();
        let mut rows: Vec<&Row> = self.rows.iter().collect();
        for term in filter::parse(&query.filter, &names)? {
            match term.column {
                Some(column) => {
                    let test = self.columns[column].test(&term)?;
                    rows.retain(|row| test.holds(&row[column]));
                }
                None => {
                    let has_word = has_word(&self.columns, &term);
                    rows.retain(|row| has_word(row));
                }
            }
        }
        if let Some(sort) = &query.sort {
            let column = self.column(&sort.column)?;
            rows.sort_by_cached_key(|row| self.columns[column].order_of(&row[column]));
            if sort.descending {
                rows.reverse();
            }
        }
        Ok(rows)
    }

    pub(in crate::backend) fn part(&self, query: &Query, offset: Offset, limit: usize) -> Result<Page> {
        let rows = self.matching(query)?.into_iter();
        let rows: Vec<&Row> = match offset {
            Offset::FromStart(skipped) => rows.skip(skipped as usize).take(limit).collect(),
            Offset::FromEnd(skipped) => rows.rev().skip(skipped as usize).take(limit).rev().collect(),
        };
        Ok(Page { columns: self.columns.clone(), rows: rows.into_iter().cloned().collect() })
    }

    pub(super) fn count_values(&self, query: &Query, column: &str) -> Result<HashMap<Text, u64>> {
        let (column, mut counts) = (self.column(column)?, HashMap::default());
        for row in self.matching(query)? {
            *counts.entry(row[column].clone()).or_default() += 1;
        }
        Ok(counts)
    }
}
