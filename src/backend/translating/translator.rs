//! Reads the file, places its IDs a batch at a time, and writes every row out in its order.

use std::collections::BTreeMap;
use std::fs::File;

use super::output::{Output, TranslateTo};
use super::request::{Plan, TranslateRequest};
use crate::backend::placing::caches::Caches;
use crate::backend::placing::unadopted::PlacedIds;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::workspace::session::Session;
use crate::error::Result;
use crate::export::distinct_names;
use crate::model::place::{Cause, LoneId, Placement};
use crate::model::typing::{System, Typing};
use crate::model::value::{EMPTY, Row, Text, Type};
use crate::model::words::quoted;
use crate::read::{self, Input, Record, typed_value};

const ADDED: [&str; 3] = ["country_code", "warehouse_id", "cause"];
const MOST_FAULTS_KEPT: usize = 10;

#[derive(Debug, Default)]
pub struct Translated {
    pub rows: u64,
    /// How many rows have each cause.
    pub causes: BTreeMap<&'static str, u64>,
    /// What is wrong with the first few `invalid` rows, each with its line.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    /// Where JSON was asked for: the rows as a list of objects, in a file that has no name.
    pub json: Option<File>,
}

impl Translated {
    pub fn invalid(&self) -> u64 {
        self.causes.get(Cause::Invalid.into_str()).copied().unwrap_or(0)
    }
}

pub fn translate(session: &mut Session, request: &TranslateRequest, to: &TranslateTo) -> Result<Translated> {
    to.check(session, &request.file)?;
    session.read(|tx| {
        let (layout, plan) = (tx.layout.clone(), request.plan(tx)?);
        let mut translator = Translator {
            typing: Typing::new(layout.definition(), &plan.feed, System::New, plan.options.trust_ids),
            caches: Caches::new(tx),
            placed_ids: PlacedIds::new(tx),
            plan: &plan,
            to,
            output: None,
            batch: Vec::new(),
            batch_bytes: 0,
            done: Translated { warnings: plan.warnings.clone(), ..Translated::default() },
        };
        let input = Input::Files(vec![request.file.clone()]);
        let reading = read::read(&input, &plan.wanted, &plan.options, &mut |record| translator.take(tx, record))?;
        translator.finish(tx, reading.parts.first().map_or(&[], |part| &part.headers))
    })
}

/// A row of the file.
struct Line {
    /// As the file has them.
    cells: Row,
    /// Typed for placing. None for a row that a load would reject.
    values: Option<Row>,
}

struct Translator<'a> {
    plan: &'a Plan,
    to: &'a TranslateTo,
    typing: Typing<'a>,
    caches: Caches,
    placed_ids: PlacedIds,
    /// From when the header is known.
    output: Option<Output>,
    batch: Vec<Line>,
    batch_bytes: usize,
    done: Translated,
}

impl Translator<'_> {
    fn open_output(&mut self, headers: &[String]) -> Result<Output> {
        let mut names = distinct_names(headers.iter().map(String::as_str), &ADDED);
        for (header, name) in headers.iter().zip(&names).filter(|(header, name)| !header.is_empty() && header != name) {
            self.done.warnings.push(format!("the file's column {} is written as {}", quoted(header), quoted(name)));
        }
        names.extend(ADDED.map(Text::from));
        self.to.open(names)
    }

    fn take(&mut self, tx: &mut Tx<'_>, mut record: Record<'_>) -> Result<()> {
        if self.output.is_none() {
            self.output = Some(self.open_output(record.headers())?);
        }
        let values = self.typed(&mut record);
        if let Some(why) = values.as_ref().err().filter(|_| self.done.faults.len() < MOST_FAULTS_KEPT) {
            self.done.faults.push(format!("line {}: {why}", record.line));
        }
        let cells = cells_under_headers(&record);
        self.batch_bytes += cells.iter().map(|cell| size_of::<Text>() + cell.len()).sum::<usize>();
        self.batch.push(Line { cells, values: values.ok() });
        if self.batch.len() >= BATCH || self.batch_bytes >= tx.memory(8) {
            self.write_batch(tx)?;
            tx.store.watch.working("translating", record.progress, self.done.rows)?;
        }
        Ok(())
    }

    fn typed(&self, record: &mut Record<'_>) -> Result<Row, String> {
        let about = |(column, why): (usize, String)| format!("{}: {why}", self.plan.wanted[column].header);
        if let Some(fault) = record.faults.first() {
            let why = fault.message.clone();
            return Err(if let Some(column) = fault.column { about((column, why)) } else { why });
        }
        let values = &mut *record.values;
        // It was read as text: among numbers, the reader would look for totals and leave those rows out.
        values[LoneId::YEAR] =
            typed_value(&values[LoneId::YEAR], Type::Integer).map_err(|why| about((LoneId::YEAR, why)))?;
        // A row may lack its ID, as a fact may lack a reference.
        if !values[LoneId::ID].is_empty() {
            self.typing.key(values).map_err(about)?;
        }
        self.typing.rest(values).map_err(about)?;
        Ok(values.to_vec())
    }

    fn write_batch(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        let (lines, feed) = (std::mem::take(&mut self.batch), &self.plan.feed);
        self.batch_bytes = 0;
        let placements = self.caches.answer(tx.store, lines.len(), |placer, at| {
            lines[at].values.as_ref().map(|values| placer.place_lone_id(feed, values)).unwrap_or_default()
        })?;
        for (Line { mut cells, .. }, placement) in lines.into_iter().zip(placements) {
            self.placed_ids.note(&tx.layout, feed, &placement)?;
            let Answer { country, id, cause } = Answer::of(tx, placement);
            if let Some(cause) = cause {
                *self.done.causes.entry(cause.into_str()).or_default() += 1;
            }
            cells.extend([country, id, cause.map_or(EMPTY, |cause| cause.into_str().into())]);
            self.done.rows += 1;
            self.output.iter_mut().try_for_each(|output| output.row(&cells))?;
        }
        Ok(())
    }

    fn finish(mut self, tx: &mut Tx<'_>, headers: &[String]) -> Result<Translated> {
        self.write_batch(tx)?;
        let output = self.output.take().map_or_else(|| self.open_output(headers), Ok)?;
        if let Some(finding) = self.placed_ids.first_unadopted(tx)? {
            return Err(finding.into_refusal());
        }
        Ok(Translated { json: output.finish()?, ..self.done })
    }
}

/// What is added to a row.
struct Answer {
    country: Text,
    id: Text,
    cause: Option<Cause>,
}

impl Answer {
    fn of(tx: &Tx<'_>, mut placement: Placement) -> Self {
        match (placement.rows.pop(), placement.holds.pop()) {
            (Some(mut placed), _) => Self {
                country: tx.stewards.countries[placed.country].code.text(),
                id: placed.values.swap_remove(LoneId::ID),
                cause: None,
            },
            (None, Some(hold)) => {
                Self { country: hold.country.map_or(EMPTY, |code| code.text()), id: EMPTY, cause: Some(hold.cause) }
            }
            (None, None) => Self { country: EMPTY, id: EMPTY, cause: Some(Cause::Invalid) },
        }
    }
}

/// A row with too many cells keeps the rest in its last one, so that no text is lost and the added columns line up.
fn cells_under_headers(record: &Record<'_>) -> Row {
    let (mut all, width) = (record.cells(), record.headers().len());
    let mut cells = Row::with_capacity(width + ADDED.len());
    cells.extend(all.by_ref().take(width).map(Text::from));
    cells.resize(width, EMPTY);
    if let Some(last) = cells.last_mut() {
        last.extend(all.filter(|cell| !cell.is_empty()).flat_map(|cell| ["\t", cell]));
    }
    cells
}
