//! A workspace with its database, used through the built program as a script would use it.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

use super::{Engine, Scratch, deadline};

pub const RETAIL: &str = r#"
[domains.supplier]
leading_zeros = "ignore"
stored_as = "integer"

[domains.document]
leading_zeros = "ignore"
stored_as = "bigint"

[feeds.supplier]
kind = "master"
source = "supplier.csv"
mode = "full"
key = ["id"]
country = "all"
label = "name"
[feeds.supplier.columns]
id = { domain = "supplier" }
name = "text"

[feeds.purchase]
kind = "fact"
source = "purchase.csv"
mode = "full"
window = "all"
key = ["doc"]
country = { rule = "plant", column = "plant", date = "day" }
amount = { column = "amount" }
[feeds.purchase.columns]
doc = { domain = "document" }
supplier = { references = "supplier", missing = "hold" }
plant = "text"
day = "date"
amount = "decimal"
"#;
pub const PURCHASE: &str = "doc,supplier,plant,day,amount\n";
pub const MAPPING: &str = "domain,country,new_id,old_id,role\n";
pub const RANGE: &str = "domain,name,from,to\n";

/// The full master feed `t`, keyed by `id` and bound for DE, but for what `settings` say.
pub fn one_feed(settings: &str, columns: &str) -> String {
    let defaults = ["kind = \"master\"", "mode = \"full\"", "key = [\"id\"]", "country = \"DE\""];
    let kept = defaults
        .into_iter()
        .filter(|default| !settings.lines().any(|line| line.split(' ').next() == default.split(' ').next()));
    format!("[feeds.t]\n{}\n{settings}\n[feeds.t.columns]\n{columns}\n", kept.collect::<Vec<_>>().join("\n"))
}

pub struct Site {
    pub db: Scratch,
    folder: tempfile::TempDir,
}

pub struct Answer {
    pub status: i32,
    pub json: Value,
    /// Standard output and standard error.
    pub said: String,
}

impl Answer {
    pub fn of(output: &Output) -> Self {
        Self {
            status: output.status.code().unwrap_or(-1),
            json: serde_json::from_slice(&output.stdout).unwrap_or_default(),
            said: String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned(),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}", self.said);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.said.contains(words), "expected {words:?} in {}", self.said);
        self
    }

    /// The change is refused with exactly these kinds of findings.
    #[track_caller]
    pub fn refused(self, codes: &[&str]) -> Self {
        let mut found: Vec<_> = self.json["findings"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|finding| finding["code"].as_str())
            .collect();
        found.dedup();
        assert_eq!((found.as_slice(), &self.json["committed"]), (codes, &Value::Bool(false)), "{}", self.said);
        self.exits(1)
    }

    /// The run's counts, written as `inserted=2 held=1`.
    #[track_caller]
    pub fn counts(self, expected: &str) -> Self {
        let count = |pair: &str| pair.split_once('=').map(|(name, _)| format!("{name}={}", self.json["runs"][0][name]));
        assert_eq!(expected.split(' ').filter_map(count).collect::<Vec<_>>().join(" "), expected, "{}", self.said);
        self
    }

    #[track_caller]
    pub fn change(self) -> i64 {
        self.json["change"].as_i64().unwrap_or_else(|| panic!("no change in {}", self.said))
    }
}

impl Site {
    pub fn new(engine: Engine, definition: &str, countries: &str) -> Self {
        Self::on(Scratch::new(engine), definition, countries)
    }

    pub fn on(db: Scratch, definition: &str, countries: &str) -> Self {
        let site = Self { db, folder: tempfile::tempdir().unwrap() };
        site.write("keybridge.toml", definition);
        if !countries.is_empty() {
            site.import("countries", &format!("country\n{}\n", countries.replace(' ', "\n")), "").ok();
        }
        site
    }

    pub fn retail(engine: Engine, definition: &str) -> Self {
        Self::new(engine, definition, "DE HR").with_history()
    }

    /// Germany and Croatia, each with its own supplier 1001, and one German supplier that only facts know.
    pub fn with_history(self) -> Self {
        self.import("rules", "attribute,value,country\nplant,1000,DE\nplant,2000,HR\n", "").ok();
        let suppliers =
            "land,id,name\nDE,1001,Aspen Foods\nDE,1002,Beech Tools\nDE,65934,Alder Packaging\nHR,1001,Jadran Vino\n";
        self.run(&format!("history import supplier {} --country-column land", self.write("legacy.csv", suppliers)))
            .ok();
        let purchases = format!(
            "land,{PURCHASE}DE,1,1001,10,2019-05-01,1000\nDE,2,65934,10,2019-05-02,500\nDE,3,61200,10,2019-05-03,7\nHR,1,1001,20,2019-05-01,70\n"
        );
        self.run(&format!("history import purchase {} --country-column land", self.write("legacy.csv", purchases)))
            .ok();
        self
    }

    pub fn duplicate(&self) -> Self {
        let copy = Self { db: self.db.duplicate(), folder: tempfile::tempdir().unwrap() };
        for file in std::fs::read_dir(self.path()).unwrap().map(Result::unwrap) {
            std::fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
        }
        copy
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write<'a>(&self, name: &'a str, content: impl AsRef<[u8]>) -> &'a str {
        std::fs::write(self.path().join(name), content).unwrap();
        name
    }

    /// The program, in this workspace and on its database. KEYBRIDGE_TEST_PROGRAM names another build of it.
    pub fn command(&self) -> Command {
        let program = std::env::var("KEYBRIDGE_TEST_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_keybridge").into());
        let mut command = Command::new(program);
        command
            .current_dir(self.path())
            .env("KEYBRIDGE_DATABASE", self.db.url().unwrap_or_default())
            .stdin(Stdio::null());
        command
    }

    pub fn answer(mut command: Command) -> Answer {
        Answer::of(&deadline::output(&mut command))
    }

    pub fn run_args(&self, arguments: &[&str]) -> Answer {
        let mut command = self.command();
        command.args(arguments);
        Self::answer(command)
    }

    /// The arguments are split at spaces, and `--json` is added.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> Answer {
        let answer = self.run_args(&arguments.split_whitespace().chain(["--json"]).collect::<Vec<_>>());
        assert!(answer.json.is_object(), "keybridge {arguments}: {}", answer.said);
        answer
    }

    #[track_caller]
    pub fn import(&self, table: &str, content: &str, options: &str) -> Answer {
        self.run(&format!("import {table} {} -m test {options}", self.write("edit.csv", content)))
    }

    #[track_caller]
    pub fn history(&self, feed: &str, country: &str, content: &str, options: &str) -> Answer {
        self.run(&format!("history import {feed} {} --country {country} {options}", self.write("legacy.csv", content)))
    }

    #[track_caller]
    pub fn load(&self, feed: &str, content: &str, options: &str) -> Answer {
        self.run(&format!("load {feed} {} {options}", self.write("extract.csv", content)))
    }

    /// Each group of held rows as `feed cause value country rows`.
    pub fn held(&self) -> Vec<String> {
        let groups = self.run("held").ok().json["groups"].as_array().unwrap().clone();
        let group = |group: &Value| {
            let parts = ["feed", "cause", "value", "country"]
                .map(|part| group[part].as_str().filter(|part| !part.is_empty()).unwrap_or("-"));
            format!("{} {}", parts.join(" "), group["rows"])
        };
        groups.iter().map(group).collect()
    }

    #[track_caller]
    pub fn expect(&self, statement: &str, rows: &[&str]) {
        self.db.expect(statement, rows);
    }

    #[track_caller]
    pub fn verify(&self) {
        self.run("verify").ok();
    }
}
