//! The keys that a run may have to change, with what is stored for them.

use crate::backend::placing::write::{Destinations, ReadBack};
use crate::backend::tables::layout::Layout;
use crate::backend::tables::ods;
use crate::backend::tables::portions::Portions;
use crate::db::{Batch, Store};
use crate::error::Result;
use crate::model::definition::{Feed, Kind};
use crate::model::diff::{self, Effect, Incoming, Stored};
use crate::model::value::Text;

/// Without a line, it is absent from a full extract.
pub struct Candidate {
    pub key: Text,
    pub line: Option<Incoming>,
    /// It is live, and inside the window.
    pub expected: bool,
}

/// For some candidates that follow each other.
pub struct Counterparts {
    /// What each of them does.
    pub effects: Vec<Effect>,
    /// The rows of those that are stored, in their order.
    pub stored: Vec<Stored>,
    pub destinations: Destinations,
}

impl Counterparts {
    /// For as many of the first candidates as fit in memory: stored rows may be far wider than the lines that replace
    /// them. In a `first_load` there are none to look for.
    pub fn read(
        store: &mut Store,
        layout: &Layout,
        feed: &Feed,
        candidates: &[Candidate],
        portions: &mut Portions,
        first_load: bool,
    ) -> Result<Self> {
        let (count, stored) = portions.read(candidates, |candidates, room| {
            let keys = candidates.iter().filter(|_| !first_load).map(|candidate| &candidate.key);
            ods::fetch_within(store, layout, feed, &Batch::singles(keys), room)
        })?;
        let (mut rows, mut effects, mut replaced) = (stored.iter().peekable(), Vec::with_capacity(count), Vec::new());
        for Candidate { key, line, .. } in &candidates[..count] {
            let row = rows.next_if(|stored| stored.row.key == *key);
            let effect = line.as_ref().map_or(Effect::Delete, |line| diff::effect(feed, line, row));
            // Texts are placed when all their languages are stored.
            if row.is_some() && effect.is_written() && feed.kind != Kind::Text {
                replaced.push(key);
            }
            effects.push(effect);
        }
        let destinations = Destinations::read(store, layout, feed, replaced, ReadBack::WithoutPast)?;
        Ok(Self { effects, stored, destinations })
    }
}
