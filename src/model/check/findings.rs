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

    /// An edit that is only there for the others to be checked against, and is itself checked elsewhere.
    pub fn pass_over(&mut self, edit: usize) {
        self.blamed.insert(edit);
    }

    pub fn blames(&self, edit: usize) -> bool {
        self.blamed.contains(&edit)
    }

    /// Each with its edit's line, and with the position that `position_of` gives the edit. Without one, it is dropped.
    pub fn placed(self, edits: &[Edit], position_of: impl Fn(usize) -> Option<usize>) -> impl Iterator<Item = Finding> {
        self.found.into_iter().filter_map(move |finding| {
            let edit = finding.edit?;
            Some(Finding { line: finding.line.or(edits[edit].line), edit: Some(position_of(edit)?), ..finding })
        })
    }
}

/// The findings of all the checks of one change.
pub struct Verdict {
    /// Of errors, and of warnings, this many are kept.
    most: usize,
    errors: Vec<Finding>,
    warnings: Vec<Finding>,
    without_history: HashSet<String>,
}

impl Verdict {
    pub fn new(most: usize) -> Self {
        Self { most, errors: Vec::new(), warnings: Vec::new(), without_history: HashSet::default() }
    }

    /// Of equal warnings that history is lacking, one is enough.
    pub fn extend(&mut self, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            let kept = if finding.level == Level::Error { &mut self.errors } else { &mut self.warnings };
            if finding.code != Code::NoHistory || self.without_history.insert(finding.message.clone()) {
                kept.push(finding);
            }
            if kept.len() / 2 > self.most {
                keep_first(kept, self.most);
            }
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Errors first, then in the order of the edits.
    pub fn finish(mut self) -> Vec<Finding> {
        keep_first(&mut self.errors, self.most);
        keep_first(&mut self.warnings, self.most);
        self.errors.append(&mut self.warnings);
        self.errors
    }
}

fn keep_first(findings: &mut Vec<Finding>, most: usize) {
    findings.sort_by_key(|finding| finding.edit);
    findings.truncate(most);
}
