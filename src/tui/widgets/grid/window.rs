//! Fetches the page of a query's rows around the cursor. Their total is counted apart, since that can be slow.

use crate::backend::{GridColumn, Offset, Page, Query};
use crate::error::Error;
use crate::model::value::Row;
use crate::tui::jobs::{Fetch, Jobs};

/// Pages start at multiples of this, with as much again on either side, so that scrolling seldom waits.
const CHUNK: u64 = 32;
/// Stands for the total until it is known, so that End need not wait for a count.
pub const UNKNOWN_TOTAL: u64 = 1 << 62;

#[derive(Default)]
pub struct RowWindow {
    page: Fetch<(Query, Offset, usize), Page>,
    count: Fetch<Query, u64>,
    total: Option<u64>,
    /// The most that has been asked for. A pane opens with the first row, and that is no reason to fetch again.
    limit: u64,
}

impl RowWindow {
    pub fn sync(&mut self, jobs: &mut Jobs, query: &Query, top: u64, height: u64) {
        let start = (top / CHUNK).saturating_sub(1) * CHUNK;
        self.limit = self.limit.max((height.div_ceil(CHUNK) + 3) * CHUNK);
        let limit = self.limit;
        let length = if self.shown_query() == Some(query) { self.length() } else { UNKNOWN_TOTAL };
        let offset = if start > length / 2 {
            Offset::FromEnd(length.saturating_sub(start + limit))
        } else {
            Offset::FromStart(start)
        };
        let key = (query.clone(), offset, limit as usize);
        self.page.want(jobs, key, |backend, (query, offset, limit)| backend.page(query, *offset, *limit));

        let Some(((shown, offset, limit), page)) = self.page.last() else { return };
        let (Offset::FromStart(skipped) | Offset::FromEnd(skipped)) = *offset;
        if page.rows.len() < *limit && (skipped == 0 || !page.rows.is_empty()) {
            self.total = Some(skipped + page.rows.len() as u64);
            self.count = Fetch::default();
        } else if shown == query {
            let known = self.count.last().is_none_or(|(counted, _)| counted == query);
            self.count.want(jobs, query.clone(), |backend, query| backend.count(query));
            self.total =
                self.count.current().copied().or(self.total.filter(|_| known && *offset != Offset::FromStart(0)));
        }
    }

    /// The query whose rows are shown; a newer one may be under way.
    pub fn shown_query(&self) -> Option<&Query> {
        self.page.last().map(|((query, ..), _)| query)
    }

    pub fn columns(&self) -> &[GridColumn] {
        self.page.value().map_or(&[], |page| &page.columns)
    }

    pub fn fetched(&self) -> &[Row] {
        self.page.value().map_or(&[], |page| &page.rows)
    }

    pub fn total(&self) -> Option<u64> {
        self.total
    }

    pub fn length(&self) -> u64 {
        self.total.unwrap_or(UNKNOWN_TOTAL)
    }

    /// The positions of the fetched rows.
    pub fn span(&self) -> std::ops::Range<u64> {
        let count = self.fetched().len() as u64;
        let first = match self.page.last() {
            Some(((_, Offset::FromStart(skipped), _), _)) => *skipped,
            Some(((_, Offset::FromEnd(skipped), _), _)) => self.length().saturating_sub(skipped + count),
            None => 0,
        };
        first..first + count
    }

    pub fn get(&self, position: u64) -> Option<&Row> {
        self.fetched().get(usize::try_from(position.checked_sub(self.span().start)?).ok()?)
    }

    pub fn is_fetching(&self) -> bool {
        self.page.is_working()
    }

    pub fn is_counting(&self) -> bool {
        self.count.is_working()
    }

    pub fn stop_counting(&mut self) {
        self.count.stop();
    }

    pub fn error(&self) -> Option<&Error> {
        self.page.error()
    }
}
