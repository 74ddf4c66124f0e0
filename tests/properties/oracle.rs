//! The placing rules a second time, naive and from nothing: what the views must show for a [`World`].

use std::collections::{BTreeMap, BTreeSet};

use crate::shape::{Feed, Id, Name, Route, Shape};
use crate::world::{Row, Slot, Source, Version, World};

/// A row in a country: its values under unpadded warehouse IDs, and its source row.
#[derive(Clone, Default)]
pub struct Placed {
    pub row: Row,
    pub source: Row,
    pub deleted: bool,
    pub replaces_legacy: bool,
    /// For a master, the versions that this country sees.
    pub versions: Vec<Version>,
}

#[derive(Default)]
struct Attempt {
    placed: Placed,
    causes: BTreeSet<Name>,
    missing: Vec<Id>,
    key_fails: bool,
}

/// Feed, source key and country.
pub type Place = (Name, String, String);

pub struct Oracle<'a> {
    pub shape: &'a Shape,
    pub world: &'a World,
    /// Domain, country, year and ID in upper case.
    historic: BTreeSet<[String; 4]>,
    pub placed: BTreeMap<Place, Placed>,
    /// With the causes. A row without a country has the empty one.
    pub held: BTreeMap<Place, String>,
    /// Master feed, country, warehouse ID, and for an inferred one its source ID.
    pub stand_ins: BTreeSet<(Name, String, String, String)>,
}

pub fn year_of<'r>(id: &Id, row: &'r Row) -> &'r str {
    if id.domain == "invoice" { row.get("year") } else { "" }
}

/// The key without a text's language.
pub fn warehouse_key(feed: &Feed, row: &Row) -> String {
    row.key(if feed.kind == "text" { &feed.key[..1] } else { feed.key })
}

fn cleaned(value: &str) -> String {
    value.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_uppercase()
}

fn base24(id: &str) -> Option<u32> {
    Some(u32::from_str_radix(id.get(1..3)?, 24).ok()? * 10 + id[3..].parse::<u32>().ok()?)
}

impl<'a> Oracle<'a> {
    pub fn new(shape: &'a Shape, world: &'a World) -> Self {
        let mut historic = BTreeSet::new();
        for (slot, row) in &world.slots {
            match slot {
                Slot::Legacy { feed, country, .. } => {
                    let seen = |id: &Id| {
                        [id.domain, country, year_of(id, row), &row.get(id.column).to_uppercase()].map(String::from)
                    };
                    historic.extend(shape.feed(feed).ids.iter().map(seen));
                }
                Slot::Listed { domain, country, year, id } => {
                    historic.insert([*domain, country, year, &id.to_uppercase()].map(String::from));
                }
                _ => {}
            }
        }
        let (placed, held, stand_ins) = Default::default();
        let mut oracle = Self { shape, world, historic, placed, held, stand_ins };
        for feed in &shape.feeds {
            for (key, source) in world.sources(feed.name).filter(|(_, source)| !source.versions.is_empty()) {
                match feed.kind {
                    "master" => oracle.master(feed, key, source),
                    "text" => oracle.text(feed, key, source),
                    _ => oracle.fact(feed, key, source),
                }
            }
        }
        oracle
    }

    pub fn is_historic(&self, domain: &str, country: &str, year: &str, id: &str) -> bool {
        [year, ""]
            .iter()
            .any(|year| self.historic.contains(&[domain, country, year, &id.to_uppercase()].map(String::from)))
    }

    /// Rows of domain, country, year, new_id, old_id and role.
    pub fn mappings(&self, domain: &str, country: &str, year: &str) -> Vec<&'a Vec<String>> {
        self.world.table("mappings").iter().filter(|row| row[..3] == [domain, country, year]).collect()
    }

    fn letter(&self, country: &str) -> &str {
        &self.world.table("countries").iter().find(|row| row[0] == country).unwrap()[3]
    }

    fn number_in(&self, domain: &str, country: &str, id: &str) -> Option<String> {
        let fits = match domain {
            "point" => return base24(id).filter(|_| id[..1] == *self.letter(country)).map(|value| value.to_string()),
            "supplier" if self.shape.supplier_storage == "smallint" => id.parse::<i16>().is_ok(),
            "supplier" if self.shape.supplier_storage == "integer" => id.parse::<i32>().is_ok(),
            "article" => id.len() <= self.shape.article_width,
            _ => true,
        };
        (fits && id != "-1").then(|| id.to_owned())
    }

    fn in_a_range(&self, domain: &str, country: &str, year: &str, id: &str) -> bool {
        self.world.table("ranges").iter().any(|range| {
            let bound = |bound: &str| self.number_in(domain, country, bound).and_then(|id| id.parse::<i64>().ok());
            let holds = |((from, to), id): ((i64, i64), i64)| (from..=to).contains(&id);
            range[0] == domain
                && (range[4].is_empty() || range[4].contains(country))
                && (range[5].as_str() <= year && (range[6].is_empty() || year <= range[6].as_str()))
                && bound(&range[2]).zip(bound(&range[3])).zip(id.parse().ok()).is_some_and(holds)
        })
    }

    /// The warehouse ID, and whether history under it is about the same thing.
    fn translate(&self, feed: &Feed, id: &Id, country: &str, row: &Row) -> Result<(String, bool), Name> {
        let (domain, year, new) = (id.domain, year_of(id, row), row.get(id.column));
        let mappings = self.mappings(domain, country, year);
        if let Some(mapping) = mappings.iter().find(|mapping| mapping[3] == new && mapping[5] != "alias") {
            let is_main = mapping[5] == "main";
            let clashes = !is_main && self.is_historic(domain, country, year, &mapping[4]);
            return if clashes { Err("collision") } else { Ok((mapping[4].clone(), is_main)) };
        }
        let (old, kept) = (self.number_in(domain, country, new).ok_or("does_not_fit")?, domain == "currency");
        if !kept
            && (self.is_historic(domain, country, year, &old)
                || mappings.iter().any(|row| row[4].eq_ignore_ascii_case(&old)))
        {
            return Err("collision");
        }
        if self.shape.enforced == domain && !self.in_a_range(domain, country, year, &old) {
            return Err("outside_range");
        }
        let migrated = |row: &Vec<String>| [&row[0], &row[2], &row[3], &row[5]] == [domain, year, new, "main"];
        if feed.replaces_legacy && id.missing.is_none() && self.world.table("mappings").iter().any(migrated) {
            return Err("collision");
        }
        Ok((old, kept))
    }

    pub fn has_legacy(&self, feed: &Feed, country: &str, key: &str) -> bool {
        self.world.legacy(feed.name).any(|(there, row)| there == country && warehouse_key(feed, row) == key)
    }

    fn attempt(&self, feed: &Feed, country: &str, source: &Row, may_clash: bool) -> Attempt {
        let placed = Placed { row: source.clone(), source: source.clone(), ..Placed::default() };
        let (mut attempt, mut key_continues) = (Attempt { placed, ..Attempt::default() }, false);
        for id in feed.ids.iter().filter(|id| !source.get(id.column).is_empty()) {
            let (found, in_key) = (self.translate(feed, id, country, source), feed.key.contains(&id.column));
            attempt.placed.row.set(id.column, found.as_ref().map_or("", |(old, _)| old));
            attempt.key_fails |= in_key && found.is_err();
            attempt.causes.extend(found.as_ref().err());
            let Ok((old, continues)) = found else { continue };
            key_continues |= in_key && continues;
            if id.missing.is_some()
                && !self.has_legacy(self.shape.feed(id.domain), country, &old)
                && !self.placed.contains_key(&(id.domain, source.get(id.column).into(), country.into()))
            {
                attempt.missing.push(*id);
            }
        }
        if may_clash && !attempt.key_fails && self.has_legacy(feed, country, &warehouse_key(feed, &attempt.placed.row))
        {
            attempt.placed.replaces_legacy = key_continues && (feed.kind != "fact" || feed.replaces_legacy);
            attempt.key_fails = !attempt.placed.replaces_legacy;
            attempt.causes.extend(attempt.key_fails.then_some("collision"));
        }
        attempt
    }

    fn decision(&self, (feed, key, country): &Place) -> &'a str {
        let writes = self.world.ods[feed][key].writes.to_string();
        let made_in = |country: &str| {
            let slot = Slot::Decision { feed, key: key.clone(), country: country.into() };
            self.world.slots.get(&slot).filter(|row| row.get("writes") == writes)
        };
        made_in("").or(made_in(country)).map_or("", |row| row.get("decision"))
    }

    fn hold(&mut self, place: Place, causes: &str) {
        let causes = if self.decision(&place) == "discarded" { "discarded" } else { causes };
        self.held.insert(place, causes.into());
    }

    fn settle(&mut self, feed: &Feed, place: Place, mut attempt: Attempt) {
        let (decision, mut stand_ins) = (self.decision(&place), Vec::new());
        for id in &attempt.missing {
            let (row, source) = (&mut attempt.placed.row, attempt.placed.source.get(id.column));
            match id.missing.filter(|missing| *missing != "hold").unwrap_or(decision) {
                "infer" => stand_ins.push((id.domain, place.2.clone(), row.get(id.column).into(), source.into())),
                "unassigned" => {
                    row.set(id.column, "-1");
                    stand_ins.push((id.domain, place.2.clone(), "-1".into(), String::new()));
                }
                _ => attempt.causes.extend(["missing_master"]),
            }
        }
        let waits = self.world.slots.contains_key(&Slot::Wait { feed: feed.name, key: place.1.clone() });
        attempt.causes.extend((attempt.causes.is_empty() && feed.manual && waits).then_some("ready"));
        if attempt.causes.is_empty() && decision != "discarded" {
            self.stand_ins.extend(stand_ins);
            self.placed.insert(place, attempt.placed);
        } else {
            self.hold(place, &Vec::from_iter(attempt.causes).join(", "));
        }
    }

    fn country(&self, feed: &Feed, row: &Row) -> Option<String> {
        let applies = |rule: &&Vec<String>| {
            let (from, to, day) = (rule[2].as_str(), rule[4].as_str(), row.get("day"));
            rule[1] == cleaned(row.get("plant")).trim_start_matches('0')
                && match feed.route {
                    Route::Plant => to.is_empty(),
                    _ if day.is_empty() => from.is_empty() && to.is_empty(),
                    _ => from <= day && (to.is_empty() || day <= to),
                }
        };
        match feed.route {
            Route::Land => self.world.countries().into_iter().find(|country| *country == cleaned(row.get("land"))),
            _ => self.world.table("rules").iter().find(applies).map(|rule| rule[3].clone()),
        }
    }

    fn master(&mut self, feed: &Feed, key: &str, source: &Source) {
        for country in self.world.countries() {
            let mut versions: Vec<Version> = Vec::new();
            for version in &source.versions {
                if feed.route == Route::All || self.country(feed, &version.row).as_ref() == Some(&country) {
                    versions.push(version.clone());
                } else if let Some(last) = versions.last().filter(|last| !last.deleted) {
                    versions.push(Version { deleted: true, since: version.since, row: last.row.clone() });
                }
            }
            let Some(last) = versions.last() else { continue };
            let mut attempt = self.attempt(feed, &country, &last.row, true);
            (attempt.placed.deleted, attempt.placed.versions) = (last.deleted, versions.clone());
            if !last.deleted {
                self.settle(feed, (feed.name, key.into(), country), attempt);
            } else if !attempt.key_fails {
                self.placed.insert((feed.name, key.into(), country), attempt.placed);
            }
        }
        if source.live().is_some_and(|row| feed.route != Route::All && self.country(feed, row).is_none()) {
            self.hold((feed.name, key.into(), String::new()), "no_country");
        }
    }

    fn text(&mut self, feed: &Feed, key: &str, source: &Source) {
        let (Some(row), world) = (source.live(), self.world) else { return };
        let has_master =
            |attempt: &Attempt| attempt.missing.is_empty() && !attempt.placed.row.get("article").is_empty();
        let attempts: Vec<_> = world
            .table("countries")
            .iter()
            .map(|country| (country, self.attempt(feed, &country[0], row, true)))
            .collect();
        let somewhere = attempts.iter().any(|(_, attempt)| has_master(attempt));
        for (country, attempt) in attempts {
            let is_written = |language: &&str| {
                world.ods[feed.name].get(&format!("{}|{language}", row.get("article"))).and_then(Source::live).is_some()
            };
            let winner = country[2].split_whitespace().chain([self.shape.default_language]).find(is_written);
            if winner == Some(row.get("language")) && (has_master(&attempt) || !somewhere) {
                self.settle(feed, (feed.name, key.into(), country[0].clone()), attempt);
            }
        }
    }

    pub fn is_deleted_with_header(&self, feed: &Feed, row: &Row) -> bool {
        let header = self.world.ods.get("invoice").and_then(|headers| headers.get(&row.key(&["doc", "year"])));
        feed.route == Route::Invoice && header.is_some_and(|header| header.live().is_none())
    }

    fn fact(&mut self, feed: &Feed, key: &str, source: &Source) {
        let Version { row, deleted, .. } = source.versions.last().unwrap();
        if self.is_deleted_with_header(feed, row) {
            return;
        }
        let (mut country, mut header_causes, mut header_replaces) = (None, None, false);
        if feed.route == Route::Invoice {
            let is_header = |place: &Place| place.0 == "invoice" && place.1 == row.key(&["doc", "year"]);
            if let Some((place, header)) = self.placed.iter().find(|(place, _)| is_header(place)) {
                (country, header_replaces) = (Some(place.2.clone()), header.replaces_legacy);
            } else if let Some((place, causes)) = self.held.iter().find(|(place, _)| is_header(place)) {
                (country, header_causes) =
                    (Some(place.2.clone()).filter(|code| !code.is_empty()), Some(causes.clone()));
            }
        } else {
            country = self.country(feed, row);
        }
        let place = (feed.name, key.to_owned(), country.clone().unwrap_or_default());
        let attempt = country.map(|code| self.attempt(feed, &code, row, !header_replaces && header_causes.is_none()));
        match attempt {
            // A cancelled document that was migrated keeps its legacy row out of sight.
            Some(attempt) if *deleted && attempt.placed.replaces_legacy => {
                self.placed.insert(place, Placed { deleted: true, ..attempt.placed });
            }
            _ if *deleted => {}
            _ if header_causes.as_deref() == Some("discarded") => self.hold(place, "discarded"),
            None => self.hold(place, if feed.route == Route::Invoice { "missing_parent" } else { "no_country" }),
            Some(mut attempt) => {
                attempt.causes.extend(header_causes.map(|_| "missing_parent"));
                self.settle(feed, place, attempt);
            }
        }
    }
}
