//! The only door to data. This file lists the whole public interface; nothing behind it prints.
//!
//! ```no_run
//! # use keybridge::backend::{LoadRequest, Workspace};
//! let mut backend = Workspace::open(".".as_ref(), None)?.connect()?;
//! let runs = backend.load_all(&LoadRequest::default())?;
//! # Ok::<(), keybridge::error::Error>(())
//! ```
//!
//! Each folder uses only those below it:
//!
//! ```text
//! reconcile, publishing        a month's totals; other databases that follow this one
//! translating                  another job's file with warehouse IDs
//! report, browse               answers that only read
//! commit                       from a requested change to the log
//! upgrade, verify              setting up and upgrading; computing everything afresh
//! mending, held, matching,     each kind of change
//! apply, history, edit, undo, retention
//! change                       what all changes share
//! load                         runs
//! ranges                       ranges against history
//! placing                      runs the model's place step, and stores the result
//! workspace                    the folder, the connection and its locks
//! schema                       generated tables and views
//! tables                       a module per table, with its queries
//! ```
//!
//! SQL stands only in `tables`, `schema` and `browse`, and business rules only in [`crate::model`].

mod apply;
mod browse;
mod change;
mod commit;
mod edit;
mod held;
mod history;
mod load;
mod matching;
mod mending;
mod placing;
mod publishing;
mod ranges;
mod reconcile;
mod report;
mod retention;
mod schema;
mod tables;
mod translating;
mod undo;
mod upgrade;
mod verify;
mod workspace;

use std::path::Path;
use std::sync::Arc;

pub use crate::config::editing::{FeedText, Holds};
pub use browse::change_table::{BECOMES, columns_of};
pub use browse::content::{Content, Currency, amounts_in_words};
pub use browse::export_target::ExistingFile;
pub use browse::query::{Dataset, GridColumn, Offset, Page, Query, Sort};
pub use browse::sums::{Grouping, Total};
pub use browse::trends::{FeedTrend, HeldMoney, PastRun, Trends};
pub use change::entry::LoggedEdit;
pub use change::file_encoding::line_as_read;
pub use change::import_options::ImportOptions;
pub use change::import_options::OurColumn;
pub use change::outcome::Outcome;
pub use commit::add_feed::{AddedFeed, add_feed};
pub use commit::proposals::Proposal;
pub use commit::request::{Change, Intent};
pub use edit::stage::{Class, Staged, Staging, unread_warning};
pub use held::collisions::{Collision, CollisionAnswer, CollisionId};
pub use held::notes::{HeldNote, HeldNotes};
pub use history::files::HistoryCountry;
pub use load::rejected::Reject;
pub use load::request::{LoadRequest, Run};
pub use matching::coverage::{Coverage, Share};
pub use matching::deciding::{MatchAnswer, MatchDecision};
pub use matching::doubt::Likeness;
pub use matching::queue::{MatchCandidate, MatchQueue, MatchRequest, ProposedMatch};
pub use matching::sides::{MatchScope, PairedCell};
pub use mending::choosing::Mendable;
pub use placing::preview::{Flow, Preview};
pub use publishing::outcome::{PublishRequest, Published, PublishedTable, Reshaping};
pub use publishing::targets::{Lag, TargetStanding};
pub use ranges::line::{NumberLine, RangeUse};
pub use ranges::search::{Block, Depth, RangeAnswer, RangeQuery, Verdict};
pub use ranges::taken::Hit;
pub use reconcile::drill::FigureRows;
pub use reconcile::groups::{Group, ReconcileRequest, Reconciliation};
pub use report::catalog::{Catalog, DomainInfo, FeedInfo, NamedId};
pub use report::explain::{Meaning, Side};
pub use report::file_states::{FileState, SourceFile};
pub use report::held_groups::{HeldCounts, HeldGroup, HeldTotal};
pub use report::row_history::RowEvent;
pub use report::run_changes::{ChangedRow, RunChanges};
pub use report::status::{StatusItem, Topic};
pub use report::trace::{RowState, TracedMend, TracedRow};
pub use retention::erase_plan::{EraseRequest, ErasedRecords};
pub use retention::purge::Purged;
pub use schema::roles::Roles;
pub use tables::meta::FORMAT;
pub use translating::output::TranslateTo;
pub use translating::request::{CountryFrom, TranslateRequest, YearFrom};
pub use translating::translator::Translated;
pub use upgrade::connect::{Preparation, Use};
pub use upgrade::upgrading::Upgrade;
pub use verify::compare::Verification;
pub use workspace::first_draft::{new_feed_text, stored_feed_text};
pub use workspace::location::Workspace;
pub use workspace::scaffold::{TrialDefinition, feed_name_for};
pub use workspace::scaffold::{init, propose_feed, sample_feed};
pub use workspace::steps::SetUpState;

use self::ranges::usage::KnownUsage;
use self::workspace::session::Session;
pub use crate::config::proposal::{FeedProposal, Link, NewFeed, Question, QuestionTopic};
use crate::error::Result;
use crate::export::SheetWriter;
pub use crate::export::guard;
pub use crate::model::amounts::Amounts;
pub use crate::model::diff::Counts;
pub use crate::model::filter::filter_term;
use crate::model::finding::Finding;
pub use crate::model::guard::Guard;
pub use crate::model::reconcile::{Dimension, Figure};
pub use crate::model::release::HeldAction;
pub use crate::model::selection::{HeldIn, HeldSelection};
use crate::model::steward::{Edit, RangeCells, StewardTable};
use crate::model::types::{FeedName, NewId, WarehouseId};
use crate::model::value::Text;
use crate::progress::Watch;
pub use crate::progress::{Cancel, Progress};
pub use crate::read::{Input, Sample, TellingLine, is_connection_string, typed_value};

/// One connection. Every method blocks. After a lost connection, the next call connects again by itself.
pub struct Backend {
    session: Session,
    /// What connecting had to do to the database.
    pub preparation: Preparation,
    usage: KnownUsage,
}

/// Connecting.
impl Workspace {
    /// Connects to write.
    pub fn connect(&self) -> Result<Backend> {
        self.connect_for(Use::Write, Cancel::default(), |_| {})
    }

    /// `cancel` and `progress` are as for [`Backend::watch`], and already follow an upgrade.
    pub fn connect_for(
        &self,
        purpose: Use,
        cancel: Cancel,
        progress: impl Fn(Progress) + Send + Sync + 'static,
    ) -> Result<Backend> {
        let watch = Watch { cancel, progress: Arc::new(progress) };
        let (session, preparation) = upgrade::connect::open_session(self, purpose, watch)?;
        Ok(Backend { session, preparation, usage: KnownUsage::default() })
    }
}

/// The connection.
impl Backend {
    /// Who hears of the following calls' progress, and who may stop them. A `Cancel` stays cancelled: use a new one per job.
    pub fn watch(&mut self, cancel: Cancel, progress: impl Fn(Progress) + Send + Sync + 'static) {
        self.session.store.set_watch(Watch { cancel, progress: Arc::new(progress) });
    }

    /// Grows with every commit and run, by anyone. Cheap enough to poll.
    pub fn revision(&mut self) -> Result<i64> {
        self.session.read(|tx| Ok(tx.revision))
    }

    /// The script that gives the three roles their rights on this database as it stands. Nothing is run.
    pub fn grants(&mut self, roles: &Roles) -> Result<String> {
        self.session.read(|tx| schema::roles::grants(tx, roles))
    }
}

/// Loads.
impl Backend {
    /// One run, or for slices and snapshots one per new file. A run that is refused, or whose source cannot be read, is
    /// `Ok` with its `refusal`.
    pub fn load(&mut self, request: &LoadRequest) -> Result<Vec<Run>> {
        load::loader::load(&mut self.session, request)
    }

    /// Loads every feed that has a source, masters and parents first, each as `options` say but for their feed.
    /// A refused feed stops no other. On PostgreSQL unrelated feeds load side by side; the runs are in the feeds' order.
    pub fn load_all(&mut self, options: &LoadRequest) -> Result<Vec<Run>> {
        load::all_feeds::load_all(&mut self.session, options)
    }

    /// The request that repeats a refused run with its guard lifted.
    pub fn confirmation(&mut self, run: i64) -> Result<LoadRequest> {
        self.session.read(|tx| load::run_record::confirmation(tx, run))
    }

    /// The first `limit` rows that a run changed, and the count and amounts of all.
    pub fn run_changes(&mut self, run: i64, limit: usize) -> Result<RunChanges> {
        self.session.read(|tx| report::run_changes::run_changes(tx, run, limit))
    }

    /// Each file that a source finds now, and what has become of it. Reads every one of them.
    pub fn file_states(&mut self) -> Result<Vec<SourceFile>> {
        let (latest, folder) = (self.session.latest_config()?, self.session.workspace.folder().to_owned());
        self.session.read(|tx| report::file_states::file_states(tx, &folder, &latest))
    }

    /// Drops what the ODS has held for longer than each feed's `keep`.
    pub fn purge(&mut self, only: Option<&FeedName>, dry_run: bool) -> Result<Vec<Purged>> {
        retention::purge::purge(&mut self.session, only, dry_run)
    }
}

/// Publishing. It writes nothing to the warehouse.
impl Backend {
    /// One answer per target. One that fails is `Ok` with its `error`, and stops no other.
    pub fn publish(&mut self, request: &PublishRequest) -> Result<Vec<Published>> {
        publishing::publisher::publish(&mut self.session, request)
    }

    /// Connects to each target, and says how far behind it is.
    pub fn targets(&mut self) -> Result<Vec<TargetStanding>> {
        publishing::targets::standings(&mut self.session)
    }
}

/// Changes.
impl Backend {
    /// With `dry_run`, the review: findings and preview. A blocked change is `Ok`, with `blocked` set.
    pub fn commit(&mut self, change: &Change, intent: &Intent) -> Result<Outcome> {
        commit::committing::commit(&mut self.session, change, intent)
    }

    /// The findings that these edits would get, each with its `edit`, without taking the lock: for forms and drafts.
    pub fn check(&mut self, edits: &[Edit]) -> Result<Vec<Finding>> {
        self.session.read(|tx| edit::review::findings_of(tx, edits))
    }

    /// Reads a file or a paste into edits; writes nothing.
    pub fn stage(&mut self, table: StewardTable, input: &Input, options: &ImportOptions) -> Result<Staging> {
        self.session.read(|tx| edit::stage::stage(tx, table, input, options))
    }

    /// The encoding that an import form proposes; none where the file leaves no choice.
    pub fn proposed_encoding(&mut self, file: &Path, feed: Option<&FeedName>) -> Result<Option<String>> {
        change::file_encoding::proposed_encoding(&mut self.session, file, feed)
    }

    /// Open proposals, each with the preview that its author saw.
    pub fn proposals(&mut self) -> Result<Vec<Proposal>> {
        self.session.read(commit::proposals::open_proposals)
    }

    /// Checks the proposal again on the state of this moment. `intent.reason` is the comment.
    pub fn approve(&mut self, proposal: i64, intent: &Intent) -> Result<Outcome> {
        commit::proposals::approve(&mut self.session, proposal, intent)
    }

    pub fn reject(&mut self, proposal: i64, intent: &Intent) -> Result<()> {
        commit::proposals::reject(&mut self.session, proposal, intent)
    }

    /// Compares the warehouse with what history, the ODS and the steward tables give.
    pub fn verify(&mut self) -> Result<Verification> {
        verify::compare::verify(&mut self.session)
    }

    /// Makes every view and country table what it should be. The ODS and the legacy rows are only read.
    pub fn rebuild(&mut self, dry_run: bool) -> Result<Verification> {
        verify::compare::rebuild(&mut self.session, dry_run)
    }
}

/// Reports.
impl Backend {
    /// `FirstHits`: loads, late feeds, held rows and proposals, at once. `Whole` adds IDs and ranges, which may scan.
    pub fn status(&mut self, depth: Depth) -> Result<Vec<StatusItem>> {
        let latest = self.session.latest_config()?;
        self.session.read(|tx| report::status::status(tx, &latest, &mut self.usage, depth))
    }

    /// Gives `each` the groups of held and rejected rows, of one feed or of all.
    pub fn held(&mut self, only: Option<&FeedName>, each: impl FnMut(HeldGroup) -> Result<()>) -> Result<HeldCounts> {
        self.session.read(|tx| report::held_groups::each_held_group(tx, only, each))
    }

    /// Source rows that are held or rejected.
    pub fn held_count(&mut self) -> Result<u64> {
        self.session.read(report::held_groups::count_held)
    }

    /// The first `limit` colliding IDs among these rows, and how many there are.
    pub fn collisions(&mut self, selections: &[HeldSelection], limit: usize) -> Result<(Vec<Collision>, u64)> {
        self.session.read(|tx| held::collisions::first_collisions(tx, selections, limit))
    }

    /// What an ID, old or new, means in each country. Also takes the views' forms `DE:1001` and `DE:2019:100`.
    pub fn explain(&mut self, typed: &str) -> Result<Vec<Meaning>> {
        self.session.read(|tx| report::explain::explain(tx, typed))
    }

    /// Writes a file again with each row's country and warehouse ID, as a load would find them.
    pub fn translate(&mut self, request: &TranslateRequest, to: &TranslateTo) -> Result<Translated> {
        translating::translator::translate(&mut self.session, request, to)
    }

    /// The source rows of any feed that have this key, or whose key starts with it.
    pub fn trace(&mut self, typed: &str) -> Result<Vec<TracedRow>> {
        self.session.read(|tx| report::trace::trace(tx, typed))
    }

    /// The names that forms offer.
    pub fn catalog(&mut self) -> Result<Catalog> {
        report::catalog::catalog(&mut self.session)
    }

    /// IDs that start as typed, the exact match first, with their names. All three texts are as a form has them.
    pub fn complete_id(
        &mut self,
        domain: &str,
        country: &str,
        side: Side,
        typed: &str,
        limit: usize,
    ) -> Result<Vec<NamedId>> {
        self.session.read(|tx| report::catalog::complete_id(tx, domain, country, side, typed, limit))
    }
}

/// Mends, notes and one row's past. A mend is committed as [`Change::Mend`].
impl Backend {
    pub fn mendable(&mut self, selections: &[HeldSelection]) -> Result<Mendable> {
        self.session.read(|tx| mending::choosing::mendable(tx, selections))
    }

    /// The change whose undo takes this cell's mend back.
    pub fn change_of_mend(&mut self, feed: &FeedName, key: &str, column: &str) -> Result<Option<i64>> {
        self.session.read(|tx| report::row_history::change_of_mend(tx, feed, key, column))
    }

    pub fn held_notes(&mut self) -> Result<HeldNotes> {
        self.session.read(HeldNotes::read)
    }

    /// What is not given stays, and an empty text removes. Returns the number of groups.
    pub fn note_held(
        &mut self,
        groups: &[HeldSelection],
        note: Option<&str>,
        owner: Option<&str>,
        dry_run: bool,
    ) -> Result<u64> {
        self.session.check_may_change()?;
        self.session.locked_for(
            "writing a note",
            |definition| tables::locks::for_change(definition, []),
            |session| {
                session.write(|tx| {
                    let count = held::notes::write(tx, groups, note, owner)?;
                    if !dry_run {
                        tx.keep();
                    }
                    Ok(count)
                })
            },
        )
    }

    /// Every logged change to a row of a steward table, oldest first.
    pub fn row_history(&mut self, table: StewardTable, row: &[Text]) -> Result<Vec<RowEvent>> {
        self.session.read(|tx| report::row_history::row_history(tx, table, row))
    }
}

/// Matching. Its answers are committed as [`Change::Matches`].
impl Backend {
    /// Reads both sides whole, and writes nothing.
    pub fn match_queue(&mut self, request: &MatchRequest) -> Result<MatchQueue> {
        let memory = Some(self.session.workspace.memory).filter(|_| self.session.workspace.is_memory_chosen);
        self.session.read(|tx| matching::queue::match_queue(tx, request, memory))
    }

    /// Whether the queue of all domains takes so little work that it may be computed unasked.
    pub fn matching_is_quick(&mut self) -> Result<bool> {
        self.session.read(matching::queue::is_quick)
    }

    /// An old and a new record, column by column.
    pub fn paired_cells(
        &mut self,
        scope: &MatchScope,
        old_id: &WarehouseId,
        new_id: &NewId,
    ) -> Result<Vec<PairedCell>> {
        self.session.read(|tx| matching::sides::paired_cells(tx, scope, old_id, new_id))
    }

    /// The master that rows with an unknown code most look like.
    pub fn suggest_for_code(&mut self, rows: &HeldSelection) -> Result<Option<MatchCandidate>> {
        self.session.read(|tx| matching::codes::suggestion(tx, rows))
    }

    /// The mapped share of historic IDs and money, by domain and country. Scans the legacy facts.
    pub fn coverage(&mut self) -> Result<Vec<Coverage>> {
        self.session.read(matching::coverage::coverage)
    }
}

/// Month end. Each call reads the whole feed.
impl Backend {
    pub fn reconcile(&mut self, request: &ReconcileRequest) -> Result<Reconciliation> {
        self.session.read(|tx| reconcile::groups::reconcile(tx, request))
    }

    /// Reconciles, and writes the result of that same moment: a workbook if the name ends in `.xlsx`, else CSV.
    pub fn save_reconciliation(
        &mut self,
        request: &ReconcileRequest,
        file: &Path,
        existing: ExistingFile,
    ) -> Result<Reconciliation> {
        self.check_export_target(file, existing)?;
        self.session.read(|tx| {
            let totals = reconcile::groups::reconcile(tx, request)?;
            reconcile::statement::save(tx, &totals, file).map(|()| totals)
        })
    }

    pub fn rows_behind(&mut self, totals: &Reconciliation, group: &Group, figure: Figure) -> Result<FigureRows> {
        self.session.read(|tx| reconcile::drill::rows_behind(tx, totals, group, figure))
    }
}

/// Ranges. Faulty bounds are a `Usage` error.
impl Backend {
    pub fn check_range(&mut self, query: &RangeQuery, depth: Depth) -> Result<RangeAnswer> {
        self.session.read(|tx| ranges::search::check_range(tx, &query.range(tx)?, depth))
    }

    /// The lowest free block at or after `scope.from` (empty: the start); `scope.to` is not looked at.
    pub fn suggest_range(&mut self, scope: &RangeQuery, size: u128) -> Result<Block> {
        self.session.read(|tx| ranges::search::suggest_block(tx, scope, size))
    }

    /// The row of a new range on that block, still without its name. Nothing is written.
    pub fn allocation(&mut self, scope: &RangeQuery, size: u128) -> Result<RangeCells> {
        self.session.read(|tx| ranges::search::allocation(tx, scope, size))
    }

    /// A typed range's bounds as the warehouse would store them; none for bounds with letters.
    pub fn stored_bounds(&mut self, query: &RangeQuery) -> Result<Option<(u128, u128)>> {
        self.session.read(|tx| Ok(query.range(tx)?.span.numbers()))
    }

    /// The line spans the history, the ranges and `also`, a typed range's bounds as `stored_bounds` gives them.
    pub fn number_line(&mut self, domain: &str, buckets: usize, also: Option<(u128, u128)>) -> Result<NumberLine> {
        self.session.read(|tx| ranges::line::number_line(tx, &mut self.usage, domain, buckets, also))
    }
}

/// Grids.
impl Backend {
    pub fn page(&mut self, query: &Query, offset: Offset, limit: usize) -> Result<Page> {
        match &query.dataset {
            Dataset::Given(page) => page.part(query, offset, limit),
            _ => self.session.read(|tx| browse::paging::page(tx, query, offset, limit)),
        }
    }

    pub fn count(&mut self, query: &Query) -> Result<u64> {
        match &query.dataset {
            Dataset::Given(page) => Ok(page.matching(query)?.len() as u64),
            _ => self.session.read(|tx| browse::paging::count(tx, query)),
        }
    }

    /// The 500 commonest values.
    pub fn value_counts(&mut self, query: &Query, column: &str) -> Result<Vec<(Text, u64)>> {
        self.session.read(|tx| browse::paging::value_counts(tx, query, column))
    }

    /// To a workbook or Parquet if the name ends in `.xlsx` or `.parquet`, else to CSV. Returns the number of rows.
    pub fn export(&mut self, query: &Query, file: &Path, existing: ExistingFile) -> Result<u64> {
        self.check_export_target(file, existing)?;
        self.session.read(|tx| browse::paging::export(tx, query, |columns| SheetWriter::create(file, columns)))
    }

    /// As CSV.
    pub fn export_to_stdout(&mut self, query: &Query) -> Result<u64> {
        self.session.read(|tx| browse::paging::export(tx, query, SheetWriter::to_stdout))
    }

    /// The stored definition, as the text of a `keybridge.toml`. It names no database.
    pub fn definition_text(&mut self) -> Result<String> {
        self.session.read(|tx| tx.layout.config.file_text())
    }

    /// Writes that text to a file, which may be the `keybridge.toml` of a folder that has none.
    pub fn export_definition(&mut self, file: &Path, existing: ExistingFile, dry_run: bool) -> Result<()> {
        browse::export_target::check_definition_target(&mut self.session, file, existing)?;
        let text = self.definition_text()?;
        if dry_run { Ok(()) } else { crate::export::write_text(file, &text) }
    }

    /// Refuses a file that the export may not write.
    pub fn check_export_target(&mut self, file: &Path, existing: ExistingFile) -> Result<()> {
        browse::export_target::check_export_target(&mut self.session, file, existing)
    }

    /// Refuses a name that is never written: that of the database, the definition, or a feed's extract.
    pub fn export_would_replace(&mut self, file: &Path) -> Result<bool> {
        browse::export_target::export_would_replace(&mut self.session, file)
    }
}

/// Sums, panes and the overview.
impl Backend {
    /// A row for each value of a column and each currency, with its count and its exact sums. Reads every row.
    pub fn grouped(&mut self, query: &Query, by: &Grouping) -> Result<Page> {
        self.session.read(|tx| browse::paging::grouped(tx, query, by))
    }

    /// A logged change's first rows, with the names behind their IDs.
    pub fn first_edits(&mut self, change: i64, limit: usize) -> Result<Vec<LoggedEdit>> {
        self.session.read(|tx| browse::change_table::first_edits(tx, change, limit))
    }

    /// These edits, with the names behind their IDs.
    pub fn with_names(&mut self, edits: &[LoggedEdit]) -> Result<Vec<LoggedEdit>> {
        self.session.read(|tx| browse::change_table::with_names(tx, edits.to_vec()))
    }

    /// Each feed's recent runs, and the held money by its age. Reads no feed's rows.
    pub fn trends(&mut self) -> Result<Trends> {
        self.session.read(browse::trends::trends)
    }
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

    /// As [`propose_feed`], for this connection's workspace.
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
