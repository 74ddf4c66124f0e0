//! A domain's numbers as a line: where each country's history lies, and the ranges beside it.

use chrono::{Days, NaiveDate};

use super::taken::count_collisions;
use super::usage::{KnownUsage, Usage, Used};
use crate::backend::tables::address::IdScope;
use crate::backend::tables::historic_ids;
use crate::backend::tables::transaction::Tx;
use crate::error::Result;
use crate::model::id::Domain;
use crate::model::mapping::known_domain;
use crate::model::range::{Range, days_left};
use crate::model::types::{CountryCode, DomainName};
use crate::model::value::{Text, parse_date};

/// Enough to draw a bar's height from, and few enough to count at once.
const MOST_PER_BUCKET: usize = 1000;

/// The numeric IDs of a domain, as stored, in equal buckets from `from` to `to`.
#[derive(Clone, Debug, Default)]
pub struct NumberLine {
    pub from: u128,
    pub to: u128,
    /// Per country, the historic IDs in each bucket, counted up to 1,000.
    pub lanes: Vec<(CountryCode, Vec<u64>)>,
    pub ranges: Vec<RangeUse>,
}

#[derive(Clone, Debug)]
pub struct RangeUse {
    pub domain: DomainName,
    pub name: Text,
    /// Empty: all.
    pub countries: Vec<CountryCode>,
    pub bounds: Option<(u128, u128)>,
    /// How many of its IDs the new system has given out.
    pub used: u64,
    pub collisions: u64,
    /// When it will be full at the recent rate. None if nothing was given out lately, or not in a century.
    pub full_on: Option<NaiveDate>,
}

impl RangeUse {
    /// Of each of the domain's ranges, in their order.
    pub(in crate::backend) fn of_all(tx: &mut Tx<'_>, domain: &Domain, usage: &Usage) -> Result<Vec<Self>> {
        let stewards = tx.stewards.clone();
        let ranges: Vec<_> = stewards.ranges_of(domain.index).collect();
        let collisions = count_collisions(tx, domain, &ranges)?;
        Ok(ranges.into_iter().zip(collisions).map(|(range, count)| Self::of(tx, range, usage, count)).collect())
    }

    fn of(tx: &Tx<'_>, range: &Range, usage: &Usage, collisions: u64) -> Self {
        let own = tx.stewards.countries.iter().filter(|country| range.concerns(country));
        let countries = if range.letter.is_some() {
            own.map(|country| country.code.clone()).collect()
        } else {
            range.countries.clone()
        };
        let domain = tx.layout.definition().domains[range.domain].name.clone();
        let Used { ever: used, recently } = usage.used.get(&range.name).copied().unwrap_or_default();
        let left = range.capacity().map(|capacity| capacity.saturating_sub(used.into()));
        let days = left.and_then(|left| days_left(left, recently, usage.recent_days)).filter(|days| *days < 36_500);
        let full_on = days.zip(parse_date(&tx.now)).map(|(days, today)| today + Days::new(days as u64));
        Self { domain, name: range.name.clone(), countries, bounds: range.span.numbers(), used, collisions, full_on }
    }
}

/// The line spans the history, the ranges and `also`.
pub fn number_line(
    tx: &mut Tx<'_>,
    known: &mut KnownUsage,
    domain: &str,
    buckets: usize,
    also: Option<(u128, u128)>,
) -> Result<NumberLine> {
    let layout = tx.layout.clone();
    let domain = known_domain(domain, layout.definition())?;
    let mut line = NumberLine::default();
    if tx.stewards.ranges_of(domain.index).next().is_some() {
        let usage = known.of(tx, domain.index)?;
        line.ranges = RangeUse::of_all(tx, domain, usage)?;
    }
    let bounds = line.ranges.iter().filter_map(|range| range.bounds).chain(also);
    let mut numbers: Vec<u128> = bounds.flat_map(|(from, to)| [from, to]).collect();
    for country in &layout.countries {
        numbers.extend(historic_ids::outermost_numbers(tx.store, IdScope { domain, country })?);
    }
    line.from = numbers.iter().copied().min().unwrap_or(0);
    line.to = numbers.iter().copied().max().unwrap_or(0);
    let buckets = buckets.clamp(1, 1000) as u128;
    let span = line.to - line.from + 1;
    let edge = |bucket: u128| line.from + span / buckets * bucket + (span % buckets * bucket).div_ceil(buckets);
    let edges: Vec<u128> = (0..=buckets).map(edge).collect();
    for country in &layout.countries {
        let counts = historic_ids::count_between(tx.store, IdScope { domain, country }, &edges, MOST_PER_BUCKET)?;
        line.lanes.push((country.clone(), counts));
    }
    Ok(line)
}
