//! Lets in the lines whose bad text a steward has mended before, and keeps what a mend needs of the others.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::backend::tables::mends;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::mend::{Mend, RejectedCells};
use crate::model::value::Text;
use crate::read::Fault;

/// By source key, the mends that withhold a cell.
#[derive(Default)]
pub struct MendedLines(HashMap<Text, Vec<Mend>>);

/// The keys and columns in which the extract has nothing, where it had bad text.
pub type Emptied = BTreeSet<(Text, usize)>;

fn text_of<'a>(column: usize, values: &'a [Text], faults: &'a [Fault]) -> &'a str {
    faults.iter().find(|fault| fault.column == Some(column)).map_or(values[column].as_str(), |fault| &fault.raw)
}

impl MendedLines {
    pub fn read(tx: &mut Tx<'_>, feed: &Feed) -> Result<Self> {
        let mut lines = HashMap::default();
        for keys in Vec::from_iter(mends::keys(tx.store, &tx.layout, feed)?).chunks(BATCH) {
            let found = mends::read(tx.store, &tx.layout, feed, keys)?.into_iter();
            lines.extend(found.map(|(key, mends)| (key, mends.withholding())).filter(|(_, mends)| !mends.is_empty()));
        }
        Ok(Self(lines))
    }

    /// The mends whose text this line has again, and the columns in which it has nothing instead.
    pub fn of_line(&self, key: &Text, values: &[Text], faults: &[Fault]) -> (Vec<&Mend>, Vec<usize>) {
        let Some(mends) = self.0.get(key) else { return (Vec::new(), Vec::new()) };
        let (again, others): (Vec<_>, Vec<_>) =
            mends.iter().partition(|mend| text_of(mend.column, values, faults) == mend.sent);
        let columns = others.into_iter().map(|mend| mend.column);
        (again, columns.filter(|&column| text_of(column, values, faults).is_empty()).collect())
    }
}

/// None where more is wrong than single declared cells.
pub fn cells_to_keep(
    feed: &Feed,
    part: u32,
    values: &[Text],
    faults: &[Fault],
    erased: &[usize],
) -> Option<RejectedCells> {
    let mut kept = RejectedCells { part, ..RejectedCells::default() };
    for fault in faults.iter().filter(|fault| fault.column.is_none_or(|column| !erased.contains(&column))) {
        // After a stray quote, a value holds whole lines.
        let column = feed.columns.get(fault.column?).filter(|_| !fault.raw.contains(['\n', '\r']))?;
        kept.unreadable.push(column.name.clone());
    }
    for (index, column) in feed.columns.iter().enumerate().filter(|(index, _)| !erased.contains(index)) {
        let text = text_of(index, values, faults);
        if !text.is_empty() && column.compute.is_none() {
            kept.cells.insert(column.name.clone(), text.into());
        }
    }
    Some(kept)
}
