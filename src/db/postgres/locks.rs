//! The writers' locks, as advisory locks of the session.
//!
//! A writer takes the whole warehouse's lock first: alone to exclude all, or shared if it goes on to take named ones.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::xxh3_64;

use super::Postgres;
use crate::db::{Engine, Locks};
use crate::error::Result;

/// "keyb" and "ridg". keybridge 0.1.0 takes this one alone for every write, and so still excludes all.
const WHOLE: Key = Key { class: 0x6b65_7962, id: 0x7269_6467 };
/// "kbnm"
const NAMED: u32 = 0x6b62_6e6d;
/// "kbtx"
const UNTIL_COMMIT: u32 = 0x6b62_7478;
/// How often a writer lets go of what it has, to wait with empty hands, before it keeps its place in each queue.
const POLITE_ROUNDS: usize = 4;
const ADVISORY_LOCKS: &str = "pg_catalog.pg_locks l LEFT JOIN pg_catalog.pg_stat_activity a ON a.pid = l.pid \
    WHERE l.locktype = 'advisory' AND l.objsubid = 2 \
    AND l.database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    class: u32,
    id: u32,
}

impl Key {
    /// Two names that share a key merely wait for each other.
    fn of(class: u32, name: &str) -> Self {
        Self { class, id: (xxh3_64(name.as_bytes()) >> 33) as u32 }
    }

    fn call(self, function: &str) -> String {
        format!("SELECT {function}({}, {})", self.class, self.id)
    }

    fn test(self) -> String {
        format!("CAST(l.classid AS bigint) = {} AND CAST(l.objid AS bigint) = {}", self.class, self.id)
    }
}

pub fn until_commit(name: &str) -> String {
    Key::of(UNTIL_COMMIT, name).call("pg_advisory_xact_lock")
}

impl Postgres {
    pub(super) fn take_locks(&mut self, locks: &Locks, holder: &str, waiting: &dyn Fn(String)) -> Result<()> {
        let introduction = "SELECT set_config('application_name', $1, false)";
        self.reconnecting(|postgres| postgres.value(introduction, &[holder.into()]))?;
        self.locked = true;
        let Locks::Named(names) = locks else { return self.wait_for(WHOLE, false, waiting) };
        self.wait_for(WHOLE, true, waiting)?;
        let keys: BTreeSet<Key> = names.iter().map(|name| Key::of(NAMED, name)).collect();
        // Whoever waited for one name with another in hand would hold up writers that have no need to wait.
        let mut in_hand = Vec::new();
        for _ in 0..POLITE_ROUNDS {
            let Some(busy) = self.try_each(&keys, &mut in_hand)? else { return Ok(()) };
            self.let_go(&mut in_hand)?;
            self.wait_for(busy, false, waiting)?;
            in_hand.push(busy);
        }
        // Against starving. All who wait with a name in hand take them in this one order, so none deadlocks.
        self.let_go(&mut in_hand)?;
        keys.into_iter().try_for_each(|key| self.wait_for(key, false, waiting))
    }

    /// Returns the first that another writer has.
    fn try_each(&mut self, keys: &BTreeSet<Key>, in_hand: &mut Vec<Key>) -> Result<Option<Key>> {
        for &key in keys {
            if in_hand.contains(&key) {
                continue;
            }
            if self.value(&key.call("pg_try_advisory_lock"), &[])? != "1" {
                return Ok(Some(key));
            }
            in_hand.push(key);
        }
        Ok(None)
    }

    fn let_go(&mut self, in_hand: &mut Vec<Key>) -> Result<()> {
        in_hand.drain(..).try_for_each(|key| self.script(&key.call("pg_advisory_unlock")))
    }

    fn wait_for(&mut self, key: Key, is_shared: bool, waiting: &dyn Fn(String)) -> Result<()> {
        let suffix = if is_shared { "_shared" } else { "" };
        if self.value(&key.call(&format!("pg_try_advisory_lock{suffix}")), &[])? == "1" {
            return Ok(());
        }
        // A shared lock also queues behind a writer that is still waiting to exclude all.
        let in_the_way = if is_shared { "l.mode = 'ExclusiveLock'" } else { "l.granted" };
        let statement = format!(
            "SELECT a.usename || ' (' || a.application_name || ')' FROM {ADVISORY_LOCKS} AND {} AND {in_the_way} \
             ORDER BY l.granted DESC LIMIT 1",
            key.test()
        );
        let holder = self.optional_value(&statement, &[])?.filter(|holder| !holder.is_empty());
        waiting(holder.map_or_else(|| "another writer".into(), String::from));
        self.script(&key.call(&format!("pg_advisory_lock{suffix}")))
    }

    pub(super) fn taken_among(&mut self, names: &[String]) -> Result<Vec<bool>> {
        let statement = format!(
            "SELECT CAST(l.classid AS bigint), CAST(l.objid AS bigint) FROM {ADVISORY_LOCKS} \
             AND l.granted AND l.mode = 'ExclusiveLock'"
        );
        let mut taken = BTreeSet::new();
        self.query(&statement, &[], &mut |row| {
            if let [class, id] = &row[..] {
                taken.extend(class.parse().ok().zip(id.parse().ok()).map(|(class, id)| Key { class, id }));
            }
            Ok(())
        })?;
        Ok(names.iter().map(|name| taken.contains(&WHOLE) || taken.contains(&Key::of(NAMED, name))).collect())
    }
}
