//! One publish from its lock to its commit, and again after a fault that may pass.

use std::time::{Duration, Instant};

use super::comparison::{Comparison, Theirs};
use super::outcome::{PublishRequest, Published, PublishedTable, Reshaping};
use super::state::TargetState;
use super::tables::{SourceTable, tables_of};
use super::targets::{address, publications};
use super::{master_keys, snapshot};
use crate::backend::tables::adopted_names::{self, Astray};
use crate::backend::tables::transaction::Tx;
use crate::backend::workspace::session::Session;
use crate::config::{Destination, FILE_NAME, Publication};
use crate::db::Database;
use crate::error::{Error, ErrorKind, Result};
use crate::model::publishing::touched::{Scope, Touched};
use crate::model::value::Text;
use crate::model::words::{did_you_mean, quoted};
use crate::progress::Progress;
use crate::publish::Address;
use crate::publish::target::{Fault, GROUP, HASH, ROW, Sent, Target, TargetTable};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);

/// A target that fails stops no other.
pub fn publish(session: &mut Session, request: &PublishRequest) -> Result<Vec<Published>> {
    let all = publications(session)?;
    let is_asked_for = |one: &&Publication| request.name.as_ref().is_none_or(|name| *name == one.name);
    let chosen: Vec<_> = all.iter().filter(is_asked_for).collect();
    if chosen.is_empty() {
        let name = request.name.as_deref().unwrap_or_default();
        let message = request.name.as_ref().map_or("to publish to".into(), |name| quoted(name));
        let hint =
            did_you_mean(name, all.iter().map(|one| one.name.as_str()), "add [publish.bi] with url_env = \"BI_URL\"");
        return Err(Error::usage(format!("there is no target {message}")).at(FILE_NAME).hint(hint));
    }
    // A mistyped --database must not empty the reports.
    if session.read(|tx| Ok(tx.revision))? == 0 {
        return Err(Error::refused("the warehouse is empty, so there is nothing to publish")
            .at(session.workspace.database_name())
            .hint("is this the right database?"));
    }
    let publish_one = |publication: &Publication| {
        with_retries(session, publication, request).unwrap_or_else(|error| Published {
            target: publication.name.clone(),
            error: Some(about(publication, error)),
            ..Published::default()
        })
    };
    Ok(chosen.into_iter().map(publish_one).collect())
}

fn about(publication: &Publication, error: Error) -> Error {
    let place = error.place.as_ref().map(|place| format!(", {place}")).unwrap_or_default();
    let error = error.at(format!("publish.{}{place}", publication.name));
    match error.kind {
        ErrorKind::InDoubt => error.hint("the target is whole, as it was before or after: publish again"),
        _ => error,
    }
}

fn with_retries(session: &mut Session, publication: &Publication, request: &PublishRequest) -> Result<Published> {
    let mut address = address(publication, session.workspace.folder())?;
    // Only looking must make no file, so an empty database stands in for a target that is not there.
    let scratch = (!request.sends() && address.is_absent()).then(tempfile::tempdir).transpose();
    let scratch = scratch.map_err(|error| Error::environment(format!("cannot make a temporary folder: {error}")))?;
    if let Some(folder) = &scratch {
        address = Address::Database(Database::Sqlite(folder.path().join("empty.db")));
    }
    let (mut first, mut pause, mut in_doubt) = (None, FIRST_PAUSE, None);
    let mut warnings = Vec::new();
    loop {
        let Fault { error, retry_for } = match attempt(session, &address, publication, request) {
            Ok(published) => return Ok(Published { warnings: [warnings, published.warnings].concat(), ..published }),
            Err(fault) => fault,
        };
        if error.kind == ErrorKind::InDoubt {
            in_doubt = Some(error.clone());
        }
        // A later error would say that nothing was changed.
        let last_word = |error: Error| in_doubt.clone().unwrap_or(error);
        if first.get_or_insert_with(Instant::now).elapsed() + pause > retry_for {
            return Err(last_word(error));
        }
        warnings = vec![format!("tried again after: {}", error.message)];
        let watch = &session.store.watch;
        (watch.progress)(Progress::Waiting { holder: format!("{} ({})", publication.name, error.message) });
        let until = Instant::now() + pause;
        while Instant::now() < until {
            watch.cancel.check().map_err(last_word)?;
            std::thread::sleep(Duration::from_millis(20));
        }
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}

fn attempt(
    session: &mut Session,
    address: &Address,
    publication: &Publication,
    request: &PublishRequest,
) -> Sent<Published> {
    let mut target = address.open(&publication.schema, session.workspace.memory / 4, &session.store.watch)?;
    // The lock comes before the snapshot, or a publish that waited would put an older moment over a newer one.
    target.begin()?;
    let stored = TargetState::read(target.as_mut(), &publication.name)?;
    let mut publisher = Publisher {
        target: target.as_mut(),
        publication,
        request,
        was: stored.clone().unwrap_or_default(),
        published: Published { target: publication.name.clone(), ..Published::default() },
    };
    let state = snapshot::read(session, |tx| publisher.compare(tx))?;
    let Publisher { mut published, was, .. } = publisher;
    if request.sends() {
        for table in published.tables.iter().filter(|table| table.differs()) {
            session.store.watch.working(&format!("storing {}", table.table), (0, 0), 0)?;
            match state.table(&table.table) {
                Some(shape) => target.apply(shape)?,
                None => target.drop_table(&table.table)?,
            }
        }
        if published.differs() || state != (TargetState { at: state.at.clone(), ..was }) {
            state.commit(target.as_mut(), &publication.name)?;
        }
    } else if request.verify && !request.dry_run && published.differs() && stored.is_some() {
        // A login that may only read must still learn what differs.
        match (TargetState { doubted: true, ..was }).commit(target.as_mut(), &publication.name) {
            Err(Fault { error, retry_for }) if retry_for.is_zero() && error.kind == ErrorKind::Environment => {
                published.is_unrecorded = true;
                published.warnings.push(format!(
                    "the next publish will not mend changes made in the target, since it cannot note them: {}",
                    error.message
                ));
            }
            noted => noted?,
        }
    }
    Ok(published)
}

struct Publisher<'a> {
    target: &'a mut dyn Target,
    publication: &'a Publication,
    request: &'a PublishRequest,
    was: TargetState,
    published: Published,
}

impl Publisher<'_> {
    /// Stages all that differs from this moment of the warehouse. Returns the state that goes with it.
    fn compare(&mut self, tx: &mut Tx<'_>) -> Sent<TargetState> {
        // Loaded rows would be sent a second time, as history.
        if let Some(finding) = adopted_names::astray(tx.store, &tx.layout, |astray| *astray != Astray::Gone)?.pop() {
            return Err(finding.into_refusal().into());
        }
        let tables = tables_of(&tx.layout, self.publication)?;
        // Every name is looked at before any work is done.
        let found: Vec<_> = tables.iter().map(|table| self.as_found(&table.shape.name)).collect::<Sent<_>>()?;
        let shapes = tables.iter().map(|table| table.shape.clone()).collect();
        let mut state = TargetState { at: tx.now.clone(), tables: shapes, doubted: false, ..self.was.clone() };
        let touched = state.advance(tx, |feed| tables.iter().any(|table| table.feed.as_deref() == Some(feed)))?;
        for (table, found) in tables.iter().zip(found) {
            self.compare_table(tx, table, found.as_ref(), &touched)?;
        }
        for TargetTable { name, .. } in self.was.tables.clone() {
            let is_ours = |columns: Vec<Text>| has_mark(&columns);
            if state.table(&name).is_none() && self.target.column_names(&name)?.is_some_and(is_ours) {
                let dropped = self.counts_of(&name, Some(Reshaping::Dropped));
                self.published.tables.push(dropped);
            }
        }
        Ok(state)
    }

    fn counts_of(&self, table: &Text, shape: Option<Reshaping>) -> PublishedTable {
        PublishedTable {
            target: self.publication.name.clone(),
            table: table.clone(),
            shape,
            ..PublishedTable::default()
        }
    }

    /// The table with those of our columns that it still has. One that this name did not make is refused.
    fn as_found(&mut self, name: &str) -> Sent<Option<TargetTable>> {
        let Some(columns) = self.target.column_names(name)? else { return Ok(None) };
        let Some(mut table) = self.was.table(name).filter(|_| has_mark(&columns)).cloned() else {
            return Err(self.not_ours(name)?.into());
        };
        table.columns.retain(|column| columns.iter().any(|name| name.eq_ignore_ascii_case(&column.name)));
        Ok(Some(table))
    }

    fn not_ours(&mut self, table: &str) -> Sent<Error> {
        let Publication { name: target, schema, destination, .. } = self.publication;
        let found = match destination {
            Destination::Folder(folder) => format!("a file {folder}/{schema}/{table}.parquet"),
            Destination::UrlIn(_) => format!("a table {schema}.{table} (on SQLite {schema}_{table})"),
        };
        let hint = match TargetState::maker_of(self.target, table)?.filter(|maker| maker != target) {
            Some(maker) => {
                format!("publish.{maker} made it: give this target that name again, or choose another `schema`")
            }
            None => "keybridge leaves it alone: rename or drop it, or choose another `schema`".into(),
        };
        Ok(Error::refused(format!("the target has {found} that publish.{target} did not make")).hint(hint))
    }

    fn compare_table(
        &mut self,
        tx: &mut Tx<'_>,
        table: &SourceTable,
        found: Option<&TargetTable>,
        touched: &Touched,
    ) -> Sent<()> {
        let (shape, sends) = (&table.shape, self.request.sends());
        let reshaping = match found {
            None => Some(Reshaping::Created),
            Some(found) => (found != shape).then_some(Reshaping::Altered),
        };
        let lost_a_column = found.is_some() && found != self.was.table(&shape.name);
        let reads_cells = self.request.verify || self.was.doubted || lost_a_column;
        let scope = match &table.feed {
            _ if reads_cells || reshaping.is_some() || touched.is_everything() => Scope::Whole,
            Some(feed) => touched.scope(feed),
            None => Scope::Some { keys: Vec::new(), legacy: Default::default() },
        };
        match found {
            None if sends => self.target.create(shape)?,
            Some(found) if sends && found != shape => self.target.alter(found, shape)?,
            _ => {}
        }
        let theirs = match found.map(|found| if sends { shape } else { found }) {
            None => Theirs::Nothing,
            Some(standing) if reads_cells => Theirs::Cells(standing),
            Some(standing) => Theirs::Marks(standing),
        };
        let mut counts = self.counts_of(&shape.name, reshaping);
        // Stand-ins follow the rows of other feeds, so any change may move them.
        if !(scope.is_empty() && touched.is_empty()) {
            let has_new_hashed_key =
                Comparison { table, scope: &scope, theirs, sends }.run(tx, self.target, &mut counts)?;
            if has_new_hashed_key || self.request.verify {
                self.published.warnings.extend(master_keys::check(tx, table)?);
            }
        }
        self.published.tables.push(counts);
        Ok(())
    }
}

fn has_mark(columns: &[Text]) -> bool {
    [GROUP, ROW, HASH].iter().all(|mark| columns.iter().any(|column| column == mark))
}
