//! Reads legacy files, each with its own columns, into one row per country and key.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;

use crate::backend::change::entry::Entry;
use crate::backend::change::import_options::{ImportOptions, ShapedRow, Sought};
use crate::backend::change::outcome::{Outcome, Plan};
use crate::backend::tables::address::address;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::db::{Cells, FromRow, ToRow, record};
use crate::error::Result;
use crate::model::country;
use crate::model::finding::{Code, Finding};
use crate::model::types::CountryCode;
use crate::model::value::{Row, Text};
use crate::model::words::printable;
use crate::read::{Cell, Input, ReadOptions};
use crate::spill::{Sorter, pack};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HistoryCountry {
    Code(CountryCode),
    /// The header of the column that holds each row's country.
    Column(String),
}

pub struct HistoryFiles<'a> {
    input: &'a Input,
    import: &'a ImportOptions,
    country: &'a HistoryCountry,
    pub options: ReadOptions,
}

/// Where a row stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FilePlace {
    /// Index into the files.
    pub part: usize,
    pub line: u64,
}

/// Some rows, and the first of them.
#[derive(Default)]
pub struct Occurrences {
    pub count: u64,
    pub first: Option<FilePlace>,
}

impl Occurrences {
    pub fn note(&mut self, place: FilePlace) {
        self.count += 1;
        self.first = Some(self.first.map_or(place, |first| first.min(place)));
    }
}

record! {
    pub struct RowPlace {
        pub country: CountryCode,
        pub part: usize,
        pub line: u64,
    }
}

pub struct SortedRows {
    /// By country and key. Each is a [`RowPlace`], then its values.
    rows: Sorter,
    /// Which columns each part has. A part without rows is not listed.
    pub present: BTreeMap<usize, Vec<bool>>,
}

/// What the files say about one key.
pub struct HistoryLine {
    pub country: CountryCode,
    pub values: Row,
    pub present: Vec<bool>,
    pub place: FilePlace,
}

impl HistoryLine {
    /// A column that its file lacks keeps the stored value. None where nothing changes.
    pub fn entry(mut self, before: Option<Row>) -> Option<Entry> {
        for (column, stored) in before.iter().flatten().enumerate().filter(|(column, _)| !self.present[*column]) {
            self.values[column] = stored.clone();
        }
        let entry = Entry { before, after: Some(self.values), line: Some(self.place.line) };
        (entry.before != entry.after).then_some(entry)
    }

    fn agrees_with(&self, other: &HistoryLine) -> bool {
        let is_shared = |column: &usize| self.present[*column] && other.present[*column];
        (0..self.values.len()).filter(is_shared).all(|column| self.values[column] == other.values[column])
    }

    /// Takes the columns that only the other line's file has.
    fn complete_from(&mut self, other: HistoryLine) {
        for (column, value) in other.values.into_iter().enumerate() {
            if other.present[column] && !self.present[column] {
                (self.values[column], self.present[column]) = (value, true);
            }
        }
    }
}

impl<'a> HistoryFiles<'a> {
    pub fn new(
        tx: &Tx<'_>,
        input: &'a Input,
        import: &'a ImportOptions,
        feeds: &ReadOptions,
        country: &'a HistoryCountry,
    ) -> Result<Self> {
        // Separator, sheet and header describe the new system's extracts, and are found anew for a legacy file.
        let inherited = ReadOptions { delimiter: None, quote: None, sheet: None, header: None, ..feeds.clone() };
        Ok(Self { input, import, country, options: import.options(&inherited, tx)? })
    }

    /// None unless there are several.
    fn name(&self, part: usize) -> Option<String> {
        match self.input {
            Input::Files(paths) if paths.len() > 1 => Some(printable(&paths[part].to_string_lossy())),
            _ => None,
        }
    }

    pub fn in_file(&self, part: usize, mut finding: Finding) -> Finding {
        if let Some(name) = self.name(part) {
            finding.message = format!("in {name}, {}", finding.message);
        }
        finding
    }

    pub fn at(&self, place: FilePlace, finding: Finding) -> Finding {
        self.in_file(place.part, finding).on_line(Some(place.line))
    }

    /// `prepare` makes a row canonical and returns its key.
    pub fn read_sorted(
        &self,
        tx: &mut Tx<'_>,
        mut sought: Vec<Sought>,
        outcome: &mut Outcome,
        prepare: impl Fn(&mut ShapedRow) -> Result<Text, Finding>,
    ) -> Result<SortedRows> {
        let mut sorted = SortedRows { rows: tx.sorter(2), present: BTreeMap::new() };
        let (countries, watch) = (&tx.stewards.countries, &tx.store.watch);
        match self.country {
            HistoryCountry::Column(header) => sought.push(Sought {
                headers: vec![header.as_str().into()],
                ..Sought::new("_country", Cell::Trimmed, false)
            }),
            HistoryCountry::Code(code) => {
                if let Err(finding) = country::known(code, countries) {
                    outcome.find(finding);
                    return Ok(sorted);
                }
            }
        }
        let reading = self.import.rows(self.input, &sought, &self.options, &mut |mut row, _| {
            if row.line.is_multiple_of(BATCH as u64) {
                watch.working("reading", row.progress, sorted.rows.count())?;
            }
            let code = match self.country {
                HistoryCountry::Code(code) => code.text(),
                HistoryCountry::Column(_) => row.values.pop().unwrap_or_default(),
            };
            let keyed = match row.finding(&sought) {
                Some(unreadable) => Err(unreadable),
                None => country::known(&code, countries).and_then(|country| Ok((&country.code, prepare(&mut row)?))),
            };
            match keyed {
                Ok((code, key)) => {
                    sorted.present.entry(row.part).or_insert(row.present);
                    let place = RowPlace { country: code.clone(), part: row.part, line: row.line };
                    sorted.rows.push(&address(&[code, &key]), |out| {
                        pack(&place.to_row(), out);
                        pack(&row.values, out);
                    })?;
                }
                Err(finding) => outcome.find(self.at(FilePlace { part: row.part, line: row.line }, finding)),
            }
            Ok(())
        })?;
        outcome.notes.push(reading.summary);
        Ok(sorted)
    }

    /// Gives `each` one line per key, a batch of one country at a time, and returns the lines that repeat an earlier
    /// one of their file. `later_wins` decides between differing lines of one key, if anything does.
    pub fn distinct(
        &self,
        SortedRows { rows, present }: SortedRows,
        plan: &mut Plan,
        later_wins: impl Fn(&HistoryLine, &HistoryLine) -> Option<bool>,
        mut each: impl FnMut(&CountryCode, Vec<HistoryLine>, &mut Plan) -> Result<()>,
    ) -> Result<Occurrences> {
        let (mut rows, mut batch, mut last_key) = (rows.finish()?, Vec::<HistoryLine>::new(), Text::default());
        let (mut repeats, mut hashes_of_key) = (Occurrences::default(), HashSet::default());
        let country_of = |batch: &[HistoryLine]| batch.first().map(|first| first.country.clone());
        while let Some((key, mut row)) = rows.next_row()? {
            let mut cells = Cells::of(&mut row);
            let RowPlace { country, part, line } = RowPlace::from_cells(&mut cells)?;
            let values = cells.values_before(0);
            let line =
                HistoryLine { country, values, present: present[&part].clone(), place: FilePlace { part, line } };
            let hash = FixedState::default().hash_one((part, &line.values));
            let Some(earlier) = batch.last_mut().filter(|_| key == last_key) else {
                if let Some(country) =
                    country_of(&batch).filter(|country| batch.len() >= BATCH || *country != line.country)
                {
                    each(&country, std::mem::take(&mut batch), plan)?;
                }
                hashes_of_key.clear();
                hashes_of_key.insert(hash);
                last_key = key;
                batch.push(line);
                continue;
            };
            if !hashes_of_key.insert(hash) {
                repeats.note(line.place);
            }
            let replaces = if line.agrees_with(earlier) { Some(false) } else { later_wins(&line, earlier) };
            match replaces {
                Some(true) => {
                    let replaced = std::mem::replace(earlier, line);
                    earlier.complete_from(replaced);
                }
                Some(false) => earlier.complete_from(line),
                None => plan.outcome.find(self.conflict(line.place, earlier.place)),
            }
        }
        if let Some(country) = country_of(&batch) {
            each(&country, batch, plan)?;
        }
        Ok(repeats)
    }

    fn conflict(&self, later: FilePlace, earlier: FilePlace) -> Finding {
        let other_file = self.name(earlier.part).filter(|_| earlier.part != later.part);
        let of_file = other_file.map(|name| format!(" of {name}")).unwrap_or_default();
        let message = format!("this row has the key of line {}{of_file}, but other values", earlier.line);
        let hint = "keep one; or does the key lack a column, such as the year?";
        self.at(later, Finding::new(Code::Invalid, message).hint(hint))
    }
}
