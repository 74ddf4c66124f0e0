//! Loads that must change nothing. The story's own record stays as it is, so the next check proves that.

use std::path::PathBuf;

use keybridge::backend::{Guard, LoadRequest, Run};

use crate::shape::Feed;
use crate::story::Story;
use crate::world::Row;

impl Story {
    /// Returns whether there was a file or a row to have a mishap with.
    pub fn mishap(&mut self) -> bool {
        let Some((feed, file)) = self.earlier_load() else { return false };
        let live: Vec<Row> = self.world.sources(feed.name).filter_map(|(_, source)| source.live().cloned()).collect();
        let Some(row) = self.random.choice(&live).cloned() else { return false };
        let lines: Vec<_> = live.into_iter().map(|row| (row, false)).collect();
        match (self.pick(&[0, 1, 2]), feed.is_delta()) {
            (0, _) => {
                let whole = self.csv(&feed, &feed.columns(), &lines);
                let cut = self.file(whole.trim_end_matches('\n'));
                assert_eq!(self.try_load(&feed, vec![cut]).guard, Some(Guard::Incomplete));
            }
            (1, true) => self.old_delta_again(&feed, file),
            (_, true) => self.archive_row(&feed, &row),
            (1, false) => {
                let snapshot = self.csv(&feed, &feed.columns(), &lines);
                let files = vec![self.file(&snapshot), self.file(&snapshot)];
                assert!(self.try_load(&feed, files).refusal.unwrap().message.contains("snapshots"));
            }
            (_, false) => self.repeated_line(&feed, lines, row),
        }
        true
    }

    fn try_load(&mut self, feed: &Feed, files: Vec<PathBuf>) -> Run {
        let as_of = self.today.and_hms_opt(0, 0, 0);
        let request = LoadRequest { feed: feed.name.into(), files: Some(files), as_of, ..LoadRequest::default() };
        self.backend.load(&request).unwrap().remove(0)
    }

    fn old_delta_again(&mut self, feed: &Feed, file: PathBuf) {
        // After `apply` has added a column, the old file lacks it and is refused for that.
        let run = self.try_load(feed, vec![file]);
        let changed = run.counts.inserted + run.counts.updated + run.counts.restored + run.counts.deleted;
        assert!(run.refusal.is_some() || changed == 0, "{run:?}");
    }

    fn archive_row(&mut self, feed: &Feed, row: &Row) {
        let mut bare = Row::default();
        for column in feed.key {
            bare.set(column, row.get(column));
        }
        bare.set("stamp", "1000");
        let content = self.csv(feed, &feed.columns(), &[(bare, false)]);
        let file = self.file(&content);
        assert_eq!(self.try_load(feed, vec![file]).counts.rejected, 1);
    }

    fn repeated_line(&mut self, feed: &Feed, mut lines: Vec<(Row, bool)>, row: Row) {
        lines.push((row, false));
        let content = self.csv(feed, &feed.columns(), &lines);
        let file = self.file(&content);
        let counts = self.try_load(feed, vec![file]).counts;
        assert_eq!((counts.rejected, counts.superseded), if feed.kind == "fact" { (1, 0) } else { (0, 1) });
    }
}
