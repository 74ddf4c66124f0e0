//! What the warehouse is a function of, as the test itself keeps it.

use std::collections::BTreeMap;

use chrono::{Days, NaiveDate};

use crate::shape::{Feed, Name, WINDOW_DAYS};

/// Values by column, without the empty ones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row(pub BTreeMap<Name, String>);

impl Row {
    pub fn get(&self, column: &str) -> &str {
        self.0.get(column).map_or("", String::as_str)
    }

    pub fn set(&mut self, column: Name, value: &str) {
        match value {
            "" => self.0.remove(column),
            _ => self.0.insert(column, value.into()),
        };
    }

    pub fn cells(&self, columns: &[Name]) -> Vec<String> {
        columns.iter().map(|column| self.get(column).to_owned()).collect()
    }

    pub fn key(&self, columns: &[Name]) -> String {
        self.cells(columns).join("|")
    }
}

#[derive(Clone)]
pub struct Version {
    pub row: Row,
    pub deleted: bool,
    pub since: NaiveDate,
}

/// A key of the ODS. A tombstone has no versions.
#[derive(Default)]
pub struct Source {
    pub versions: Vec<Version>,
    /// Counts every write, so that a decision can lapse.
    pub writes: u32,
    stamp: u32,
}

impl Source {
    pub fn live(&self) -> Option<&Row> {
        self.versions.last().filter(|last| !last.deleted).map(|last| &last.row)
    }

    fn write(&mut self, row: Option<&Row>, since: NaiveDate) {
        if row == self.live() {
            return;
        }
        let (deleted, row) = (row.is_none(), row.or(self.live()).unwrap().clone());
        self.versions.pop_if(|last| last.since == since);
        self.versions.push(Version { row, deleted, since });
        self.writes += 1;
    }
}

/// Where a change can write, the steward tables aside.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Legacy {
        feed: Name,
        country: String,
        key: String,
    },
    Listed {
        domain: Name,
        country: String,
        year: String,
        id: String,
    },
    /// Its row has a `decision`, and the `writes` of the source that it binds to.
    Decision {
        feed: Name,
        key: String,
        country: String,
    },
    Wait {
        feed: Name,
        key: String,
    },
}

pub type Writes = Vec<(Slot, Option<Row>)>;

#[derive(Default)]
pub struct World {
    pub ods: BTreeMap<Name, BTreeMap<String, Source>>,
    pub slots: BTreeMap<Slot, Row>,
    /// The steward tables' rows, by table.
    pub tables: BTreeMap<Name, Vec<Vec<String>>>,
}

impl World {
    pub fn sources(&self, feed: Name) -> impl Iterator<Item = (&String, &Source)> {
        self.ods.get(feed).into_iter().flatten()
    }

    pub fn table(&self, name: Name) -> &[Vec<String>] {
        self.tables.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn countries(&self) -> Vec<String> {
        self.table("countries").iter().map(|row| row[0].clone()).collect()
    }

    /// Each with its country.
    pub fn legacy(&self, wanted: Name) -> impl Iterator<Item = (&str, &Row)> {
        self.slots.iter().filter_map(move |(slot, row)| match slot {
            Slot::Legacy { feed, country, .. } if *feed == wanted => Some((country.as_str(), row)),
            _ => None,
        })
    }

    /// Returns the writes that take these back.
    pub fn write(&mut self, writes: Writes) -> Writes {
        let mut inverse = Vec::new();
        for (slot, row) in writes {
            let before = self.slots.remove(&slot);
            self.slots.extend(row.clone().map(|row| (slot.clone(), row)));
            inverse.extend((before != row).then_some((slot, before)));
        }
        inverse
    }

    /// Each line comes with whether it is flagged as a delete.
    pub fn load(&mut self, feed: &Feed, lines: &[(Row, bool)], today: NaiveDate) {
        let sources = self.ods.entry(feed.name).or_default();
        let stamp = |row: &Row| row.get("stamp").parse::<u32>().unwrap_or(0);
        let mut winners: BTreeMap<String, &(Row, bool)> = BTreeMap::new();
        for line in lines {
            let winner = winners.entry(line.0.key(feed.key)).or_insert(line);
            if stamp(&line.0) >= stamp(&winner.0) {
                *winner = line;
            }
        }
        for (key, (row, gone)) in &winners {
            let source = sources.entry(key.clone()).or_default();
            if stamp(row) >= source.stamp {
                source.stamp = stamp(row);
                source.write(Some(row).filter(|_| !gone), today);
            }
        }
        let first_day = (today - Days::new(WINDOW_DAYS - 1)).to_string();
        // An extract says nothing about the days before its earliest, unless it has no day in the window at all.
        let shown = winners.values().map(|(row, _)| row.get("day")).filter(|day| *day >= first_day.as_str());
        let first_day = shown.min().unwrap_or(&first_day);
        let is_inside = |row: &Row| row.get("day").is_empty() || row.get("day") >= first_day;
        for (_, source) in sources.iter_mut().filter(|(key, _)| !feed.is_delta() && !winners.contains_key(*key)) {
            if feed.name != "payment" || source.live().is_some_and(is_inside) {
                source.write(None, today);
            }
        }
    }
}
