//! Other shapes and commands, each at one size and at ten times that.

use super::data::{self, shuffled};
use super::{Bench, Cost, night, report, timed};

const COUNTRIES: &str = "DE AT HR SI BA FR IT ES PT NL BE PL CZ SK HU RO BG GR SE DK FI NO IE LT LV";
const WIDE_COLUMNS: u64 = 60;
const LOADED: &str = "\"refusal\":null";

const SLICES: &str = r#"
[domains.article]
leading_zeros = "ignore"
[feeds.article]
kind = "master"
mode = "full"
key = ["id"]
country = "all"
columns = { id = { domain = "article" } }

[feeds.pos]
kind = "fact"
mode = "slice"
slice = ["week"]
keep = "35 days"
country = { column = "land" }
amount = { column = "net" }
[feeds.pos.columns]
week = "date"
land = "text"
article = { references = "article" }
units = "integer"
net = "decimal"
"#;

type Jobs = Vec<(&'static str, Cost)>;

impl Bench {
    pub fn growth(&self) {
        for jobs in [Self::wide_rows, Self::slices] {
            let [small, large] = [self.rows / 20, self.rows / 2].map(|rows| jobs(self, rows));
            for ((work, large), (_, small)) in large.into_iter().zip(small) {
                report(&format!("{work}, ten times the rows"), large, small);
            }
        }
    }

    /// A fifth of the rows, since each is ten times as long as usual.
    fn wide_rows(&self, rows: u64) -> Jobs {
        let names: Vec<_> = (0..WIDE_COLUMNS).map(|column| format!("c{column}")).collect();
        let columns: String = names.iter().map(|name| format!("{name} = 'text'\n")).collect();
        let feed = "[feeds.wide]\nkind = 'master'\nmode = 'full'\nkey = ['id']\ncountry = 'DE'\n";
        let site = self.site(&format!("{feed}[feeds.wide.columns]\nid = 'text'\n{columns}"), "DE");
        let days = [("A first load of wide, quoted rows", 0), ("Their daily load", 1)];
        let load = |(work, day): (&'static str, u64)| {
            let line = |id: u64| {
                let version = if id.is_multiple_of(50) { day } else { 0 };
                let cell = |column| format!(",\"{}\"\" pipe, lot {version}\"", id * column % 9973);
                format!("W{id}{}", (0..WIDE_COLUMNS).map(cell).collect::<String>())
            };
            data::write(
                &site.path().join("wide.csv"),
                &format!("id,{}", names.join(",")),
                shuffled(rows / 5).map(line),
            );
            night(&[&site.db]);
            (work, timed(&site, "load wide wide.csv", LOADED))
        };
        days.map(load).into()
    }

    fn slices(&self, rows: u64) -> Jobs {
        let (site, articles) = (self.site(SLICES, COUNTRIES), rows / 100);
        data::write(&site.path().join("article.csv"), "id", (1..=articles).map(|id| id.to_string()));
        site.run("load article article.csv --as-of 2020-01-01").ok();
        let countries: Vec<_> = COUNTRIES.split(' ').collect();
        for (file, version) in [("pos.csv", 0), ("corrected.csv", 1)] {
            let line = |row: u64| {
                let (land, units) = (countries[row as usize % 25], if row.is_multiple_of(10) { version } else { 7 });
                format!("2020-0{}-01,{land},{},{units},{row}.25", 1 + row % 7, 1 + row * 7919 % articles)
            };
            data::write(&site.path().join(file), "week,land,article,units,net", shuffled(rows).map(line));
        }
        let jobs = [
            ("Slices in 25 countries", "load pos pos.csv --as-of 2020-08-01", LOADED),
            ("Correcting a tenth of them", "load pos corrected.csv --as-of 2020-08-02 --again", LOADED),
            ("Taking that back", "runs undo 3 -m wrong --accept-warnings", "\"committed\":true"),
            ("`reconcile`", "reconcile pos", "\"held"),
            (
                "`translate`",
                "translate article pos.csv --column article --country-column land --out t.csv",
                "\"causes\"",
            ),
            ("`export` to Parquet", "export pos pos.parquet", "\"rows\""),
            ("`purge`", "purge pos", "\"pos\""),
        ];
        let run = |(work, command, proof)| {
            night(&[&site.db]);
            (work, timed(&site, command, proof))
        };
        jobs.map(run).into()
    }
}
