//! When a feed is late, and which files count as a delivery.

use std::str::FromStr;

use chrono::{Datelike, NaiveDateTime, NaiveTime, TimeDelta, Weekday};

use super::key::Fingerprint;
use super::words::{counted, quoted};

const DAY: TimeDelta = TimeDelta::days(1);
/// Runs this close together are one delivery: a repeat or a backlog says nothing about the rhythm.
const ONE_DELIVERY: TimeDelta = TimeDelta::hours(1);
const FEWEST_DELIVERIES: usize = 3;
const GAPS_REMEMBERED: usize = 10;

/// A month is the longest one, so that none is cut short.
const UNITS: [(&str, TimeDelta); 5] = [
    ("minute", TimeDelta::minutes(1)),
    ("hour", TimeDelta::hours(1)),
    ("day", DAY),
    ("week", TimeDelta::weeks(1)),
    ("month", TimeDelta::days(31)),
];

/// How often a delivery is due: the setting `every`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rhythm {
    Every(TimeDelta),
    /// For a feed that is retired, or loaded now and then.
    Never,
}

impl FromStr for Rhythm {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let fault = || format!("{} is no length of time", quoted(typed));
        let (count, unit) = match typed.split_whitespace().collect::<Vec<_>>()[..] {
            ["never"] => return Ok(Self::Never),
            [unit] if !unit.ends_with('s') => (1, unit),
            [count, unit] => (count.parse::<u16>().map_err(|_| fault())?, unit.strip_suffix('s').unwrap_or(unit)),
            _ => return Err(fault()),
        };
        let (_, length) = UNITS.iter().find(|(name, _)| *name == unit && count > 0).ok_or_else(fault)?;
        Ok(Self::Every(*length * i32::from(count)))
    }
}

/// What tells one sending of a file from the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sending<'a> {
    pub content: Option<Fingerprint>,
    /// Empty for a query or a pipe.
    pub modified: &'a str,
}

impl Sending<'_> {
    /// A file that has only lain there since the `last` ones were loaded is none.
    pub fn is_delivery_after(self, mut last: impl Iterator<Item = Self>) -> bool {
        self.content.is_none() || self.modified.is_empty() || last.all(|earlier| earlier != self)
    }
}

/// The times of a feed's last deliveries, newest first.
#[derive(Default)]
pub struct Deliveries(Vec<NaiveDateTime>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Late {
    pub last: NaiveDateTime,
    pub silence: TimeDelta,
    pub expected: Expected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Every(TimeDelta),
    /// The longest of the feed's last gaps.
    Learnt(TimeDelta),
}

impl Deliveries {
    /// Takes the runs newest first, and says whether older ones still matter.
    pub fn add_older(&mut self, at: NaiveDateTime) -> bool {
        if self.0.last().is_none_or(|&newer| newer - at >= ONE_DELIVERY) {
            self.0.push(at);
        }
        self.0.len() <= GAPS_REMEMBERED
    }

    /// A feed that has never delivered has no time to count from, and is not late.
    pub fn late(&self, rhythm: Option<Rhythm>, now: NaiveDateTime) -> Option<Late> {
        let last = *self.0.first()?;
        let silence = now - last;
        let expected = match rhythm {
            Some(Rhythm::Never) => None,
            Some(Rhythm::Every(period)) => (silence > period + grace(period)).then_some(Expected::Every(period)),
            None => self.missed_gap(last, now).map(Expected::Learnt),
        };
        Some(Late { last, silence, expected: expected? })
    }

    fn missed_gap(&self, last: NaiveDateTime, now: NaiveDateTime) -> Option<TimeDelta> {
        let longest = self.0.iter().zip(&self.0[1..]).map(|(&newer, &older)| newer - older).max()?;
        // Deliveries within one working week cannot tell whether the feed rests at weekends.
        let knows_weekends = weekend_time(*self.0.last()?, last) > TimeDelta::zero();
        let silence = now - last - if knows_weekends { TimeDelta::zero() } else { weekend_time(last, now) };
        (self.0.len() >= FEWEST_DELIVERIES && silence >= longest * 2 && silence > DAY).then_some(longest)
    }
}

/// No job runs at the same minute each time, and a monthly one may wait for a working day.
fn grace(period: TimeDelta) -> TimeDelta {
    (period / 4).min(DAY).max(period / 10)
}

/// How much of this span falls on Saturdays and Sundays.
fn weekend_time(from: NaiveDateTime, to: NaiveDateTime) -> TimeDelta {
    let days = from.date().iter_days().take_while(|day| *day <= to.date());
    let weekend = days.filter(|day| matches!(day.weekday(), Weekday::Sat | Weekday::Sun));
    weekend.map(|day| day.and_time(NaiveTime::MIN)).map(|start| (start + DAY).min(to) - start.max(from)).sum()
}

/// In whole units, of the largest that leaves at least two.
pub fn length_in_words(length: TimeDelta) -> String {
    match (length.num_days(), length.num_hours()) {
        (days @ 2.., _) => counted(days.unsigned_abs(), "day"),
        (_, hours @ 2..) => counted(hours.unsigned_abs(), "hour"),
        _ => counted(length.num_minutes().unsigned_abs(), "minute"),
    }
}
