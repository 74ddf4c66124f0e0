//! One table's rows beside the target's marks, both sorted in bounded memory, and the staging of what differs.

use compact_str::ToCompactString;

use super::outcome::PublishedTable;
use super::tables::{SourceTable, hasher};
use crate::backend::schema::views::published::{Origin, PublishedBranch};
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::db::{Batch, Cells};
use crate::error::Result;
use crate::model::key::{hash_text, parse_hash};
use crate::model::publishing::marks::{Group, Mark, Position, Step, next_step};
use crate::model::publishing::surrogate::is_hashed;
use crate::model::publishing::touched::Scope;
use crate::model::value::{Row, Text};
use crate::publish::target::{Action, GROUP, HASH, ROW, RowMark, Sent, Target, TargetTable};
use crate::spill::{Sorted, Sorter, pack, text, unpack};

const KEYS_PER_LOOKUP: usize = 4 * BATCH;
const MOST_STAGED_BYTES: usize = 2 << 20;
/// No row of ours has it.
const WRONG_HASH: i64 = -1;

/// What is read of the target.
#[derive(Clone, Copy)]
pub enum Theirs<'a> {
    /// The table is not there.
    Nothing,
    Marks(&'a TargetTable),
    Cells(&'a TargetTable),
}

pub struct Comparison<'a> {
    pub table: &'a SourceTable,
    pub scope: &'a Scope,
    pub theirs: Theirs<'a>,
    pub sends: bool,
}

/// Marks in a sorter, each with its row's cells if it is ours.
struct Marks {
    sorter: Sorter,
    key: String,
}

impl Marks {
    fn new(sorter: Sorter) -> Self {
        Self { sorter, key: String::new() }
    }

    /// The key sorts as the position does, and then by the hash, so that repeats are always numbered alike.
    fn push(&mut self, group: &str, row: i64, hash: i64, cells: &[Text]) -> Result<()> {
        let numbers = u128::from((row ^ i64::MIN) as u64) << 64 | u128::from(hash as u64);
        self.key.clear();
        self.key.extend([group, "\0", hash_text(numbers).as_str()]);
        self.sorter.push(&self.key, |payload| pack(cells, payload))
    }

    fn next(sorted: &Sorted) -> Option<Mark> {
        let (key, _) = sorted.peek()?;
        let (group, numbers) = key.split_at(key.len() - 33);
        let numbers = parse_hash(std::str::from_utf8(&numbers[1..]).ok()?);
        let position = Position { group: text(group), row: (numbers >> 64) as i64 ^ i64::MIN };
        Some(Mark { position, hash: numbers as i64 })
    }
}

impl Comparison<'_> {
    /// Counts the differences, and stages them. Returns whether a master with a hashed key is among them.
    pub fn run(&self, tx: &mut Tx<'_>, target: &mut dyn Target, counts: &mut PublishedTable) -> Sent<bool> {
        let mut ours = Marks::new(tx.sorter(3));
        for branch in self.table.branches.iter().filter(|branch| self.covers(&branch.origin)) {
            self.read_ours(tx, branch, &mut ours)?;
        }
        counts.compared = ours.sorter.count();
        let mut ours = ours.sorter.finish()?;
        let mut theirs = self.read_theirs(tx, target)?.sorter.finish()?;

        let shape = &self.table.shape;
        let step = format!("{} {}", if self.sends { "publishing" } else { "comparing" }, shape.name);
        let mut batches = [Action::Insert, Action::Update, Action::Delete].map(|action| (action, Batch::default()));
        let (mut our, mut their) = (Marks::next(&ours), Marks::next(&theirs));
        let (mut done, mut has_hashed_key) = (0u64, false);
        while let Some(next) = next_step(our.as_ref(), their.as_ref()) {
            let [inserts, updates, deletes] = &mut batches;
            let differing = match next {
                Step::Insert => Some((&mut counts.inserted, inserts, &our)),
                Step::Update => Some((&mut counts.updated, updates, &our)),
                Step::Delete => Some((&mut counts.deleted, deletes, &their)),
                Step::Keep => None,
            };
            if let Some((count, (action, batch), Some(Mark { position, hash }))) = differing {
                *count += 1;
                batch.push(&position.group);
                batch.push(&position.row.to_compact_string());
                if let Some((_, cells)) = ours.peek().filter(|_| next != Step::Delete) {
                    let cells = unpack(cells);
                    let is_hashed = |&(_, column): &(usize, usize)| is_hashed(&cells[column]);
                    has_hashed_key |= next == Step::Insert && self.table.master_keys.iter().any(is_hashed);
                    batch.push(&hash.to_compact_string());
                    batch.extend(&cells);
                }
                if batch.bytes() > MOST_STAGED_BYTES {
                    self.stage(target, *action, batch)?;
                }
            }
            if next != Step::Insert {
                theirs.advance()?;
                their = Marks::next(&theirs);
            }
            if next != Step::Delete {
                ours.advance()?;
                let previous = our.map(|mark| mark.position);
                our = Marks::next(&ours).map(|mark| Mark { position: mark.position.after(previous.as_ref()), ..mark });
                if done.is_multiple_of(BATCH as u64) {
                    tx.store.watch.working(&step, (done, counts.compared), done)?;
                }
                done += 1;
            }
        }
        batches.iter_mut().try_for_each(|(action, batch)| self.stage(target, *action, batch))?;
        Ok(has_hashed_key)
    }

    fn stage(&self, target: &mut dyn Target, action: Action, batch: &mut Batch) -> Sent<()> {
        let rows = std::mem::take(batch);
        if self.sends && rows.cells() > 0 { target.stage(&self.table.shape, action, &rows) } else { Ok(()) }
    }

    fn covers(&self, origin: &Origin) -> bool {
        match (self.scope, origin) {
            (Scope::Some { legacy, .. }, Origin::Legacy(country)) => legacy.contains(country.as_str()),
            _ => true,
        }
    }

    fn read_ours(&self, tx: &mut Tx<'_>, branch: &PublishedBranch, ours: &mut Marks) -> Result<()> {
        let (table, watch) = (self.table, tx.store.watch.clone());
        let adopted = match (&branch.origin, &table.feed) {
            (Origin::Legacy(country), Some(feed)) => tx.layout.adoptions.get(&(feed.clone(), country.clone())),
            _ => None,
        };
        let adopted = adopted.map(|adoption| tx.layout.dialect.plain(&adoption.table));
        let mut identity = table.identity_hasher(&branch.origin);
        let mut content = hasher(&table.shape, 0..table.shape.columns.len());
        let (step, mut cells) = (format!("reading {}", table.shape.name), Row::new());
        let mut take = |row: &mut Row| {
            let Some((source_key, fields)) = row.split_last_mut() else { return Ok(()) };
            table.fill(fields, &mut cells);
            if let Some(adopted) = &adopted {
                table.make_canonical(&mut cells, adopted)?;
            }
            if ours.sorter.count().is_multiple_of(BATCH as u64) {
                watch.working(&step, (0, 0), ours.sorter.count())?;
            }
            ours.push(&group(&branch.origin, source_key), identity.hash(&cells), content.hash(&cells), &cells)
        };
        match (self.scope, &branch.origin) {
            (Scope::Some { keys, .. }, Origin::Source) => {
                let lookup = branch.by_source_key();
                keys.chunks(KEYS_PER_LOOKUP)
                    .try_for_each(|keys| tx.store.lookup(&lookup, &Batch::singles(keys), &mut take))
            }
            _ => tx.store.each(&branch.statement, &[], take),
        }
    }

    /// None for all.
    fn groups(&self) -> Option<Vec<Text>> {
        let Scope::Some { keys, .. } = self.scope else { return None };
        let origins = self.table.branches.iter().map(|branch| &branch.origin);
        let parts = origins.filter(|origin| **origin != Origin::Source && self.covers(origin));
        let of_keys = keys.iter().map(|key| group(&Origin::Source, key));
        let mut groups: Vec<_> = of_keys.chain(parts.map(|origin| group(origin, ""))).collect();
        groups.sort_unstable();
        groups.dedup();
        Some(groups)
    }

    fn read_theirs(&self, tx: &Tx<'_>, target: &mut dyn Target) -> Sent<Marks> {
        let mut marks = Marks::new(tx.sorter(8));
        match self.theirs {
            Theirs::Nothing => {}
            Theirs::Marks(table) => {
                let groups = self.groups();
                if groups.as_ref().is_none_or(|groups| !groups.is_empty()) {
                    let mut take = |RowMark { group, row, hash }| marks.push(&group, row, hash, &[]);
                    target.each_mark(table, groups.as_deref(), &mut take)?;
                }
            }
            Theirs::Cells(table) => {
                let mut content = hasher(table, 0..table.columns.len());
                target.each_row(table, &mut |row| {
                    let (mark, cells) = row.split_at_mut(3);
                    let (mut mark, hash) = (Cells::of(mark), content.hash(cells));
                    let (group, row): (Text, i64) = (mark.take(GROUP)?, mark.take(ROW)?);
                    let is_as_sent = mark.take(HASH) == Ok(hash);
                    marks.push(&group, row, if is_as_sent { hash } else { WRONG_HASH }, &[])
                })?;
            }
        }
        Ok(marks)
    }
}

fn group(origin: &Origin, source_key: &str) -> Text {
    let group = match origin {
        Origin::Source => Group::Source(source_key),
        Origin::Legacy(country) => Group::Legacy(country),
        Origin::StandIns => Group::StandIns,
        Origin::Countries => Group::Countries,
    };
    group.text()
}
