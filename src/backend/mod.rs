//! The only door to data: browse, check, commit, load, release, verify. Never prints.

mod browse;
mod change;
mod complete;
pub mod demo;
mod explain;
mod held;
mod layout;
mod load;
mod names;
mod ods;
mod placing;
mod ranges;
mod roles;
mod scaffold;
mod setup;
mod sort;
mod status;
mod store;
mod tables;
mod tally;
mod thread;
mod transaction;
mod upgrade;
mod verify;
mod watch;
mod workspace;

use std::sync::Arc;

pub use browse::{Dataset, ExistingFile, GridColumn, Offset, Page, Query, Sort, filter_term};
pub use change::{
    Change, Class, Collision, HeldAction, HistoryCountry, Intent, LoggedEdit, Outcome, Proposal, Shaping, Staged,
};
pub use change::{Staging, line_as_read, unread_warning};
pub use complete::{Catalog, DomainInfo, FeedInfo, NamedId};
pub use explain::{Meaning, Side};
pub use held::{HeldGroup, HeldReport, HeldSelection, HeldTotal};
pub use load::{LoadRequest, Reject, Run};
pub use placing::{Flow, Preview};
pub use ranges::{Block, Depth, Hit, NumberLine, RangeAnswer, RangeQuery, RangeUse, Verdict};
pub use roles::Roles;
pub use scaffold::{AddedFeed, add_feed, init, sample_feed};
pub use setup::{FORMAT, Preparation, Use};
pub use status::StatusItem;
pub use upgrade::Upgrade;
pub use verify::Verification;
pub use watch::{Cancel, Progress};
pub use workspace::Workspace;

pub use crate::config::template::NewFeed;
use crate::error::Result;
pub use crate::model::amounts::Amounts;
pub use crate::model::diff::Counts;
pub use crate::model::guard::Guard;
pub use crate::source::{Input, Sample, TellingLine, guard, is_connection_string, typed_value};

/// One connection. After a lost connection, the next call connects again by itself.
pub struct Backend {
    workspace: Workspace,
    store: store::Store,
    /// The author of changes: the database role, or on SQLite the operating system's user.
    user: String,
    /// What connecting had to do to the database.
    pub preparation: Preparation,
    state: Option<transaction::State>,
    usage: ranges::usage::KnownUsage,
    /// Holds the database that stands in for a SQLite file that is not there.
    _scratch: Option<tempfile::TempDir>,
}

impl Backend {
    fn new(workspace: Workspace, store: store::Store) -> Self {
        let user = store
            .role
            .clone()
            .or(workspace.user.clone())
            .unwrap_or_else(|| whoami::username().unwrap_or_else(|_| "unknown".into()));
        Self {
            workspace,
            store,
            user,
            preparation: Preparation::None,
            state: None,
            usage: ranges::usage::KnownUsage::default(),
            _scratch: None,
        }
    }

    /// Who hears of the following calls' progress, and who may stop them. A `Cancel` stays cancelled: use a new one per job.
    pub fn watch(&mut self, cancel: Cancel, progress: impl Fn(Progress) + Send + Sync + 'static) {
        self.store.set_watch(watch::Watch { cancel, progress: Arc::new(progress) });
    }

    /// Grows with every commit and run, by anyone. Cheap enough to poll.
    pub fn revision(&mut self) -> Result<i64> {
        self.read(|tx| Ok(tx.revision))
    }
}
