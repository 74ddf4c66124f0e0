//! Whether a range is free, and where a free one is.

mod in_use;
mod line;
pub(super) mod stretches;
pub(super) mod taken;
pub(super) mod usage;

use compact_str::ToCompactString;
use serde::Serialize;

pub use line::{NumberLine, RangeUse};
pub use taken::Hit;

use super::Backend;
use super::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::finding::Finding;
use crate::model::id::{self, Domain};
use crate::model::mapping::known_domain;
use crate::model::range::{Range, Span, lowest_free_block};
use crate::model::value::Text;
use crate::model::words::grouped;
use in_use::InUse;
use taken::{Taken, has_history};

const MOST_HITS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RangeQuery {
    pub domain: Text,
    pub from: Text,
    pub to: Text,
    /// Empty: all.
    pub countries: Vec<Text>,
    pub from_year: Option<i32>,
    pub to_year: Option<i32>,
    /// The stored range that is being edited, which cannot overlap itself.
    pub replaces: Option<Text>,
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
    pub without_history: Vec<Text>,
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
    pub from: Text,
    pub to: Text,
}

impl From<Finding> for Error {
    fn from(finding: Finding) -> Self {
        Error { hint: finding.hint, ..Error::usage(finding.message) }
    }
}

impl RangeQuery {
    fn range(&self, tx: &Tx<'_>) -> Result<Range> {
        let year = |year: Option<i32>| year.map(|year| year.to_compact_string()).unwrap_or_default();
        let (name, countries) = (self.replaces.clone().unwrap_or_default(), self.countries.join(" ").into());
        let row = [
            self.domain.clone(),
            name,
            self.from.clone(),
            self.to.clone(),
            countries,
            year(self.from_year),
            year(self.to_year),
            Text::default(),
        ];
        Ok(Range::parse(&row, tx.layout.definition(), &tx.setting.countries)?)
    }
}

impl Backend {
    /// Faulty bounds are a `Usage` error.
    pub fn check_range(&mut self, query: &RangeQuery, depth: Depth) -> Result<RangeAnswer> {
        self.read(|tx| check(tx, &query.range(tx)?, depth))
    }

    /// The lowest free block at or after `scope.from` (empty: the start); `scope.to` is not looked at.
    pub fn suggest_range(&mut self, scope: &RangeQuery, size: u128) -> Result<Block> {
        self.read(|tx| {
            let layout = tx.layout.clone();
            let (_, domain) = known_domain(&scope.domain, layout.definition())?;
            let from = if scope.from.trim().is_empty() { first_id(tx, domain, scope)? } else { scope.from.clone() };
            let start = RangeQuery { to: from.clone(), from, ..scope.clone() }.range(tx)?;
            if size == 0 || start.span.numbers().is_none() {
                return Err(
                    Error::usage("a block is one or more numbers").hint("give --size 1 or more, and --from in digits")
                );
            }
            suggest(tx, &start, size)?.ok_or_else(|| {
                Error::refused(format!("there is no free block of {} from {} on", grouped(size), start.from))
                    .hint("ask for a smaller one, or start lower")
            })
        })
    }

    /// A typed range's bounds as the warehouse would store them; none for bounds with letters.
    pub fn stored_bounds(&mut self, query: &RangeQuery) -> Result<Option<(u128, u128)>> {
        self.read(|tx| Ok(query.range(tx)?.span.numbers()))
    }
}

fn first_id(tx: &Tx<'_>, domain: &Domain, scope: &RangeQuery) -> Result<Text> {
    let letters: Vec<_> = match scope.countries.as_slice() {
        [] => tx.setting.countries.iter().filter_map(|country| country.letter).collect(),
        codes => codes.iter().filter_map(|code| tx.setting.letter(&code.to_uppercase())).collect(),
    };
    let first = if domain.base24.is_some() { "0" } else { "1" };
    domain.new_id_of(first, letters.first().copied().filter(|_| letters.len() == 1)).ok_or_else(|| {
        Error::usage("a Base 24 block lies in one country")
            .hint("name a country that has a letter with --country, or an ID with --from")
    })
}

fn others<'a>(ranges: &'a [Range], range: &'a Range) -> impl Iterator<Item = &'a Range> {
    ranges.iter().filter(|other| other.name != range.name && other.overlaps(range))
}

fn check(tx: &mut Tx<'_>, range: &Range, depth: Depth) -> Result<RangeAnswer> {
    let (layout, setting) = (tx.layout.clone(), tx.setting.clone());
    let domain = &layout.definition().domains[range.domain];
    let countries: Vec<_> = setting.countries.iter().filter(|country| range.concerns(country)).collect();
    let (mut hits, mut without_history, mut collisions, mut complete) = (Vec::new(), Vec::new(), 0, true);
    for country in &countries {
        let taken = Taken::new(tx, range, country);
        let first = taken.first(tx, MOST_HITS, |_| true)?;
        complete &= first.len() < MOST_HITS || depth == Depth::Whole;
        collisions +=
            if first.len() == MOST_HITS && depth == Depth::Whole { taken.count(tx)? } else { first.len() as u64 };
        hits.extend(first);
        without_history.extend(
            (domain.renumbered && !has_history(tx, range.domain, &country.code)?).then(|| country.code.clone()),
        );
    }
    hits.sort_by_cached_key(|hit| (id::order(&hit.id), hit.country.clone()));
    hits.truncate(MOST_HITS);
    let overlaps: Vec<_> = others(&setting.ranges, range).map(Range::describe).collect();
    let verdict = match () {
        () if collisions > 0 || !overlaps.is_empty() => Verdict::Collides,
        () if !without_history.is_empty() || (countries.is_empty() && domain.renumbered) => Verdict::Unproven,
        () => Verdict::Free,
    };
    let size = range.capacity().filter(|_| verdict == Verdict::Collides && depth == Depth::Whole);
    let suggestion = size.map(|size| suggest(tx, range, size)).transpose()?.flatten();
    let in_use = if depth == Depth::Whole { InUse::read(tx, range)?.count()? } else { 0 };
    let codes: Vec<_> = countries.iter().map(|country| country.code.as_str()).collect();
    let years = match (range.from_year, range.to_year) {
        (None, None) => String::new(),
        (from, to) => format!(
            ", years {}–{}",
            from.map_or(String::new(), |year| year.to_string()),
            to.map_or(String::new(), |year| year.to_string())
        ),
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
    let (layout, setting) = (tx.layout.clone(), tx.setting.clone());
    let domain = &layout.definition().domains[scope.domain];
    let Some((start, _)) = scope.span.numbers() else { return Ok(None) };
    let all_years = (scope.from_year, scope.to_year) == (None, None);
    let mut in_use = InUse::read(tx, &Range { span: Span::Numbers(start, domain.largest()), ..scope.clone() })?;
    let block = lowest_free_block(start, size, domain.largest(), |from, to| {
        let block = Range { span: Span::Numbers(from, to), ..scope.clone() };
        let mut obstacle = others(&setting.ranges, &block).filter_map(|other| Some(other.span.numbers()?.1)).max();
        if obstacle.is_none() {
            obstacle = in_use.last_between(from, to)?;
        }
        for country in setting.countries.iter().filter(|country| block.concerns(country)) {
            if obstacle.is_none() {
                obstacle = Taken::new(tx, &block, country).last(tx)?;
                if let Some(last) = obstacle.filter(|_| all_years) {
                    obstacle = obstacle.max(stretches::obstructed_until(tx, domain, &country.code, last + 1, size)?);
                }
            }
        }
        Ok::<_, Error>(obstacle)
    })?;
    let id = |number: u128| domain.new_id_of(&number.to_compact_string(), scope.letter);
    Ok(block.and_then(|(from, to)| Some(Block { from: id(from)?, to: id(to)? })))
}
