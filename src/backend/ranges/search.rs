//! Whether a range is free, and where a free one is.

use serde::Serialize;

use super::dense_history::obstructed_until;
use super::in_use::InUse;
use super::taken::{Hit, Taken};
use crate::backend::tables::address::IdScope;
use crate::backend::tables::historic_ids;
use crate::backend::tables::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::country::country_code;
use crate::model::id;
use crate::model::id::Domain;
use crate::model::mapping::known_domain;
use crate::model::range::{Range, Span, lowest_free_block};
use crate::model::steward::RangeCells;
use crate::model::types::{CountryCode, DomainName, NewId, WarehouseId, Year};
use crate::model::value::Text;
use crate::model::words::{did_you_mean, grouped, quoted};

const MOST_HITS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RangeQuery {
    pub domain: DomainName,
    /// The bounds as typed.
    pub from: Text,
    pub to: Text,
    /// Empty: all.
    pub countries: Vec<CountryCode>,
    pub from_year: Option<Year>,
    pub to_year: Option<Year>,
    /// The stored range that is being edited, which cannot overlap itself.
    pub replaces: Option<Text>,
    /// The larger range that it is to be a part of; empty for none.
    pub within: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Free,
    /// A country in scope has no historic IDs in the domain.
    Unproven,
    Collides,
}

/// `FirstHits` answers at once, and leaves out whatever may have to scan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    FirstHits,
    Whole,
}

#[derive(Clone, Debug, Serialize)]
pub struct RangeAnswer {
    pub verdict: Verdict,
    /// Pairs of country and ID.
    pub collisions: u64,
    /// `collisions` is the whole count.
    pub complete: bool,
    /// How many of its IDs are loaded, held or mapped. It is counted only at [`Depth::Whole`], and changes no verdict.
    pub in_use: u64,
    /// The lowest 100.
    pub hits: Vec<Hit>,
    /// Names and bounds of the ranges that it overlaps.
    pub overlaps: Vec<String>,
    pub without_history: Vec<CountryCode>,
    pub searched: String,
    /// How many IDs the range holds; none for bounds with letters. Text in JSON, whose numbers are too short.
    #[serde(serialize_with = "as_text")]
    pub capacity: Option<u128>,
    /// The nearest free block of the same size, where this one collides.
    pub suggestion: Option<Block>,
}

fn as_text<S: serde::Serializer>(number: &Option<u128>, out: S) -> Result<S::Ok, S::Error> {
    number.map(|number| number.to_string()).serialize(out)
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Block {
    pub from: NewId,
    pub to: NewId,
}

impl RangeQuery {
    fn cells(&self) -> RangeCells {
        RangeCells {
            domain: self.domain.text(),
            name: self.replaces.clone().unwrap_or_default(),
            from: self.from.clone(),
            to: self.to.clone(),
            countries: self.countries.join(" ").into(),
            from_year: Year::to_cell(self.from_year),
            to_year: Year::to_cell(self.to_year),
            within: self.within.clone(),
            ..RangeCells::default()
        }
    }

    pub(in crate::backend) fn range(&self, tx: &Tx<'_>) -> Result<Range> {
        Ok(Range::parse(&self.cells(), tx.layout.definition(), &tx.stewards.countries)?)
    }
}

pub fn suggest_block(tx: &mut Tx<'_>, scope: &RangeQuery, size: u128) -> Result<Block> {
    let layout = tx.layout.clone();
    let domain = known_domain(&scope.domain, layout.definition())?;
    let stewards = tx.stewards.clone();
    let whole = whole_named(&stewards.ranges, domain, &scope.within)?;
    let from = match whole {
        _ if !scope.from.trim().is_empty() => scope.from.clone(),
        Some(whole) => whole.from.text(),
        None => first_id(tx, domain, scope)?.into(),
    };
    let start = RangeQuery { to: from.clone(), from, ..scope.clone() }.range(tx)?;
    if size == 0 || start.span.numbers().is_none() {
        return Err(Error::usage("a block is one or more numbers").hint("give --size 1 or more, and --from in digits"));
    }
    suggest(tx, &start, size)?.ok_or_else(|| {
        let (place, hint) = match whole {
            Some(whole) => (format!("left in {}", whole.describe()), "ask for a smaller one, or widen that range"),
            None => (format!("from {} on", start.from), "ask for a smaller one, or start lower"),
        };
        Error::refused(format!("there is no free block of {} {place}", grouped(size))).hint(hint)
    })
}

fn whole_named<'a>(ranges: &'a [Range], domain: &Domain, name: &str) -> Result<Option<&'a Range>> {
    let (mut own, name) = (ranges.iter().filter(|range| range.domain == domain.index), name.trim());
    let names = own.clone().map(|range| range.name.as_str());
    match own.find(|range| range.name == name) {
        None if !name.is_empty() => Err(Error::usage(format!("{} has no range {}", domain.name, quoted(name)))
            .hint(did_you_mean(name, names, "name the larger range that the block is to be a part of"))),
        whole => Ok(whole),
    }
}

/// The row of a new range on the lowest free block. A part takes the countries and years that it leaves open from its
/// larger range.
pub fn allocation(tx: &mut Tx<'_>, scope: &RangeQuery, size: u128) -> Result<RangeCells> {
    let (layout, stewards) = (tx.layout.clone(), tx.stewards.clone());
    let mut scope = scope.clone();
    if let Some(whole) =
        whole_named(&stewards.ranges, known_domain(&scope.domain, layout.definition())?, &scope.within)?
    {
        scope.from_year = scope.from_year.or(whole.from_year);
        scope.to_year = scope.to_year.or(whole.to_year);
        if scope.countries.is_empty() {
            scope.countries = whole.countries.clone();
        }
    }
    let Block { from, to } = suggest_block(tx, &scope, size)?;
    Ok(RangeQuery { from: from.into(), to: to.into(), ..scope }.cells())
}

fn first_id(tx: &Tx<'_>, domain: &Domain, scope: &RangeQuery) -> Result<NewId> {
    let letters: Vec<_> = match scope.countries.as_slice() {
        [] => tx.stewards.countries.iter().filter_map(|country| country.letter).collect(),
        codes => codes.iter().filter_map(|code| tx.stewards.letter(&country_code(code))).collect(),
    };
    let first = WarehouseId::of_number(if domain.base24.is_some() { 0 } else { 1 });
    domain.new_id_of(&first, letters.first().copied().filter(|_| letters.len() == 1)).ok_or_else(|| {
        Error::usage("a Base 24 block lies in one country")
            .hint("name a country that has a letter with --country, or an ID with --from")
    })
}

pub fn check_range(tx: &mut Tx<'_>, range: &Range, depth: Depth) -> Result<RangeAnswer> {
    let (layout, stewards) = (tx.layout.clone(), tx.stewards.clone());
    let domain = &layout.definition().domains[range.domain];
    let countries: Vec<_> = stewards.countries.iter().filter(|country| range.concerns(country)).collect();
    let mut hits = Vec::new();
    let mut without_history = Vec::new();
    let mut collisions = 0;
    let mut complete = true;
    for country in &countries {
        let taken = Taken::new(tx, range, country);
        let first = taken.first(tx, MOST_HITS, |_| true)?;
        complete &= first.len() < MOST_HITS || depth == Depth::Whole;
        collisions +=
            if first.len() == MOST_HITS && depth == Depth::Whole { taken.count(tx)? } else { first.len() as u64 };
        hits.extend(first);
        if domain.renumbered && !historic_ids::any_in(tx.store, IdScope { domain, country: &country.code })? {
            without_history.push(country.code.clone());
        }
    }
    hits.sort_by_cached_key(|hit| (id::order(&hit.id), hit.country.clone()));
    hits.truncate(MOST_HITS);
    let overlaps: Vec<_> = range.overlapping(&stewards.ranges).map(Range::describe).collect();
    let verdict = if collisions > 0 || !overlaps.is_empty() {
        Verdict::Collides
    } else if !without_history.is_empty() || (countries.is_empty() && domain.renumbered) {
        Verdict::Unproven
    } else {
        Verdict::Free
    };
    let size = range.capacity().filter(|_| verdict == Verdict::Collides && depth == Depth::Whole);
    let suggestion = size.map(|size| suggest(tx, range, size)).transpose()?.flatten();
    let in_use = if depth == Depth::Whole { InUse::read(tx, range)?.count()? } else { 0 };
    let codes: Vec<_> = countries.iter().map(|country| country.code.as_str()).collect();
    let years = match (range.from_year, range.to_year) {
        (None, None) => String::new(),
        (from, to) => format!(", years {}–{}", Year::to_cell(from), Year::to_cell(to)),
    };
    let place = if codes.is_empty() { "no country".to_owned() } else { codes.join(", ") };
    let searched = format!(
        "{} IDs in all legacy rows, ID lists and mapping targets of {place}{years}; and the other ranges",
        domain.name
    );
    Ok(RangeAnswer {
        verdict,
        collisions,
        complete,
        in_use,
        hits,
        overlaps,
        without_history,
        searched,
        capacity: range.capacity(),
        suggestion,
    })
}

/// The lowest free block in `scope`'s countries and years, from its lower bound on.
fn suggest(tx: &mut Tx<'_>, scope: &Range, size: u128) -> Result<Option<Block>> {
    let (layout, stewards) = (tx.layout.clone(), tx.stewards.clone());
    let domain = &layout.definition().domains[scope.domain];
    let Some((start, _)) = scope.span.numbers() else { return Ok(None) };
    let (lowest, largest) =
        scope.whole(&stewards.ranges).and_then(|whole| whole.span.numbers()).unwrap_or((0, domain.largest()));
    let start = start.max(lowest);
    let all_years = (scope.from_year, scope.to_year) == (None, None);
    let mut in_use = InUse::read(tx, &Range { span: Span::Numbers(start, largest), ..scope.clone() })?;
    let block = lowest_free_block(start, size, largest, |from, to| {
        let block = Range { span: Span::Numbers(from, to), ..scope.clone() };
        let mut obstacle = block.overlapping(&stewards.ranges).filter_map(|other| Some(other.span.numbers()?.1)).max();
        if obstacle.is_none() {
            obstacle = in_use.last_between(from, to)?;
        }
        for country in stewards.countries.iter().filter(|country| block.concerns(country)) {
            if obstacle.is_none() {
                obstacle = Taken::new(tx, &block, country).last(tx)?;
                if let Some(last) = obstacle.filter(|_| all_years) {
                    let ids = IdScope { domain, country: &country.code };
                    obstacle = obstacle.max(obstructed_until(tx.store, ids, last + 1, size)?);
                }
            }
        }
        Ok::<_, Error>(obstacle)
    })?;
    let id = |number: u128| domain.new_id_of(&WarehouseId::of_number(number), scope.letter);
    Ok(block.and_then(|(from, to)| Some(Block { from: id(from)?, to: id(to)? })))
}
