//! Layouts: files of several forms in one feed, and the ways to get a column.

use keybridge::backend::Workspace;

use crate::support::{Engine, Site, one_feed};

on_both_engines!(
    three_layouts_fill_a_delta,
    a_full_feeds_layouts_are_parts_of_one_extract,
    a_named_file_finds_its_layout,
    a_feeds_own_columns_have_the_same_keys,
    a_workbook_has_titles_and_date_headers,
    unpivoted_rows_share_their_line,
    conditions_follow_the_layout,
    a_cut_file_is_compared_within_its_layout,
    the_same_bytes_may_be_another_week,
    edits_need_no_apply,
    with_approval_constants_need_apply,
);

const SALES: &str = r#"
[feeds.t]
kind = "fact"
mode = "delta"
key = ["retailer", "week", "article"]
country = "DE"
read = { null = ["n/a"] }
[feeds.t.columns]
retailer = "text"
week = "date"
article = "text"
units = "integer"
price = "decimal"

[feeds.t.layouts.north]
source = "north_*.csv"
every = "week"
read = { decimal = "," }
[feeds.t.layouts.north.columns]
retailer = { value = "North" }
week = { from_file = '_(\d{8})' }
article = { from = ["SKU", "Item number"] }

[feeds.t.layouts.south]
source = "south*.csv"
[feeds.t.layouts.south.columns]
retailer = { value = "South" }
week = { from_title = 'Week ending (\S+)' }
article = { from = "EAN" }
units = { from = "Qty", default = 1 }

[feeds.t.layouts.west]
source = "west*"
unpivot = { headers = '^\d{4}-\d\d-\d\d$', name = "week", value = "units" }
[feeds.t.layouts.west.columns]
retailer = { value = "West" }
"#;
const LIVE: &str = "SELECT retailer, week, article, units FROM dwh.t WHERE _deleted_fg = 0";
const SOUTH: &str = "Sales report\nWeek ending 2026-12-12\n\nEAN,Qty,Price\ns,,9.50\nt,n/a,1\nu,0,1\n";

fn deliver(site: &Site) {
    site.write("north_20261212.csv", "SKU;Units;Price\nn;3;1,100\n");
    site.write("south.csv", SOUTH);
    site.write("west.csv", "Article,Price,2026-12-12,2026-12-19,Total\nw,2.50,4,,4\nx,1,n/a,5,5\n");
}

fn three_layouts_fill_a_delta(engine: Engine) {
    let site = Site::new(engine, SALES, "DE");
    site.run("load").exits(2).says("no file matches");
    deliver(&site);
    site.run("load").ok().counts("read=6 inserted=6").says("layout south: text");
    site.expect(
        LIVE,
        &[
            "North|2026-12-12|n|3",
            "South|2026-12-12|s|1",
            "South|2026-12-12|t|1",
            "South|2026-12-12|u|0",
            "West|2026-12-12|w|4",
            "West|2026-12-19|x|5",
        ],
    );
    site.expect("SELECT price FROM dwh.t WHERE article = 'n'", &["1.1"]);

    std::fs::remove_file(site.path().join("south.csv")).unwrap();
    site.write("north_20261219.csv", "Price;Item number;Units\nn/a;n;7\n");
    site.write("west2.csv", "Article,Price,2026-12-26\nw,2.50,1\n");
    site.run("load t --layout north").ok().counts("read=1 inserted=1");
    let answer = site.run("load").ok().counts("read=1 inserted=1").says("passed over 3 files");
    assert!(!answer.said.contains("new column"), "{}", answer.said);
    site.run("load --again").ok().counts("read=5 unchanged=5");
    site.run("export countries west9.csv").exits(2).says("what t is loaded from");
    site.verify();
}

fn a_full_feeds_layouts_are_parts_of_one_extract(engine: Engine) {
    let site = Site::new(engine, &SALES.replace("\"delta\"", "\"full\"\nwindow = \"all\""), "DE");
    deliver(&site);
    site.run("load").ok().counts("inserted=6");
    site.write("south.csv", SOUTH.replace("t,n/a,1\n", ""));
    site.run("load").ok().counts("unchanged=5 deleted=1");
    site.run("load t --layout north").exits(2).says("parts of one extract");
    site.run("load t south.csv").exits(1).says("--allow-deletes");
    std::fs::remove_file(site.path().join("south.csv")).unwrap();
    site.run("load").exits(2).says("no file matches");
    site.expect("SELECT COUNT(*) FROM dwh.t WHERE _deleted_fg = 0", &["5"]);
}

fn a_named_file_finds_its_layout(engine: Engine) {
    let site = Site::new(engine, SALES, "DE");
    site.load("t", SOUTH, "").ok().says("layout south");
    site.load("t", "a,b\n1,2\n", "").exits(1).says("fits no layout").says("extract.csv").says("Item number");
    let both = "Week ending 2026-12-19\nEAN,Qty,Article,Price,2026-12-26\ns,2,w,1,3\n";
    site.load("t", both, "").exits(1).says("several layouts of t: south, west");
    site.load("t", both, "--layout wets").exits(2).says("no layout").says("west");
    site.run(&format!("load t ./{}", site.write("south2.csv", both))).ok().says("layout south");
    site.load("t", "Article,Price\nw,1\n", "--layout west").exits(1).says("no header matches").says("the header has");
    site.load("t", "SKU;Units;Price\nn;3;1\n", "").exits(1).says("name does not match");
    site.run(&format!("load t {}", site.write("north_20261399.csv", "SKU;Units;Price\nn;3;1\n"))).exits(1).says("week");
    site.load("t", "EAN,Qty,Price\ns,1,1\n", "").exits(1).says("no line above the header");
    site.load("t", &format!("Week ending 2025-12-13\n{SOUTH}"), "").exits(1).says("finds both");

    let with_rejects = format!("{both}s,2,y,1,many\n");
    let refused = site.load("t", &(with_rejects + "s,2,z,1,x\n".repeat(30).as_str()), "--layout west").exits(1);
    let mut backend = Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap();
    let request = backend.confirmation(refused.json["runs"][0]["run"].as_i64().unwrap()).unwrap();
    assert_eq!(backend.load(&request).unwrap().remove(0).refusal, None);
    site.expect("SELECT week, units FROM dwh.t WHERE retailer = 'West'", &["2026-12-26|3"]);
}

fn a_feeds_own_columns_have_the_same_keys(engine: Engine) {
    let columns = r#"id = { type = "text", from = ["No", "ID"] }
first = { type = "integer", from = "Units#1" }
second = { type = "integer", from = "Units#2", default = "9" }
day = { type = "date", value = 20261212 }
shop = { type = "text", from_title = 'Händler: (\w+)' }
file = { type = "text", from_file = '^(\w+)' }"#;
    let site = Site::new(engine, &one_feed("", columns), "DE");
    site.load("t", "Händler: Müller\nID,Units,Units\na,1,2\nb,3,\nc,4,x\n", "--allow-rejects").exits(3);
    site.expect(
        "SELECT id, first, second, day, shop, file FROM dwh.t",
        &["a|1|2|2026-12-12|Müller|extract", "b|3|9|2026-12-12|Müller|extract"],
    );
    site.load("t", "Händler: M\nID,Units\na,1\n", "").exits(1).says("Units#2");
}

fn a_workbook_has_titles_and_date_headers(engine: Engine) {
    let site = Site::new(engine, &SALES.replace("value = \"West\"", "from_title = '^Shop (.+)'"), "DE");
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    let day = rust_xlsxwriter::ExcelDateTime::from_ymd(2026, 12, 12).unwrap();
    sheet.write_row(0, 0, ["Shop", "Far West"]).unwrap().write_row(2, 0, ["Article", "Price"]).unwrap();
    sheet.write_with_format(2, 2, &day, &rust_xlsxwriter::Format::new().set_num_format("dd.mm.yyyy")).unwrap();
    sheet.write(3, 0, "w").unwrap().write_row(3, 1, [2.5, 4.0]).unwrap();
    site.write("west.xlsx", book.save_to_buffer().unwrap());
    site.run("load").ok();
    site.expect(LIVE, &["Far West|2026-12-12|w|4"]);
}

fn unpivoted_rows_share_their_line(engine: Engine) {
    let site = Site::new(engine, &SALES.replace(r"'^\d{4}-\d\d-\d\d$'", "'^Units (.+)'"), "DE");
    let load = |content: &str| site.load("t", content, "--layout west --allow-rejects");
    // Only the last column shows the order of day and month, and the decimal mark.
    let file = "Article;Price;Units 12/05/2026;Units 12/19/2026\na;1;1.000;x\nb;1;1;2;3\nc;1;;2,0\nTotal;3;1001;4\n";
    let answer = load(file).exits(3).counts("read=4 inserted=2 rejected=2").says("under").says("1 total passed over");
    assert_eq!(crate::fields(&answer.json["runs"][0]["rejects"], "line"), ["2", "3"]);
    site.expect(LIVE, &["West|2026-12-05|a|1000", "West|2026-12-19|c|2"]);
    load("Article,Price,Units 2026-12-05,Units 20261205\na,1,1,1\n").exits(1).says("both stand for");
    load("Article,Price,Units total\na,1,1\n").exits(1).says("column 3 is no week");
}

fn conditions_follow_the_layout(engine: Engine) {
    let settings = "mode = 'delta'\nfilter = { client = '1' }\ndelete_when = { op = 'D' }";
    let layouts = "layouts.a.columns = { client = { from = 'Mandt' }, op = { from = 'Flag' } }
layouts.gone.columns = { id = { from = 'Gone' }, n = { value = '' }, client = { value = 1 }, op = { value = 'D' } }";
    let columns = "id = 'text'\nn = 'integer'\nclient = 'text'\nop = 'text'";
    let site = Site::new(engine, &one_feed(&format!("{settings}\n{layouts}"), columns), "DE");
    site.load("t", "id,n,Mandt,Flag,client\na,1,1,,2\nb,1,1,,2\nc,1,2,,1\n", "").ok().counts("inserted=2 filtered=1");
    site.load("t", "Gone\na\n", "").ok().counts("deleted=1");
    site.expect("SELECT id FROM dwh.t WHERE _deleted_fg = 0", &["b"]);
}

fn a_cut_file_is_compared_within_its_layout(engine: Engine) {
    let site = Site::new(engine, SALES, "DE");
    site.load("t", SOUTH, "").ok();
    site.load("t", "Article,Price,2026-12-12\nw,1,4", "").ok();
    site.load("t", SOUTH.trim_end(), "").exits(1).says("cut short");
}

fn the_same_bytes_may_be_another_week(engine: Engine) {
    let site = Site::new(engine, SALES, "DE");
    let week = "SKU;Units;Price\nn;3;1\n";
    site.write("north_20261205.csv", week);
    site.write("north_20261212.csv", week);
    site.run("load").ok().counts("inserted=2");
    site.write("north_20261219.csv", week);
    site.run("load").ok().counts("inserted=1");
    site.write("north_20261205b.csv", week.replace('3', "4"));
    site.run("load").ok().counts("updated=1");
    site.write("north_20261205 (1).csv", week);
    site.run("load").exits(1).says("loaded by run 1 already");
}

fn edits_need_no_apply(engine: Engine) {
    let site = Site::new(engine, &one_feed("filter = { n = 1 }", "id = 'text'\nn = 'integer'"), "DE");
    site.load("t", "id,n\na,1\n", "").ok();
    let columns = "id = { type = 'text', from = 'No' }\nn = { type = 'integer', from = 'Count', default = 1 }";
    site.write("keybridge.toml", one_feed("filter = { n = 1 }\nlayouts.a.source = 'a.csv'", columns));
    site.write("a.csv", "No,Count\na,1\nb,\n");
    site.run("load").ok().counts("inserted=1 unchanged=1");
    site.run("apply").ok();
    std::fs::remove_file(site.path().join("keybridge.toml")).unwrap();
    site.run("load").ok().counts("unchanged=2");
}

fn with_approval_constants_need_apply(engine: Engine) {
    let site = Site::new(engine, SALES, "DE");
    let guarded = format!("approval = true\n{SALES}");
    site.write("keybridge.toml", &guarded);
    site.run("apply").ok();
    site.write("keybridge.toml", guarded.replace("\"EAN\"", "[\"GTIN\", \"EAN\"]"));
    site.load("t", SOUTH, "").ok();
    for (was, is) in [("\"South\"", "\"East\""), ("default = 1", "default = 2")] {
        site.write("keybridge.toml", guarded.replace(was, is));
        site.load("t", SOUTH, "").exits(2).says("keybridge apply");
        assert_eq!(site.run("apply").says("layouts.south.columns").json["committed"], false);
        site.load("t", SOUTH, "").exits(2);
    }
}

#[test]
fn a_faulty_layout_is_named_with_its_line() {
    for (was, is, line, words) in [
        (r"'_(\d{8})'", r"'_(\d{8}'", 21, "unclosed group"),
        (r"'_(\d{8})'", r"'_\d{8}'", 21, "no group"),
        ("article = { from = \"EAN\" }", "artikel = { from = \"EAN\" }", 29, "no column"),
        ("{ from = \"EAN\" }", "{ from = [] }", 29, "empty"),
        ("{ from = \"EAN\" }", "{ from = \"EAN\", value = \"1\" }", 29, "at most one"),
        ("{ from = \"EAN\" }", "{ type = \"text\" }", 29, "unknown key"),
        ("default = 1", "default = \"one\"", 30, "one"),
        ("name = \"week\"", "name = \"weak\"", 34, "no column"),
        ("name = \"week\"", "name = \"units\"", 34, "same column"),
        ("retailer = { value = \"West\" }", "week = { value = \"20261212\" }", 36, "`unpivot` fills"),
        ("decimal = \",\"", "decimal = \"x\"", 18, "decimal mark"),
        ("\"west*\"", "\"postgres://u:secret@db/erp\"", 33, "password"),
    ] {
        let error = keybridge::config::Config::parse("f", &SALES.replace(was, is)).err().expect(is);
        assert!(error.message.contains(words) && error.hint.is_some(), "{error}");
        assert_eq!(error.place, Some(format!("f, line {line}")), "{error}");
    }
    let config = keybridge::config::Config::parse("f", &SALES.replace("west*", "Server=db;Uid=u;Pwd=secret")).unwrap();
    assert!(config.check_holds_no_password().unwrap_err().message.contains("layouts.west.source"));
}
