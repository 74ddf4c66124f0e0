//! The calls that set a workspace up.

pub use super::workspace::first_draft::{new_feed_text, stored_feed_text};
pub use super::workspace::scaffold::{TrialDefinition, feed_name_for};
pub use super::workspace::steps::SetUpState;
use super::{Backend, FeedProposal, NewFeed, Sample, history, workspace};
pub use crate::config::editing::{FeedText, Holds};
use crate::error::Result;

/// One of the columns that an import fills.
#[derive(Clone, Debug)]
pub struct OurColumn {
    pub name: String,
    /// The header that fills it unasked, beside its name.
    pub header: String,
}

/// Setting up.
impl Backend {
    /// For a connection that lives long: takes up what has changed in `keybridge.toml`.
    pub fn notice_definition_edits(&mut self) {
        self.session.notice_edits();
    }

    pub fn set_up_state(&mut self) -> Result<SetUpState> {
        self.session.read(workspace::steps::state)
    }

    /// As [`super::propose_feed`], for this connection's workspace.
    pub fn propose_feed(&mut self, feed: &NewFeed<'_>, sample: &Sample) -> Result<FeedProposal> {
        Ok(FeedProposal::new(feed, sample, workspace::links::links(&self.session.workspace, sample)?))
    }

    pub fn feed_columns(&mut self, feed: &str) -> Result<Vec<OurColumn>> {
        self.session.read(|tx| {
            let columns = tx.layout.feed(feed)?.columns.iter();
            Ok(columns.map(|one| OurColumn { name: one.name.to_string(), header: one.header.to_string() }).collect())
        })
    }

    /// The columns of a table that could be adopted.
    pub fn table_columns(&mut self, table: &str) -> Result<Vec<String>> {
        self.session.read(|tx| {
            let table = history::adopt::find_table(tx, table)?;
            Ok(tx.store.fields(&table)?.iter().map(|field| field.name.to_string()).collect())
        })
    }
}
