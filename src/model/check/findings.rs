//! The findings of one check.

use foldhash::HashSet;

use crate::model::finding::{Code, Finding, Level};
use crate::model::steward::Edit;

/// Findings, each with the edit that is to blame.
#[derive(Debug, Default)]
pub struct Findings {
    found: Vec<Finding>,
    blamed: HashSet<usize>,
}

impl Findings {
    pub fn add(&mut self, edit: usize, finding: Finding) {
        if finding.level == Level::Error {
            self.blamed.insert(edit);
        }
        self.found.push(Finding { edit: Some(edit), ..finding });
    }

    pub fn blames(&self, edit: usize) -> bool {
        self.blamed.contains(&edit)
    }

    /// Errors first, then in the order of the edits. Of equal warnings one is enough.
    pub fn finish(mut self, edits: &[Edit]) -> Vec<Finding> {
        let mut warned = HashSet::default();
        self.found.retain(|finding| finding.code != Code::NoHistory || warned.insert(finding.message.clone()));
        self.found.sort_by_key(|finding| (finding.level, finding.edit));
        let line = |finding: &Finding| finding.line.or(finding.edit.and_then(|edit| edits[edit].line));
        self.found.into_iter().map(|finding| Finding { line: line(&finding), ..finding }).collect()
    }
}
