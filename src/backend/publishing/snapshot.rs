//! One moment of the warehouse, read without keeping any writer waiting.
//!
//! To a snapshot of PostgreSQL's, a table that has since been made anew or truncated looks empty. Publishing that
//! would empty the reports, so such a reading is thrown away.

use std::time::Duration;

use crate::backend::tables::commits::{self, Moment};
use crate::backend::tables::transaction::Tx;
use crate::backend::workspace::session::Session;
use crate::db::Dialect;
use crate::error::{Error, Result};
use crate::publish::target::{Fault, Sent};

const READ_AGAIN_FOR: Duration = Duration::from_secs(600);

/// What a reading rests on.
struct Seen {
    moment: Moment,
    empty_adoptions: Vec<String>,
}

pub fn read<T>(session: &mut Session, work: impl FnOnce(&mut Tx<'_>) -> Sent<T>) -> Sent<T> {
    if session.store.dialect == Dialect::Sqlite {
        return session.read(|tx| Ok(work(tx)))?;
    }
    let mut seen = None;
    let reading = |session: &mut Session| {
        session.read(|tx| {
            let moment = commits::moment(tx.store, tx.revision)?;
            seen.insert(Seen { moment, empty_adoptions: Vec::new() }).empty_adoptions = empty_adoptions(tx)?;
            Ok(work(tx))
        })
    };
    // Citus's nodes share no snapshot.
    let done = match session.read(|tx| Ok(tx.layout.definition().citus))? {
        true => session.locked("publishing", reading),
        false => reading(session),
    };
    // An error counts no more than a result, since a table or a column may have gone meanwhile.
    let is_outdated = seen.map_or(Ok(false), |seen| session.read(|tx| seen.is_outdated(tx)));
    if matches!(is_outdated, Ok(true)) {
        let error = Error::environment("the warehouse's tables were reshaped or refilled while they were read")
            .hint("nothing was published; try again");
        return Err(Fault { error, retry_for: READ_AGAIN_FOR });
    }
    let done = done??;
    is_outdated?;
    Ok(done)
}

impl Seen {
    fn is_outdated(&self, tx: &mut Tx<'_>) -> Result<bool> {
        // Whatever makes tables anew touches everything.
        if tx.revision != self.moment.revision
            && commits::touched_since(tx.store, &self.moment, tx.revision, 0)?.is_everything()
        {
            return Ok(true);
        }
        Ok(!self.empty_adoptions.is_empty() && empty_adoptions(tx)? != self.empty_adoptions)
    }
}

/// The adopted tables without a row.
fn empty_adoptions(tx: &mut Tx<'_>) -> Result<Vec<String>> {
    let (layout, mut empty) = (tx.layout.clone(), Vec::new());
    for (feed, country) in layout.adoptions.keys() {
        let rows = layout.legacy_rows(layout.feed(feed)?, country);
        if !tx.store.any(&format!("{rows} t"), &[])? {
            empty.push(rows);
        }
    }
    Ok(empty)
}
