//! A load that passes over known lines does just what one does that parses them all.

use crate::support::{Answer, Engine, Site, one_feed};

on_both_engines!(
    a_known_line_follows_its_files_decimal_mark,
    a_value_from_the_files_name_reaches_known_lines,
    known_lines_still_count_as_repeats_and_in_totals,
    other_writers_and_a_damaged_list_mislead_no_load,
    random_extracts_load_alike,
);

const COLUMNS: &str = "id = 'text'\nname = 'text'\nprice = 'decimal'";
const ROWS: &str = "SELECT id, name, price, _deleted_fg FROM ods.t";

/// Two warehouses. Without memory, the second never uses its list.
struct Twins([Site; 2]);

impl Twins {
    fn new(engine: Engine, settings: &str, columns: &str) -> Self {
        Self([(); 2].map(|()| Site::new(engine, &one_feed(settings, columns), "DE")))
    }

    #[track_caller]
    fn load(&self, name: &str, content: &str) -> Answer {
        let [with, without] = [(&self.0[0], 64), (&self.0[1], 0)].map(|(site, memory)| {
            let file = site.write(name, content);
            site.run(&format!("load t {file} --allow-deletes --allow-rejects --again --memory {memory}"))
        });
        assert_eq!((with.status, &with.json), (without.status, &without.json), "{content}");
        for query in [ROWS, "SELECT run, rows_hash, row_count, ends_its_last_line FROM keybridge.run_files"] {
            let rows = self.0[1].db.sql(query);
            self.0[0].expect(query, &rows.iter().map(String::as_str).collect::<Vec<_>>());
        }
        with
    }

    fn run(&self, command: &str) {
        self.0.iter().for_each(|site| drop(site.run(command).ok()));
    }

    /// Whether the last load went on from the list, and did not make a new one.
    fn has_used_the_list(&self) -> bool {
        !self.0[0].db.sql("SELECT 1 FROM keybridge.known_lines WHERE kind = 'gone'").is_empty()
    }
}

/// Enough rows that a few changes leave most of the list.
fn filler() -> String {
    (0..30).map(|row| format!("f{row};x;{row}\n")).collect()
}

fn a_known_line_follows_its_files_decimal_mark(engine: Engine) {
    let twins = Twins::new(engine, "", COLUMNS);
    let extract = |proof: &str| format!("id;name;price\n{}a;x;1.100\nb;x;2.200\n{proof}", filler());
    twins.load("t.csv", &extract("c;x;3.5\n")).ok();
    twins.load("t.csv", &extract("c;x;4.5\n")).ok().counts("updated=1 unchanged=32");
    assert!(twins.has_used_the_list());
    twins.load("t.csv", &extract("c;x;4,5\n")).ok().counts("updated=2 unchanged=31");
    twins.0[0].expect("SELECT price FROM ods.t WHERE id = 'b'", &["2200"]);
    for site in &twins.0 {
        site.load("t", &extract(""), "").exits(1).says("read.decimal");
    }
}

fn a_value_from_the_files_name_reaches_known_lines(engine: Engine) {
    let columns = "id = 'text'\nname = { type = 'text', from_file = '^(\\w+)' }\nprice = 'decimal'";
    let twins = Twins::new(engine, "", columns);
    let extract = format!("id;other;price\n{}", filler());
    twins.load("north.csv", &extract).ok();
    twins.load("south.csv", &extract).ok().counts("updated=30");
}

fn known_lines_still_count_as_repeats_and_in_totals(engine: Engine) {
    let twins = Twins::new(engine, "kind = 'fact'\nwindow = 'all'", COLUMNS);
    let extract = |more: &str| format!("id;name;price\n{}{more}", filler());
    twins.load("t.csv", &extract("Total;;435\n")).ok();
    twins.load("t.csv", &extract("g;x;5\nTotal;;440\n")).ok().counts("read=31 inserted=1 unchanged=30");
    assert!(twins.has_used_the_list());
    twins.load("t.csv", &extract("g;x;5\ng;x;5\n")).exits(3).counts("rejected=1");
    twins.load("t.csv", &extract("f7;y;7\n")).exits(3).counts("rejected=2 deleted=1");
    twins.load("t.csv", &extract("g;\"one\nf9;x;9\ntwo\";5\n")).ok().counts("restored=1 unchanged=30");
    twins.load("t.csv", &extract("g;\"one\nf9;x;9\nthree\";5\n")).ok().counts("updated=1 unchanged=30");
    assert!(twins.has_used_the_list());
}

fn other_writers_and_a_damaged_list_mislead_no_load(engine: Engine) {
    let twins = Twins::new(engine, "", COLUMNS);
    let extract = |name: &str| format!("id;name;price\n{}a;{name};1\n", filler());
    twins.load("t.csv", &extract("Anna")).ok();
    twins.load("t.csv", &extract("Berta")).ok();
    twins.run("runs undo 2 -m wrong --accept-warnings");
    twins.load("t.csv", &extract("Berta")).ok().counts("updated=1");
    for kind in ["rows", "lines", "gone"] {
        twins.load("t.csv", &extract("Carla")).ok();
        twins.0[0].db.sql(&format!("DELETE FROM keybridge.known_lines WHERE kind = '{kind}'"));
        twins.load("t.csv", &extract("Berta")).ok().counts("updated=1 unchanged=30");
    }
    twins.run("erase t a --column name -m request --accept-warnings");
    twins.0[0].expect("SELECT COUNT(*) FROM keybridge.known_lines", &["0"]);
    twins.load("t.csv", &extract("Berta")).ok().counts("unchanged=31");
    twins.0[0].verify();
}

fn random_extracts_load_alike(engine: Engine) {
    let twins = Twins::new(engine, "delete_when = { name = 'gone' }", COLUMNS);
    let mut random = fastrand::Rng::with_seed(11);
    let mut lines: Vec<String> = (0..200).map(|id| format!("{id};x;{id}.5")).collect();
    let mut times_used = 0;
    for _ in 0..20 {
        for _ in 0..3 {
            let (at, id) = (random.usize(..lines.len()), random.u32(180..400));
            match random.u8(..8) {
                0 => lines.push(lines[at].clone()),
                1 => lines[at] = format!("{id};x;oops"),
                2 => lines[at] = format!("{id};gone;1"),
                3 => lines[at] = format!("{id};\"a;b\";1.250"),
                4 => lines.push(format!("{id};y;2")),
                5 => lines.swap(0, at),
                _ => drop(lines.remove(at)),
            }
        }
        twins.load("t.csv", &format!("id;name;price\n{}\n", lines.join("\n")));
        times_used += u32::from(twins.has_used_the_list());
    }
    assert!(times_used >= 5, "{times_used}");
    twins.0[0].verify();
}
