//! Reads an extract into lines, each with its key and hash, without touching the database.

use compact_str::ToCompactString;
use foldhash::HashSet;

use super::layouts::{Layouts, Stretch, wanted};
use super::line_index::{LineIndex, LinesOfStretch};
use super::mended_lines::{Emptied, MendedLines, cells_to_keep};
use super::packet::{PACKET_BYTES, Packet};
use super::rejected::{Reject, Rejects};
use crate::backend::tables::transaction::BATCH;
use crate::db::Json;
use crate::error::Result;
use crate::model::definition::{Column, Condition, Definition, Feed};
use crate::model::diff::{LineKind, Place};
use crate::model::erasure::{ErasedCells, blank};
use crate::model::key::{Fingerprint, key_of};
use crate::model::mend::{RejectedCells, withhold};
use crate::model::place::Cause;
use crate::model::row_hash::RowHasher;
use crate::model::typing::{System, Typing};
use crate::model::value::{EMPTY, Text, Type};
use crate::progress::Watch;
use crate::read;
use crate::read::{Cell, Fault, Input, KnownLines, LineHash, Origin, PartRead, Wanted};

/// One file of an extract, or its query.
#[derive(Default)]
pub struct Part {
    pub name: Text,
    /// Empty where the feed's own columns were read.
    pub layout: Text,
    /// Whether it has values from outside its bytes, so that the same bytes may be another week or another sender.
    pub has_outside_values: bool,
    /// Its time of change. Empty for a query or a pipe.
    pub modified: Text,
    /// Without the rows that the feed's filter left out.
    pub rows: u64,
    pub rows_hash: Fingerprint,
    pub read: PartRead,
}

impl Part {
    pub fn take_in(&mut self, kind: LineKind, row_hash: u128) {
        self.rows_hash.extend(row_hash ^ kind as u128);
    }
}

/// What reading found, beside the lines.
pub struct Extract {
    pub rejects: Rejects,
    pub read: u64,
    pub filtered: u64,
    /// Lines whose keys could not be read, but for those that a steward has discarded before.
    pub unreadable_keys: u64,
    pub reading: String,
    pub parts: Vec<Part>,
    pub erased: ErasedCells,
    pub mended: MendedLines,
    pub emptied: Emptied,
    /// Set where lines are to get hashes. It stands for the program and the definition.
    pub line_seed: Option<u64>,
    /// The lines to pass over. They count only once the `KnownFilter` has finished.
    pub known: Option<LineIndex>,
    discarded_lines: HashSet<Fingerprint>,
}

/// How a declared column's cells are read.
pub fn cell_of(feed: &Feed, index: usize) -> Cell {
    let Column { kind, id, .. } = &feed.columns[index];
    let holds_a_key = feed.key.contains(&index) || feed.parent().is_some_and(|(_, on)| on.contains(&index));
    if *kind == Type::Text && (id.is_some() || holds_a_key) { Cell::Id } else { Cell::Typed(*kind) }
}

struct Reader<'a> {
    feed: &'a Feed,
    typing: Typing<'a>,
    /// Typing changes the scale of an amount, so it must not be done twice.
    rescales: bool,
    hasher: RowHasher,
    wanted: &'a [Wanted],
    extract: Extract,
    packet: Packet,
}

impl Extract {
    pub fn new(rejects: Rejects, names: &[Text], discarded_lines: HashSet<Fingerprint>) -> Self {
        let parts = names.iter().map(|name| Part { name: name.clone(), ..Part::default() }).collect();
        let erased = ErasedCells::default();
        Self {
            rejects,
            erased,
            mended: MendedLines::default(),
            emptied: Emptied::new(),
            line_seed: None,
            known: None,
            read: 0,
            filtered: 0,
            unreadable_keys: 0,
            reading: String::new(),
            parts,
            discarded_lines,
        }
    }

    pub fn conventions(&self) -> Vec<Option<String>> {
        self.parts.iter().map(|part| part.read.conventions.clone()).collect()
    }

    pub fn read(
        mut self,
        definition: &Definition,
        feed: &Feed,
        input: &Input,
        layouts: &Layouts,
        watch: &Watch,
        send: &dyn Fn(Packet) -> Result<()>,
    ) -> Result<Self> {
        let mut ways = indexmap::IndexSet::new();
        for stretch in layouts.stretches(feed, input)? {
            self = self.read_stretch(definition, feed, &stretch, layouts, watch, send)?;
            let (name, way) = (&stretch.layout.name, std::mem::take(&mut self.reading));
            ways.insert(if name.is_empty() { way } else { format!("layout {name}: {way}") });
        }
        Ok(Self { reading: Vec::from_iter(ways).join(" / "), ..self })
    }

    fn read_stretch(
        mut self,
        definition: &Definition,
        feed: &Feed,
        Stretch { layout, input, first_part }: &Stretch<'_>,
        layouts: &Layouts,
        watch: &Watch,
        send: &dyn Fn(Packet) -> Result<()>,
    ) -> Result<Self> {
        let (wanted, options) = (wanted(feed, layout), &layouts.options(layout));
        let (mut known, line_seed) = (self.known.take(), self.line_seed);
        let mut reader = Reader {
            feed,
            typing: Typing::new(definition, feed, System::New, options.trust_ids),
            rescales: feed.columns.iter().any(|column| column.sap_currency.is_some()),
            hasher: RowHasher::new(feed),
            wanted: &wanted,
            extract: self,
            packet: Packet::default(),
        };
        let step = format!("reading {}", feed.name);
        let rows = std::cell::Cell::new(reader.extract.read + known.as_ref().map_or(0, |known| known.lines_found));
        let count = |progress: (u64, u64)| match rows.replace(rows.get() + 1) {
            done if done.is_multiple_of(BATCH as u64) => watch.working(&step, progress, done),
            _ => Ok(()),
        };
        let index = known.as_mut();
        let mut lines = line_seed.map(|seed| LinesOfStretch { index, seed, first_part: *first_part, passed: &count });
        let known_lines = lines.as_mut().map(|lines| lines as &mut dyn KnownLines);
        let reading = read::read_new(input, &wanted, options, known_lines, &mut |mut record| {
            record.part += first_part;
            count(record.progress)?;
            if reader.packet.size() >= PACKET_BYTES {
                send(std::mem::replace(&mut reader.packet, Packet::with_room()))?;
            }
            reader.take(record)
        })?;
        send(reader.packet)?;
        for (part, read) in reader.extract.parts.iter_mut().skip(*first_part).zip(reading.parts) {
            part.layout = layout.name.clone();
            part.has_outside_values =
                layout.ways.values().any(|way| matches!(way.origin, Origin::FileName(_) | Origin::Constant(_)));
            part.read = read;
        }
        Ok(Self { reading: reading.summary, known, ..reader.extract })
    }
}

/// The first fault in a column that `matters`. A row with too few or too many fields has all its values in doubt.
fn fault_in(faults: &[Fault], matters: impl Fn(usize) -> bool) -> Option<Fault> {
    faults.iter().find(|fault| fault.column.is_none_or(&matters)).cloned()
}

fn all_hold(tests: &[Condition], cells: &[Text]) -> bool {
    tests.iter().zip(cells).all(|(test, cell)| test.holds(cell))
}

impl Reader<'_> {
    fn take(&mut self, record: read::Record<'_>) -> Result<()> {
        let feed = self.feed;
        let place = Place { part: record.part as u32, line: record.line };
        let (values, tested) = record.values.split_at_mut(feed.columns.len());
        let (filtered_by, deleted_by) = tested.split_at(feed.filter.len());
        self.extract.read += 1;
        let filter_columns = values.len()..values.len() + feed.filter.len();
        if !all_hold(&feed.filter, filtered_by)
            && fault_in(record.faults, |column| filter_columns.contains(&column)).is_none()
        {
            self.extract.filtered += 1;
            return Ok(());
        }
        self.extract.parts[record.part].rows += 1;

        let typed_key = self.typing.key(values).map_err(|flaw| fault_of(flaw, values));
        if let Some(mut fault) =
            fault_in(record.faults, |column| feed.key.contains(&column)).or(typed_key.clone().err())
        {
            let likely_key = typed_key.is_ok().then(|| key_of(values, &feed.key));
            let line_hash = match likely_key.as_ref().filter(|key| !self.extract.erased.of_key(key).is_empty()) {
                Some(erased_key) => {
                    fault.raw.clear();
                    Fingerprint::of(erased_key.as_bytes())
                }
                None => Fingerprint::of(record.whole_text().as_bytes()),
            };
            if !self.extract.discarded_lines.contains(&line_hash) {
                self.extract.unreadable_keys += 1;
            } else if let Some(key) = likely_key {
                self.packet.push(&key, LineKind::Doubtful, place, Default::default(), &[]);
            }
            self.extract.parts[record.part].rows_hash.extend(line_hash.0);
            return self.reject(EMPTY, place, fault, Some(line_hash), None);
        }

        let key = key_of(values, &feed.key);
        let is_delete = !feed.delete_when.is_empty() && all_hold(&feed.delete_when, deleted_by);
        let erased = self.extract.erased.of_key(&key);
        blank(values, erased);
        let (mended, emptied) = self.extract.mended.of_line(&key, values, record.faults);
        let is_as_sent = erased.is_empty() && mended.is_empty() && emptied.is_empty();
        let as_read = (self.rescales || !mended.is_empty()).then(|| values.to_vec());
        let mut fault = if is_delete {
            self.check_delete(values, record.faults)
        } else {
            let matters = |column| !erased.contains(&column) && mended.iter().all(|mend| mend.column != column);
            fault_in(record.faults, matters).or_else(|| {
                let typed = match mended.is_empty() {
                    true => self.typing.rest_without(values, erased),
                    false => withhold(&self.typing, &mended, erased, values),
                };
                typed.err().map(|flaw| fault_of(flaw, values))
            })
        };
        let mut kept = None;
        match &fault {
            _ if is_delete || feed.key.is_empty() => {}
            Some(_) => {
                kept = cells_to_keep(feed, place.part, as_read.as_deref().unwrap_or(values), record.faults, erased)
            }
            None => self.extract.emptied.extend(emptied.into_iter().map(|column| (key.clone(), column))),
        }
        // After a stray quote, another column's text holds the erased values too.
        if let Some(fault) = fault.as_mut().filter(|fault| !erased.is_empty() && fault.raw.contains(['\n', '\r'])) {
            (fault.raw, fault.message) =
                (String::new(), "a value runs over several lines; is there a stray quote?".into());
        }
        self.extract.erased.blank_keyless(&mut self.hasher, values);
        let kind = match fault {
            Some(_) => LineKind::Rejected,
            None if is_delete => LineKind::Delete,
            None => LineKind::Row,
        };
        let hash = self.hasher.hash(values);
        self.extract.parts[record.part].take_in(kind, hash);
        let line_hash = if is_as_sent { record.line_hash } else { LineHash::NONE };
        self.packet.push(&key, kind, place, (hash, line_hash), values);
        match fault {
            Some(fault) => self.reject(key, place, fault, None, kept),
            None => Ok(()),
        }
    }

    /// A delete needs only its key and its stamp, and keeps nothing else.
    fn check_delete(&self, values: &mut [Text], faults: &[Fault]) -> Option<Fault> {
        let feed = self.feed;
        let is_needed = |column: usize| {
            column >= feed.columns.len() || feed.key.contains(&column) || feed.latest_by == Some(column)
        };
        for (column, value) in values.iter_mut().enumerate() {
            if !is_needed(column) {
                value.clear();
            }
        }
        fault_in(faults, is_needed).or_else(|| {
            // It would lose to every stored version, and the row would stay in the totals unnoticed.
            let column = feed.latest_by.filter(|&column| values[column].is_empty())?;
            Some(fault_of((column, "a delete needs its `latest_by`".into()), values))
        })
    }

    fn reject(
        &mut self,
        source_key: Text,
        place: Place,
        mut fault: Fault,
        line_hash: Option<Fingerprint>,
        cells: Option<RejectedCells>,
    ) -> Result<()> {
        // After a stray quote, such a value holds whole lines, undeclared columns and all.
        if let Some(column) = fault.column.take_if(|_| fault.raw.contains(['\n', '\r'])) {
            fault.message = format!("{} runs over several lines; is there a stray quote?", self.wanted[column].header);
        }
        self.extract.rejects.push(&Reject {
            source_key,
            cause: Cause::Invalid,
            file: self.extract.parts[place.part as usize].name.clone(),
            line: place.line,
            column: fault.column.map_or(EMPTY, |column| self.wanted[column].header.to_compact_string()),
            raw: fault.raw.into(),
            message: fault.message.into(),
            line_hash,
            cells: cells.map(Json),
        })
    }
}

fn fault_of((column, message): (usize, String), values: &[Text]) -> Fault {
    Fault { column: Some(column), raw: values[column].to_string(), message }
}
