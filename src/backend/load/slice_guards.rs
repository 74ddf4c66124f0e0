//! Asks the model's guards about a file of slices, and words their refusals.

use super::slicing::{FileSlice, Slices};
use crate::error::Error;
use crate::model::definition::Feed;
use crate::model::diff::Counts;
use crate::model::guard;
use crate::model::guard::too_many;
use crate::model::value::Text;
use crate::model::words::{counted, grouped, printable, quoted};

pub struct SlicedRun<'a> {
    pub feed: &'a Feed,
    pub file: &'a Text,
    pub slices: &'a Slices,
    pub counts: Counts,
    /// It was loaded before, and changes no row.
    pub is_copy: bool,
}

impl SlicedRun<'_> {
    fn refusal(&self, message: String, hint: &str) -> Option<Error> {
        Some(Error::refused(message).at(printable(self.file)).hint(hint))
    }

    fn stored(&self) -> u64 {
        self.slices.by_name.values().map(|slice| slice.stored).sum()
    }

    /// Without a key, nothing tells which stored row a rejected line would have corrected.
    pub fn rejected_correction(&self) -> Option<Error> {
        if !self.feed.key.is_empty() || self.counts.rejected == 0 || self.stored() == 0 || self.is_copy {
            return None;
        }
        let message = format!(
            "the file would replace {}, but has {}",
            counted(self.stored(), "stored row"),
            counted(self.counts.rejected, "rejected line")
        );
        self.refusal(message, "mend the file; to replace them with its good lines alone, pass --allow-rejects")
    }

    pub fn lost_rows(&self) -> Option<Error> {
        let kept = self.counts.unchanged + self.counts.updated;
        if self.feed.is_sliced_by_file() && guard::keeps_too_little(kept, self.stored()) {
            let last = self.slices.by_name.values().find_map(|slice| slice.last_load.as_ref());
            let other_path = last.map(|last| &last.file).filter(|path| *path != self.file);
            let whence = other_path.map_or(String::new(), |path| format!(", from {}", printable(path)));
            let message = format!(
                "the file keeps {} of the {} last loaded under its name{whence}",
                grouped(kept),
                counted(self.stored(), "line")
            );
            let hint =
                "if it is the next delivery, give it a name of its own; if it replaces the last, pass --allow-deletes";
            return self.refusal(message, hint);
        }
        let loss = |slice: &FileSlice| slice.stored.saturating_sub(slice.lines);
        let (name, slice) = self.slices.by_name.iter().find(|(_, slice)| too_many(loss(slice), slice.stored))?;
        let message = format!(
            "the slice {} would lose {} of its {}",
            quoted(name),
            grouped(loss(slice)),
            counted(slice.stored, "row")
        );
        self.refusal(
            message,
            "is the file cut short, or only an addition? If those rows are truly gone, pass --allow-deletes",
        )
    }

    pub fn second_copy(&self) -> Option<Error> {
        let lines = self.slices.by_name.values().map(|slice| slice.lines).sum();
        if !guard::is_mostly_stored(self.slices.stored_elsewhere, lines) {
            return None;
        }
        let message = format!(
            "{} of its {} are stored already, from files of other names",
            grouped(self.slices.stored_elsewhere),
            counted(lines, "line")
        );
        self.refusal(
            message,
            "if it corrects an earlier file, give it that file's name; if all its lines are new, pass --again",
        )
    }

    pub fn older_file(&self) -> Option<Error> {
        let newer = self.slices.newer_load()?;
        let message = format!("the file is older than {}, which run {} loaded", printable(&newer.file), newer.run);
        self.refusal(message, "to replace the newer rows with these, pass --again")
    }
}
