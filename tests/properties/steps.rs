//! The random steps of a story. IDs are few, so that they often collide.

use std::collections::BTreeMap;

use chrono::Days;
use keybridge::backend::{
    Change, HeldAction, HeldIn, HeldSelection, HistoryCountry, ImportOptions, Input, LoadRequest,
};
use keybridge::model::steward::{Edit, StewardTable};

use crate::oracle::Oracle;
use crate::shape::{DOMAINS, Feed, Name, pick};
use crate::story::{Extract, Story};
use crate::world::{Row, Slot};

const YEARS: [Name; 3] = ["2025", "2026", "2026"];
const PLANTS: [Name; 5] = ["10", "10", "20", "20", "30"];
/// As extracts really write them.
const DIRTY_PLANTS: [Name; 5] = ["010", "10\u{a0}", " 20", "20\u{200b}", "0030\t"];
const DIRTY_LANDS: [Name; 5] = ["de", "DE\u{a0}", " Hr ", "\u{feff}HR", "at\u{202f}"];
const DAYS: [Name; 4] = ["2026-01-09", "2026-01-10", "2026-01-11", ""];

fn new_ids(domain: &str) -> &'static [Name] {
    match domain {
        "currency" => &["EUR", "USD"],
        "brand" => &["1", "01", "2"],
        "supplier" => &["1", "2", "3", "4", "1", "2", "3", "4", "70000", "-1"],
        "article" => &["1", "2", "3", "4", "A1", "b2", "B3", "12345"],
        "point" => &["D001", "D002", "D011", "H001", "H011", "A001"],
        "invoice" => &["1", "2", "3", "4"],
        _ => &["1", "2", "3", "4", "5", "6"],
    }
}

fn old_ids(domain: &str) -> &'static [Name] {
    match domain {
        "currency" => &["EUR", "DEM"],
        "brand" => &["1", "001", "9"],
        "point" => &["1", "11", "12"],
        "supplier" => &["1", "2", "8", "9", "-1"],
        "article" => &["1", "2", "8", "a1", "B2", "-1"],
        _ => &["1", "2", "8", "9"],
    }
}

fn add(table: StewardTable, cells: &[&str]) -> Edit {
    Edit { table, before: None, after: Some(cells.iter().copied().map(Into::into).collect()), line: None }
}

impl Story {
    /// Enough countries and rules for rows to get somewhere.
    pub fn open(&mut self) {
        let edits = vec![
            add(StewardTable::Countries, &["DE", "", "DE", "D"]),
            add(StewardTable::Countries, &["HR", "", "HR DE", "H"]),
            add(StewardTable::Rules, &["plant", "10", "", "DE", ""]),
            add(StewardTable::Rules, &["plant", "20", "2026-01-10", "HR", ""]),
            add(StewardTable::Ranges, &["voucher", "first", "3", "5", "", "", "", "", "", ""]),
        ];
        self.commit(Change::Edits(edits), Vec::new()).unwrap();
        // The opening is never undone, so there is always a country.
        self.undos.clear();
    }

    /// Returns whether anything was stored.
    pub fn step(&mut self, with_decisions: bool) -> bool {
        let done = match self.random.u8(..100) {
            0..32 => self.load_some(),
            32..36 => self.mishap(),
            36..50 => self.map(),
            50..56 => self.edit(StewardTable::Rules),
            56..60 => self.edit(StewardTable::Ranges),
            60..65 => self.edit(StewardTable::Countries),
            65..74 => self.import_history(),
            74..78 => self.list_ids(),
            78..84 => self.undo(),
            84..88 => self.apply(with_decisions),
            _ if with_decisions => self.decide(),
            _ => self.load_some(),
        };
        self.note_waits();
        done
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        pick(&mut self.random, choices)
    }

    fn one_in(&mut self, chances: u8) -> bool {
        self.random.u8(..chances) == 0
    }

    fn some_country(&mut self) -> String {
        self.random.choice(self.world.countries()).unwrap()
    }

    fn some_row(&mut self, feed: &Feed, ids: fn(&str) -> &'static [Name]) -> Row {
        let mut row = Row::default();
        for id in &feed.ids {
            if feed.key.contains(&id.column) || !self.one_in(3) {
                row.set(id.column, self.pick(ids(id.domain)));
            }
        }
        for &column in &feed.others {
            let value: String = match column {
                "year" => self.pick(&YEARS).into(),
                "plant" if self.one_in(3) => self.pick(&DIRTY_PLANTS).into(),
                "plant" => self.pick(&PLANTS).into(),
                "land" if self.one_in(3) => self.pick(&DIRTY_LANDS).into(),
                "land" => self.pick(&["DE", "DE", "DE", "HR", "HR", "AT"]).into(),
                "language" => self.pick(&["DE", "EN", "HR", "FR"]).into(),
                "item" => self.pick(&["1", "2"]).into(),
                "day" if feed.name == "payment" && self.one_in(8) => String::new(),
                "day" if feed.name == "payment" => (self.today - Days::new(self.random.u64(..16))).to_string(),
                "day" => self.pick(&DAYS).into(),
                "stamp" => (self.undos.len() + self.random.usize(1..6)).to_string(),
                "amount" => format!("{}.{}{}", self.random.i32(-99..999), self.random.u8(..10), self.random.u8(1..10)),
                _ => self.pick(&["Ash", "Birch", "Cedar"]).into(),
            };
            row.set(column, &value);
        }
        row
    }

    /// As a system would write it: some IDs padded, some languages as SAP's keys.
    pub fn csv(&mut self, feed: &Feed, columns: &[Name], lines: &[(Row, bool)]) -> String {
        let spare = if columns.contains(&"remark") || columns == feed.key { "spare" } else { "remark" };
        let mut text = format!("{},{spare},gone\n", columns.join(","));
        for (row, gone) in lines {
            for column in columns {
                let pads = |domain| ["supplier", "article", "invoice", "voucher"].contains(&domain);
                let may_pad = feed.ids.iter().any(|id| id.column == *column && pads(id.domain));
                text += &match row.get(column) {
                    id if may_pad && id.parse::<u32>().is_ok() && self.one_in(3) => format!("{id:0>10},"),
                    "EN" if self.one_in(2) => "E,".into(),
                    value => format!("{value},"),
                };
            }
            text += if *gone { ",X\n" } else { ",\n" };
        }
        text
    }

    pub fn load_some(&mut self) -> bool {
        let feed = self.pick(&[0, 1, 2, 2, 2, 3, 3, 4, 5, 5, 6, 6, 6, 7, 7, 8, 8]);
        let feed = self.shape.feeds[feed].clone();
        self.today = self.today + Days::new(self.pick(&[0, 1, 1]));
        let mut lines: Vec<_> = (0..self.random.usize(2..9))
            .map(|_| (self.some_row(&feed, new_ids), feed.is_delta() && self.one_in(6)))
            .collect();
        if !feed.is_delta() {
            // Most live rows come again as they are, so that decisions have time to matter.
            let live = self.world.sources(feed.name).filter_map(|(_, source)| source.live());
            let again: Vec<_> = live.filter(|_| self.random.u8(..4) > 0).map(|row| (row.clone(), false)).collect();
            let by_key = lines.into_iter().chain(again).map(|line| (line.0.key(feed.key), line));
            lines = by_key.collect::<BTreeMap<_, _>>().into_values().collect();
            self.random.shuffle(&mut lines);
        }
        let content = self.csv(&feed, &feed.columns(), &lines);
        let (files, as_of) = (Some(vec![self.file(&content)]), self.today.and_hms_opt(0, 0, 0));
        let run = self.load(LoadRequest {
            feed: feed.name.into(),
            files,
            as_of,
            allow_deletes: true,
            ..LoadRequest::default()
        });
        self.world.load(&feed, &lines, self.today);
        self.extracts.push(Extract { run, feed, lines, day: self.today });
        true
    }

    pub fn import_history(&mut self) -> bool {
        let feed = self.pick(&[0, 1, 2, 2, 3, 3, 4, 5, 6, 6, 6, 7, 7, 8]);
        let (feed, country) = (self.shape.feeds[feed].clone(), self.some_country());
        let columns = if self.one_in(5) { feed.key.to_vec() } else { feed.columns() };
        let rows = (0..self.random.usize(1..5)).map(|_| self.some_row(&feed, old_ids));
        let rows: BTreeMap<_, _> = rows.map(|row| (row.key(feed.key), row)).collect();
        let lines: Vec<_> = rows.values().map(|row| (row.clone(), false)).collect();
        let writes = rows.into_iter().map(|(key, row)| {
            let slot = Slot::Legacy { feed: feed.name, country: country.clone(), key };
            let mut stored = self.world.slots.get(&slot).cloned().unwrap_or_default();
            columns.iter().for_each(|column| stored.set(column, row.get(column)));
            (slot, Some(stored))
        });
        let (writes, content) = (writes.collect(), self.csv(&feed, &columns, &lines));
        let (input, country) = (Input::Files(vec![self.file(&content)]), HistoryCountry::Code(country.into()));
        let change = Change::HistoryRows { feed: feed.name.into(), input, country, options: ImportOptions::default() };
        self.accept_as_fact(change, writes)
    }

    fn list_ids(&mut self) -> bool {
        let (mut domain, mut country) = (self.pick(&DOMAINS), self.some_country());
        let mut id = self.pick(&[old_ids(domain), &["3"]].concat());
        // Chance alone would seldom make a rekey's target historic.
        let rekeys: Vec<_> = self.world.table("mappings").iter().filter(|row| row[5] == "rekey").cloned().collect();
        if let Some(rekey) = self.random.choice(&rekeys).filter(|_| !self.one_in(3)) {
            domain = DOMAINS.into_iter().find(|domain| *domain == rekey[0]).unwrap();
            (country, id) = (rekey[1].clone(), &rekey[4]);
        }
        let year = if domain == "invoice" { self.pick(&["", "2025", "2026"]) } else { "" };
        let slot = Slot::Listed { domain, country: country.clone(), year: year.into(), id: id.into() };
        let input = Input::Files(vec![self.file(&format!("id,year\n{id},{year}\n"))]);
        let (country, options) = (HistoryCountry::Code(country.into()), ImportOptions::default());
        self.accept_as_fact(
            Change::HistoryIds { domain: domain.into(), input, country, options },
            vec![(slot, Some(Row::default()))],
        )
    }

    /// History that only adds rows is never refused.
    fn accept_as_fact(&mut self, change: Change, writes: crate::world::Writes) -> bool {
        let only_adds = writes.iter().all(|(slot, _)| !self.world.slots.contains_key(slot));
        let committed = self.commit(change.clone(), writes).is_some();
        assert!(committed || !only_adds, "{change:?}");
        committed
    }

    pub fn map(&mut self) -> bool {
        // Many mappings are refused, so a few are tried.
        (0..4).any(|_| self.edit(StewardTable::Mappings))
    }

    fn some_steward_row(&mut self, table: StewardTable) -> Vec<String> {
        let country = self.some_country();
        let domain = self.pick(&["brand", "supplier", "supplier", "article", "point", "invoice", "invoice", "voucher"]);
        let year = if domain == "invoice" { self.pick(&YEARS) } else { "" };
        let cells = match table {
            StewardTable::Countries => {
                let code = self.pick(&["AT", "AT", "HR", "DE"]);
                vec![code, "", self.pick(&["", "DE", "FR HR", "HR DE"]), self.pick(&[&code[..1], &code[..1], "", "A"])]
            }
            StewardTable::Rules => {
                vec![
                    "plant",
                    self.pick(&PLANTS),
                    self.pick(&[DAYS[2], "", ""]),
                    &country,
                    self.pick(&[DAYS[0], "", ""]),
                ]
            }
            StewardTable::Mappings => {
                let role = self.pick(&["main", "main", "main", "alias", "rekey", "rekey"]);
                let old_ids = if role == "rekey" { &["3", "9", "20", "21", "22"] } else { old_ids(domain) };
                vec![domain, &country, year, self.pick(new_ids(domain)), self.pick(old_ids), role, ""]
            }
            StewardTable::Ranges => {
                let domain = if self.one_in(3) || domain == "invoice" { domain } else { self.shape.enforced };
                let bounds = match domain {
                    "point" => self.pick(&[["D002", "D009"], ["H000", "H011"], ["D010", "D0N9"]]),
                    _ => self.pick(&[["1", "2"], ["3", "4"], ["3", "7"], ["6", "6"]]),
                };
                let (countries, years) =
                    (self.pick(&["", "", &country]), self.pick(&[[year, ""], [year, year], ["", ""]]));
                let name = self.pick(&["first", "second"]);
                vec![domain, name, bounds[0], bounds[1], countries, years[0], years[1], "", "", ""]
            }
            StewardTable::Codes => vec![domain, "North", "1", self.pick(new_ids(domain)), ""],
        };
        cells.into_iter().map(String::from).collect()
    }

    /// Adds, changes or removes a row or two.
    pub fn edit(&mut self, table: StewardTable) -> bool {
        let mut edits = Vec::new();
        for _ in 0..self.pick(&[1, 1, 2]) {
            let (stored, row) = (self.world.table(table.into_str()).to_vec(), self.some_steward_row(table));
            let cells = |row: &Vec<String>| row.iter().map(Into::into).collect::<Vec<_>>();
            let alike = stored.iter().find(|other| table.identity(&cells(other)) == table.identity(&cells(&row)));
            let any = self.random.choice(&stored).filter(|row| table != StewardTable::Countries || row[0] != "DE");
            let (before, after) = match self.random.u8(..6) {
                0 | 1 if any.is_some() => (any, None),
                2 if table != StewardTable::Countries => (any, Some(&row)),
                _ => (alike, Some(&row)),
            };
            edits.push(Edit { table, before: before.map(cells), after: after.map(cells), line: None });
        }
        self.commit(Change::Edits(edits), Vec::new()).is_some()
    }

    fn undo(&mut self) -> bool {
        let Some((change, writes)) = self.random.choice(self.undos.iter().rev().take(8)) else { return false };
        self.commit(Change::Undo(*change), writes.clone()).is_some()
    }

    /// A column is added only where no twin follows, whose loads would all come after it.
    pub fn apply(&mut self, may_add_column: bool) -> bool {
        let before = self.shape.clone();
        self.shape.vary(&mut self.random);
        if may_add_column && self.one_in(3) {
            self.shape.add_column(&mut self.random);
        }
        self.define(&self.shape.toml());
        let committed = self.commit(Change::Apply, Vec::new()).is_some();
        if !committed && self.shape.toml() != before.toml() {
            // Only storage that is too narrow for a rekey's target is a reason to refuse.
            let is_long = |slot: &Slot| matches!(slot, Slot::Listed { id, .. } if id.len() > 3);
            let has_long_target = self.world.table("mappings").iter().any(|mapping| mapping[4].len() > 3);
            assert!(has_long_target || self.world.slots.keys().any(is_long), "{}", self.shape.toml());
            self.shape = before;
            self.define(&self.shape.toml());
        }
        committed
    }

    fn decide(&mut self) -> bool {
        let (wanted, actions): (_, &[_]) = match self.random.u8(..6) {
            0 => ("ready", &[HeldAction::Release]),
            1 | 2 => ("missing_master", &[HeldAction::ReleaseInferred, HeldAction::ReleaseUnassigned]),
            3 | 4 => ("collision", &[HeldAction::Same, HeldAction::Different]),
            _ => ("", &[HeldAction::Discard]),
        };
        let held = Oracle::new(&self.shape, &self.world).held;
        let held: Vec<_> =
            held.into_iter().filter(|(_, causes)| causes.contains(wanted) && causes != "discarded").collect();
        let Some(((feed, key, country), causes)) = self.random.choice(held) else { return false };
        let (action, mut writes) = (self.pick(actions), Vec::new());
        let decision = match action {
            HeldAction::ReleaseInferred => "infer",
            HeldAction::ReleaseUnassigned => "unassigned",
            HeldAction::Discard => "discarded",
            _ => "",
        };
        if !decision.is_empty() {
            let row = [("decision", decision.into()), ("writes", self.world.ods[feed][&key].writes.to_string())];
            writes.push((Slot::Decision { feed, key: key.clone(), country: country.clone() }, Some(Row(row.into()))));
        }
        if wanted == "ready" || wanted == "missing_master" {
            writes.push((Slot::Wait { feed, key: key.clone() }, None));
        }
        let (country, source_keys) = (Some(HeldIn::typed(&country)), Some(vec![key.as_str().into()]));
        let selections = vec![HeldSelection { feed: feed.into(), country, source_keys, ..HeldSelection::default() }];
        let committed = self.commit(Change::Held { action, selections }, writes).is_some();
        if wanted != "collision" {
            let shares_the_dummys_key = feed == "wording" && decision == "unassigned";
            assert_eq!(
                committed,
                (wanted.is_empty() || causes == wanted) && !shares_the_dummys_key,
                "{action:?} {feed} {key}"
            );
        }
        committed
    }
}
