//! An extract's lines packed into bytes, as they pass from the reading thread through the sorter to the merge.

use crate::db::Batch;
use crate::model::diff::{Incoming, LineKind, Place};
use crate::model::value::Text;
use crate::read::LineHash;
use crate::spill::{pack, unpack};

pub const PACKET_BYTES: usize = 1 << 17;

const KIND_AT: usize = 0;
const LINE_AT: usize = KIND_AT + 1;
const PART_AT: usize = LINE_AT + size_of::<u64>();
const HASH_AT: usize = PART_AT + size_of::<u32>();
const LINE_HASH_AT: usize = HASH_AT + size_of::<u128>();
const VALUES_AT: usize = LINE_HASH_AT + LineHash::BYTES;

#[derive(Clone, Copy)]
pub struct PackedLine<'a>(pub &'a [u8]);

impl PackedLine<'_> {
    pub fn write(kind: LineKind, place: Place, (hash, line): (u128, LineHash), values: &[Text], out: &mut Vec<u8>) {
        out.push(kind as u8);
        out.extend_from_slice(&place.line.to_le_bytes());
        out.extend_from_slice(&place.part.to_le_bytes());
        out.extend_from_slice(&hash.to_le_bytes());
        out.extend_from_slice(&line.to_bytes());
        pack(values, out);
    }

    pub fn kind(self) -> LineKind {
        [LineKind::Row, LineKind::Delete, LineKind::Rejected, LineKind::Doubtful][usize::from(self.0[KIND_AT])]
    }

    fn bytes<const N: usize>(self, at: usize) -> [u8; N] {
        std::array::from_fn(|offset| self.0[at + offset])
    }

    pub fn place(self) -> Place {
        Place { part: u32::from_le_bytes(self.bytes(PART_AT)), line: u64::from_le_bytes(self.bytes(LINE_AT)) }
    }

    pub fn hash(self) -> u128 {
        u128::from_le_bytes(self.bytes(HASH_AT))
    }

    pub fn line_hash(self) -> LineHash {
        LineHash::from_bytes(self.bytes(LINE_HASH_AT))
    }

    pub fn unpacked(self) -> Incoming {
        Incoming {
            place: self.place(),
            kind: self.kind(),
            values: unpack(&self.0[VALUES_AT..]),
            hash: self.hash(),
            slice: Text::default(),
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
    pub fn with_room() -> Self {
        Self { bytes: Vec::with_capacity(PACKET_BYTES), ..Self::default() }
    }

    /// `hashes` are the row's and the line's.
    pub fn push(&mut self, key: &str, kind: LineKind, place: Place, hashes: (u128, LineHash), values: &[Text]) {
        self.keys.push(key);
        PackedLine::write(kind, place, hashes, values, &mut self.bytes);
        self.ends.push(self.bytes.len());
    }

    pub fn size(&self) -> usize {
        self.keys.bytes() + self.bytes.len() + size_of_val(self.ends.as_slice())
    }

    pub fn lines(&self) -> impl Iterator<Item = (&str, PackedLine<'_>)> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        let spans = starts.zip(&self.ends).enumerate();
        spans.map(|(index, (start, &end))| (self.keys.cell(index), PackedLine(&self.bytes[start..end])))
    }
}
