//! What a change consists of: rows before and after, of any table that stewards write.
//!
//! A commit, an undo and an approval differ only in where their entries come from.

use compact_str::format_compact;
use serde::{Deserialize, Serialize};

use super::subjects::Subjects;
use crate::backend::tables::adoptions::AdoptionRow;
use crate::backend::tables::decisions::DecisionRow;
use crate::backend::tables::erasures::Erasure;
use crate::backend::tables::layout::Layout;
use crate::backend::tables::mends::MendRow;
use crate::backend::tables::refusals::Refusal;
use crate::backend::tables::steward_tables;
use crate::backend::tables::transaction::Tx;
use crate::db::{Cells, Field, FromRow, Record, ToRow, record};
use crate::error::{Error, Result};
use crate::model::status::RunStatus;
use crate::model::steward::StewardTable;
use crate::model::types::{CountryCode, DomainName, FeedName, WarehouseId, Year};
use crate::model::value::{Row, Text};
use crate::spill::{Queue, Queued};

/// A batch of a change's rows ends once their [`bytes_of`] reach this.
pub const BATCH_BYTES: usize = 1 << 20;

/// About how much memory these rows take.
pub fn bytes_of<'a>(rows: impl IntoIterator<Item = &'a Row>) -> usize {
    rows.into_iter().map(|row| crate::model::value::bytes_of(row)).sum()
}

/// The table that an entry is of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Steward(StewardTable),
    Legacy { country: CountryCode, feed: FeedName },
    Own(OwnTarget),
}

/// Each is written as the log names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum OwnTarget {
    /// From `history ids`.
    #[strum(serialize = "historic IDs")]
    Ids,
    Adoptions,
    Decisions,
    #[strum(serialize = "waiting rows")]
    Waits,
    /// Open rejects; discarding one removes it from them.
    Rejects,
    Definition,
    /// Loads that are taken back.
    Runs,
    Erasures,
    #[strum(serialize = "refused matches")]
    Refusals,
    Mends,
    /// Rejected lines that a mend lets into the ODS.
    #[strum(serialize = "mended lines")]
    MendedLines,
}

record! {
    pub struct MendedLine in "the log" {
        pub feed: FeedName,
        pub source_key: Text,
        pub run: i64,
        pub position: u64,
    }
}

record! {
    pub struct ListedId in "the log" {
        pub domain: DomainName,
        pub country: CountryCode,
        pub year: Option<Year>,
        pub id: WarehouseId,
        pub label: Text,
    }
}

record! {
    pub struct WaitingRow in "the log" {
        pub feed: FeedName,
        pub source_key: Text,
    }
}

record! {
    pub struct OpenReject in "the log" {
        pub run: i64,
        pub position: u64,
        pub feed: FeedName,
        pub raw: Text,
    }
}

record! {
    pub struct DefinitionText in "the log" {
        pub definition: Text,
    }
}

record! {
    pub struct LoggedRun in "the log" {
        pub run: i64,
        pub feed: FeedName,
        pub source: Text,
        pub status: RunStatus,
    }
}

impl OwnTarget {
    pub fn fields(self) -> Vec<Field> {
        match self {
            OwnTarget::Ids => ListedId::fields(),
            OwnTarget::Adoptions => AdoptionRow::fields(),
            OwnTarget::Decisions => DecisionRow::fields(),
            OwnTarget::Waits => WaitingRow::fields(),
            OwnTarget::Rejects => OpenReject::fields(),
            OwnTarget::Definition => DefinitionText::fields(),
            OwnTarget::Erasures => Erasure::fields(),
            OwnTarget::Refusals => Refusal::fields(),
            OwnTarget::Mends => MendRow::fields(),
            OwnTarget::MendedLines => MendedLine::fields(),
            OwnTarget::Runs => LoggedRun::fields(),
        }
    }
}

impl Target {
    /// As the log names it.
    pub fn name(&self) -> Text {
        match self {
            Target::Steward(table) => table.into_str().into(),
            Target::Legacy { country, feed } => format_compact!("legacy {country} {feed}"),
            Target::Own(own) => own.into_str().into(),
        }
    }

    pub fn named(name: &str) -> Result<Self> {
        if let Some((country, feed)) = name.strip_prefix("legacy ").and_then(|rest| rest.split_once(' ')) {
            return Ok(Target::Legacy { country: country.into(), feed: feed.into() });
        }
        let target = name.parse().map(Target::Steward).or(name.parse().map(Target::Own));
        target.map_err(|_| Error::environment(format!("the log names the unknown table {name}")))
    }

    pub fn columns(&self, layout: &Layout) -> Result<Vec<Text>> {
        let fields = match self {
            Target::Legacy { feed, .. } => Layout::source_fields(layout.feed(feed)?).collect(),
            Target::Steward(table) => steward_tables::table(layout.dialect, *table).fields,
            Target::Own(own) => own.fields(),
        };
        Ok(fields.into_iter().map(|field| field.name).collect())
    }
}

/// A row before and after. As text, its cells are those of [`Target::columns`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry<R = Row> {
    pub before: Option<R>,
    pub after: Option<R>,
    /// Of the imported file.
    pub line: Option<u64>,
}

impl<R> Entry<R> {
    pub fn new(before: Option<R>, after: Option<R>) -> Self {
        Self { before, after, line: None }
    }

    /// Whichever side there is, for what identifies the row.
    pub fn either(&self) -> Option<&R> {
        self.after.as_ref().or(self.before.as_ref())
    }
}

/// Reads entries as those of one of keybridge's own targets.
pub fn typed_entries<R: FromRow>(entries: &[Entry]) -> Result<Vec<Entry<R>>> {
    let read = |side: &Option<Row>| side.clone().map(|mut row| R::from_row(&mut row)).transpose();
    entries
        .iter()
        .map(|entry| Ok(Entry { before: read(&entry.before)?, after: read(&entry.after)?, line: entry.line }))
        .collect()
}

/// Before and after as (column, value) pairs, without the empty values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoggedEdit {
    pub table: Text,
    pub before: Option<Vec<(Text, Text)>>,
    pub after: Option<Vec<(Text, Text)>>,
}

impl LoggedEdit {
    pub(super) fn new(table: Text, columns: &[Text], entry: &Entry) -> Self {
        let pairs = |row: &Row| {
            columns.iter().cloned().zip(row.iter().cloned()).filter(|(_, value)| !value.is_empty()).collect()
        };
        Self { table, before: entry.before.as_ref().map(pairs), after: entry.after.as_ref().map(pairs) }
    }
}

/// A queue of entries that spills to disk, since history comes in millions of rows.
pub struct Entries {
    queue: Queue,
    /// They say which locks the entries need.
    pub subjects: Subjects,
}

record! {
    /// What a queued entry starts with. Its cells before and after follow.
    pub struct QueuedEntry {
        pub target: Text,
        pub line: Option<u64>,
        pub cells_before: usize,
    }
}

impl Entries {
    pub fn new(tx: &Tx<'_>) -> Self {
        Self { queue: tx.queue(16), subjects: Subjects::default() }
    }

    pub fn push(&mut self, target: &Target, entry: &Entry) -> Result<()> {
        let [before, after] = [&entry.before, &entry.after].map(|side| side.as_deref().unwrap_or_default());
        let head = QueuedEntry { target: target.name(), line: entry.line, cells_before: before.len() };
        self.subjects.note(target, entry);
        self.queue.push_joined(&[&head.to_row(), before, after])
    }

    pub fn push_own<R: ToRow>(&mut self, target: OwnTarget, entry: &Entry<R>) -> Result<()> {
        let [before, after] = [&entry.before, &entry.after].map(|side| side.as_ref().map(R::to_row));
        self.push(&Target::Own(target), &Entry { before, after, line: entry.line })
    }

    pub fn count(&self) -> u64 {
        self.queue.count()
    }

    pub fn batches(self) -> Result<Batches> {
        let mut batches = Batches { total: self.queue.count(), queue: self.queue.finish()?, next: None };
        batches.next = batches.read()?;
        Ok(batches)
    }
}

pub struct Batches {
    pub total: u64,
    queue: Queued,
    /// With its target's name.
    next: Option<(Text, Entry)>,
}

impl Batches {
    fn read(&mut self) -> Result<Option<(Text, Entry)>> {
        let Some(mut row) = self.queue.next_row()? else { return Ok(None) };
        let mut cells = Cells::of(&mut row);
        let QueuedEntry { target, line, cells_before } = QueuedEntry::from_cells(&mut cells)?;
        let before = Some(cells.values(cells_before)).filter(|row| !row.is_empty());
        let after = Some(cells.values_before(0)).filter(|row| !row.is_empty());
        Ok(Some((target, Entry { before, after, line })))
    }

    /// Up to `most` consecutive entries of one target; fewer if they are wide.
    pub fn next(&mut self, most: usize) -> Result<Option<(Target, Vec<Entry>)>> {
        let Some((name, _)) = self.next.clone() else { return Ok(None) };
        let (mut entries, mut bytes) = (Vec::new(), 0);
        while entries.len() < most
            && bytes < BATCH_BYTES
            && let Some((_, entry)) = self.next.take_if(|(next, _)| *next == name)
        {
            bytes += bytes_of(entry.before.iter().chain(&entry.after));
            entries.push(entry);
            self.next = self.read()?;
        }
        Ok(Some((Target::named(&name)?, entries)))
    }
}
