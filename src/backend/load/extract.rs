//! Reads an extract into lines, each with its key and hash, without touching the database.

use compact_str::ToCompactString;

use super::rejects::Reject;
use crate::backend::sort::{Sorter, pack, unpack};
use crate::backend::store::Batch;
use crate::backend::transaction::BATCH;
use crate::backend::watch::Watch;
use crate::error::Result;
use crate::model::definition::{Column, Condition, Definition, Feed};
use crate::model::diff::Incoming;
use crate::model::key::{RowHasher, hash_text, key_of};
use crate::model::place::Cause;
use crate::model::typing::{Origin, Typing};
use crate::model::value::{EMPTY, Text, Type};
use crate::source::{self, Cell, Input, ReadOptions, Record, Wanted};

pub const PACKET_BYTES: usize = 1 << 17;

/// What a line of the extract is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    Row,
    Delete,
    /// Stands for a rejected row, whose key is present all the same.
    Rejected,
}

const HASH_AT: usize = 13;
const VALUES_AT: usize = HASH_AT + 16;

/// The part, and the line in it.
pub type Place = (u32, u64);

/// What stands before a [`Line`]'s values.
pub fn write_head(tag: Tag, (part, line): Place, hash: u128, out: &mut Vec<u8>) {
    out.push(tag as u8);
    out.extend_from_slice(&line.to_le_bytes());
    out.extend_from_slice(&part.to_le_bytes());
    out.extend_from_slice(&hash.to_le_bytes());
}

/// A row of the extract, packed.
#[derive(Clone, Copy)]
pub struct Line<'a>(pub &'a [u8]);

impl Line<'_> {
    pub fn tag(self) -> Tag {
        [Tag::Row, Tag::Delete, Tag::Rejected][usize::from(self.0[0])]
    }

    fn bytes<const N: usize>(self, at: usize) -> [u8; N] {
        std::array::from_fn(|offset| self.0[at + offset])
    }

    pub fn place(self) -> Place {
        (u32::from_le_bytes(self.bytes(9)), u64::from_le_bytes(self.bytes(1)))
    }

    pub fn hash(self) -> u128 {
        u128::from_le_bytes(self.bytes(HASH_AT))
    }

    pub fn incoming(self) -> Incoming {
        Incoming {
            values: unpack(&self.0[VALUES_AT..]),
            hash: hash_text(self.hash()),
            delete: self.tag() == Tag::Delete,
        }
    }
}

/// Lines that follow each other, with their keys.
#[derive(Default)]
pub struct Packet {
    keys: Batch,
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Packet {
    pub fn size(&self) -> usize {
        self.keys.bytes() + self.bytes.len() + size_of_val(self.ends.as_slice())
    }

    pub fn lines(&self) -> impl Iterator<Item = (&str, Line<'_>)> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        let spans = starts.zip(&self.ends).enumerate();
        spans.map(|(index, (start, &end))| (self.keys.cell(index), Line(&self.bytes[start..end])))
    }
}

/// What reading found, beside the lines.
pub struct Extract {
    /// As [`Reject::to_row`] gives them, in the order of the file.
    pub rejects: Sorter,
    pub read: u64,
    pub filtered: u64,
    pub unreadable_keys: u64,
    pub reading: String,
    /// The name of each part.
    pub parts: Vec<Text>,
}

/// How a declared column's cells are read.
pub fn cell(feed: &Feed, index: usize) -> Cell {
    let Column { kind, id, .. } = &feed.columns[index];
    let holds_a_key = feed.key.contains(&index) || feed.parent().is_some_and(|(_, on)| on.contains(&index));
    if *kind == Type::Text && (id.is_some() || holds_a_key) { Cell::Id } else { Cell::Typed(*kind) }
}

struct Reader<'a> {
    feed: &'a Feed,
    typing: Typing<'a>,
    hasher: RowHasher,
    /// The declared columns, then those of `filter`, then those of `delete_when`.
    wanted: Vec<Wanted>,
    extract: Extract,
    packet: Packet,
}

impl Extract {
    pub fn new(rejects: Sorter, parts: Vec<Text>) -> Self {
        Self { rejects, read: 0, filtered: 0, unreadable_keys: 0, reading: String::new(), parts }
    }

    pub fn read(
        self,
        definition: &Definition,
        feed: &Feed,
        input: &Input,
        options: &ReadOptions,
        watch: &Watch,
        send: &dyn Fn(Packet) -> Result<()>,
    ) -> Result<Self> {
        let mut wanted = Vec::new();
        for (index, column) in feed.columns.iter().enumerate() {
            let header = column.header.to_string();
            wanted.push(Wanted { header, cell: cell(feed, index), optional: false, null: column.null.clone() });
        }
        for test in feed.filter.iter().chain(&feed.delete_when) {
            let cell = if test.kind == Type::Text { Cell::Trimmed } else { Cell::Typed(test.kind) };
            let declared = feed.columns.iter().find(|column| column.header == test.header);
            let null = declared.map(|column| column.null.clone()).unwrap_or_default();
            wanted.push(Wanted { header: test.header.to_string(), cell, optional: false, null });
        }
        let typing = Typing::new(definition, feed, Origin::New, options.trust_ids);
        let (hasher, packet) = (RowHasher::new(feed), Packet::default());
        let mut reader = Reader { feed, typing, hasher, wanted: wanted.clone(), extract: self, packet };
        let step = format!("reading {}", feed.name);
        let reading = source::read(input, &wanted, options, &mut |record| {
            if reader.extract.read.is_multiple_of(BATCH as u64) {
                watch.working(&step, record.progress, reader.extract.read)?;
            }
            if reader.packet.size() >= PACKET_BYTES {
                let next = Packet { bytes: Vec::with_capacity(PACKET_BYTES), ..Packet::default() };
                send(std::mem::replace(&mut reader.packet, next))?;
            }
            reader.take(record)
        })?;
        send(reader.packet)?;
        Ok(Self { reading: reading.summary, ..reader.extract })
    }
}

impl Reader<'_> {
    fn take(&mut self, record: Record<'_>) -> Result<()> {
        let feed = self.feed;
        self.extract.read += 1;
        let (values, tested) = record.values.split_at_mut(feed.columns.len());
        let (filtered_by, deleted_by) = tested.split_at(feed.filter.len());
        let all_hold =
            |tests: &[Condition], cells: &[Text]| tests.iter().zip(cells).all(|(test, cell)| test.holds(cell));
        // A row with too few or too many fields has its values in doubt, its key among them.
        let doubt =
            |matters: &dyn Fn(usize) -> bool| record.faults.iter().find(|fault| fault.column.is_none_or(matters));
        let is_filter = |column: usize| (values.len()..values.len() + feed.filter.len()).contains(&column);
        if !all_hold(&feed.filter, filtered_by) && doubt(&is_filter).is_none() {
            self.extract.filtered += 1;
            return Ok(());
        }
        let described = |fault: &source::Fault| (fault.column, fault.raw.clone(), fault.message.clone());
        let key_flaw = doubt(&|column| feed.key.contains(&column)).map(described).or_else(|| {
            self.typing.key(values).err().map(|(column, why)| (Some(column), values[column].to_string(), why))
        });
        if let Some(flaw) = key_flaw {
            self.extract.unreadable_keys += 1;
            return self.reject(EMPTY, record.part, record.line, flaw);
        }
        let key = key_of(values, &feed.key);
        let delete = !feed.delete_when.is_empty() && all_hold(&feed.delete_when, deleted_by);
        let needed = |column: usize| {
            column >= feed.columns.len() || feed.key.contains(&column) || feed.latest_by == Some(column)
        };
        let mut flaw = doubt(&|column| !delete || needed(column)).map(described);
        if delete {
            // It would lose to every stored version, and the row would stay in the totals unnoticed.
            let unstamped = feed.latest_by.filter(|&column| values[column].is_empty());
            flaw =
                flaw.or(unstamped.map(|column| (Some(column), String::new(), "a delete needs its `latest_by`".into())));
            values.iter_mut().enumerate().filter(|(column, _)| !needed(*column)).for_each(|(_, value)| value.clear());
        } else if flaw.is_none() {
            flaw = self.typing.rest(values).err().map(|(column, why)| (Some(column), values[column].to_string(), why));
        }
        let tag = if flaw.is_some() {
            Tag::Rejected
        } else if delete {
            Tag::Delete
        } else {
            Tag::Row
        };
        let Packet { keys, bytes, ends } = &mut self.packet;
        keys.push(&key);
        write_head(tag, (record.part as u32, record.line), self.hasher.hash(values), bytes);
        pack(values, bytes);
        ends.push(bytes.len());
        flaw.map_or(Ok(()), |flaw| self.reject(key, record.part, record.line, flaw))
    }

    fn reject(
        &mut self,
        source_key: Text,
        part: usize,
        line: u64,
        (column, raw, message): (Option<usize>, String, String),
    ) -> Result<()> {
        let column = column.map_or(EMPTY, |column| self.wanted[column].header.to_compact_string());
        let file = self.extract.parts[part].clone();
        let reject = Reject {
            source_key,
            cause: Cause::Invalid.name().into(),
            file,
            line,
            column,
            raw: raw.into(),
            message: message.into(),
        };
        self.extract.rejects.push_row("", &reject.to_row())
    }
}
