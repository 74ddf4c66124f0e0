//! Files that come twice, late, cut short or not at all: the right total, or a refusal.

use chrono::{Days, NaiveDate};

use crate::support::{Engine, Site, one_feed};

on_both_engines!(
    an_extract_that_starts_later_than_the_window_keeps_the_days_before,
    a_window_of_timestamps_keeps_the_start_of_a_day_that_is_shown_in_part,
    items_keep_the_days_before_their_earliest_header,
    an_undated_row_is_inside_the_window,
    a_whole_first_or_last_day_is_not_deleted_unasked,
    a_missing_or_emptied_part_deletes_nothing,
    a_missing_country_deletes_nothing,
    a_delta_cannot_delete_most_rows_unasked,
    a_cut_file_is_told_by_its_forerunner,
    an_old_delta_takes_nothing_back,
    a_drop_folder_loads_each_file_once,
    a_mended_delta_takes_no_later_day_back,
    a_value_after_a_stray_quote_is_kept_from_readers,
    snapshots_are_not_parts,
    repeated_fact_lines_are_rejected,
    an_archive_row_blanks_nothing,
    a_discarded_line_stops_no_deletes,
    new_headers_are_noted,
    a_filter_keeps_the_zeros_that_count,
    a_dry_run_of_all_feeds_counts_as_the_load_will,
);

const NET: &str = "id = \"text\"\nnet = \"decimal\"";
const DATED: &str = "id = \"text\"\nnet = \"decimal\"\nday = \"date\"";
const ALL: &str = "kind = \"fact\"\nwindow = \"all\"";
const WINDOWED: &str = "kind = \"fact\"\nwindow = { column = \"day\", days = 30 }";
const LOG: &str = "kind = \"fact\"\nmode = \"delta\"\ndelete_when = { op = \"D\" }";
const MONDAY: &str = "id,net,op\n1,100,I\n2,5000,I\n";
const TUESDAY: &str = "id,net,op\n1,120,U\n2,,D\n";

fn site(engine: Engine, settings: &str, columns: &str) -> Site {
    Site::new(engine, &one_feed(settings, columns), "DE")
}

fn drop_folder(engine: Engine, settings: &str) -> Site {
    let site = site(engine, &format!("{settings}\nsource = \"in/*.csv\""), NET);
    std::fs::create_dir(site.path().join("in")).unwrap();
    site
}

fn lines(header: &str, lines: impl Iterator<Item = String>) -> String {
    lines.fold(format!("{header}\n"), |file, line| file + line.as_str() + "\n")
}

/// Twelve rows on each of the thirty days that end on this day of December.
fn rolling(today: u32) -> String {
    let days = (0..30).map(|back| NaiveDate::from_ymd_opt(2025, 12, today).unwrap() - Days::new(back));
    lines("id,net,day", days.flat_map(|day| (0..12).map(move |row| format!("{day}-{row},1,{day}"))))
}

#[track_caller]
fn net(site: &Site, expected: &str) {
    site.expect("SELECT SUM(net) FROM dwh.t", &[expected]);
}

fn an_extract_that_starts_later_than_the_window_keeps_the_days_before(engine: Engine) {
    let site = site(engine, WINDOWED, DATED);
    site.load("t", &rolling(1), "--as-of 2025-12-01T00:30+01:00").ok();
    let cancelled = rolling(2).replace("2025-11-03-0,1,2025-11-03\n", "");
    site.load("t", &cancelled, "--as-of 2025-12-02T00:30+01:00")
        .ok()
        .counts("deleted=1 kept=12")
        .says("kept 12 absent");
    net(&site, "371");
    site.load("t", &cancelled, "--window 2025-11-02 2025-12-02 --allow-deletes").ok().counts("deleted=12 kept=0");
}

fn a_window_of_timestamps_keeps_the_start_of_a_day_that_is_shown_in_part(engine: Engine) {
    let site = site(engine, WINDOWED, &DATED.replace("\"date\"", "\"timestamp\""));
    site.load(
        "t",
        "id,net,day\n1,1,2025-12-01 08:00\n2,2,2025-12-01 20:00\n3,4,2025-12-01 21:00\n",
        "--as-of 2025-12-02",
    )
    .ok();
    site.load("t", "id,net,day\n2,2,2025-12-01 20:00\n", "--as-of 2025-12-03").ok().counts("deleted=1 kept=1");
    net(&site, "3");
}

fn items_keep_the_days_before_their_earliest_header(engine: Engine) {
    let items = "[feeds.item]\nkind = \"fact\"\nmode = \"full\"\nwindow = \"all\"\nkey = [\"id\", \"line\"]\n\
        country = { parent = \"t\", on = [\"id\"] }\ncolumns = { id = \"text\", line = \"text\" }\n";
    let site = Site::new(engine, &(one_feed(WINDOWED, DATED) + items), "DE");
    site.load("t", "id,net,day\nA,1,2025-12-01\nB,1,2025-12-02\nC,1,2025-12-03\n", "--as-of 2025-12-04").ok();
    site.load("item", "id,line\nA,1\nB,1\nC,1\n", "--as-of 2025-12-04").ok();
    site.load("item", "id,line\nB,2\nC,1\n", "--as-of 2025-12-05").ok().counts("inserted=1 deleted=1 kept=1");
    site.expect("SELECT id, line FROM dwh.item", &["A|1", "B|2", "C|1"]);
}

fn an_undated_row_is_inside_the_window(engine: Engine) {
    let site = site(engine, WINDOWED, DATED);
    site.load("t", "id,net,day\n1,100,20251201\n2,5000,00000000\n", "--as-of 2025-12-02").ok();
    site.load("t", "id,net,day\n1,100,20251201\n", "--as-of 2025-12-03").ok().counts("deleted=1");
    net(&site, "100");
}

fn a_whole_first_or_last_day_is_not_deleted_unasked(engine: Engine) {
    let site = site(engine, ALL, DATED);
    site.load("t", &rolling(2), "").ok();
    site.load("t", &rolling(3), "").exits(1).says("all 12 rows of the oldest day, 2025-11-03").says("days = 90");
    site.load("t", &rolling(1), "").exits(1).says("newest day, 2025-12-02");
    net(&site, "360");
    // The same day under new keys is no loss, and neither is a day in the middle.
    site.load("t", &rolling(2).replace("2025-12-02-", "final-"), "").ok().counts("inserted=12 deleted=12");
    let gap: String = rolling(2)
        .replace("2025-12-02-", "final-")
        .split_inclusive('\n')
        .filter(|line| !line.contains("11-20"))
        .collect();
    site.load("t", &gap, "").ok().counts("deleted=12");
}

fn a_missing_or_emptied_part_deletes_nothing(engine: Engine) {
    let site = drop_folder(engine, ALL);
    let part = |part: u32, rows: u32| lines("id,net", (0..rows).map(|row| format!("{part}-{row},1")));
    for number in 0..21 {
        site.write(&format!("in/{number}.csv"), part(number, 8));
    }
    site.run("load").ok();
    site.write("in/7.csv", part(7, 0));
    site.run("load").exits(1).says("in/7.csv is missing or has no rows");
    std::fs::remove_file(site.path().join("in/7.csv")).unwrap();
    site.run("load").exits(1);
    net(&site, "168");
    // Its rows have moved to another file.
    site.write("in/8.csv", part(8, 8) + part(7, 7).trim_start_matches("id,net\n"));
    site.run("load").ok().counts("deleted=1");
}

fn a_missing_country_deletes_nothing(engine: Engine) {
    let settings = format!("{ALL}\ncountry = {{ column = \"land\" }}");
    let site = Site::new(engine, &one_feed(&settings, &format!("{NET}\nland = \"text\"")), "DE HR");
    let extract = |croatian: u32| {
        lines(
            "id,net,land",
            (0..1500).map(|row| format!("{row},1,DE")).chain((0..croatian).map(|row| format!("h{row},1,HR"))),
        )
    };
    site.load("t", &extract(120), "").ok();
    site.load("t", &extract(0), "").exits(1).says("120 of HR's 120 live rows");
    site.load("t", &extract(107), "").exits(1).says("13 of HR's 120");
    site.load("t", &extract(108), "").ok().counts("deleted=12");
    site.load("t", &extract(0), "--allow-deletes").ok().counts("deleted=108");
}

fn a_delta_cannot_delete_most_rows_unasked(engine: Engine) {
    let site = site(engine, LOG, NET);
    let deletes = |count: u32| lines("id,net,op", (0..count).map(|row| format!("{row},,D")));
    site.load("t", &lines("id,net,op", (0..200).map(|row| format!("{row},1,I"))), "").ok();
    site.load("t", &deletes(21), "").exits(1).says("21 of 200 live rows");
    site.load("t", &deletes(20), "").ok().counts("deleted=20");
    site.load("t", &deletes(200), "--allow-deletes").ok().counts("deleted=180");
}

fn a_cut_file_is_told_by_its_forerunner(engine: Engine) {
    let site = drop_folder(engine, LOG);
    site.write("in/north_01.csv", "id,op,net\n1,I,1000.00\n");
    site.write("in/south_01.csv", "id,op,net\n2,I,2000.00");
    site.run("load").ok();
    site.write("in/north_02.csv", "id,op,net\n3,I,12");
    site.write("in/south_02.csv", "id,op,net\n4,I,4000.00");
    site.run("load").exits(1).says("in/north_02.csv").says("--allow-incomplete");
    site.write("in/north_02.csv", "id,op,net\n3,I,12345.67\r\n\u{1a}");
    site.run("load").ok().counts("inserted=2");
    site.write("in/north_03.csv", "id,op,net\n5,I,5");
    site.run("load").exits(1);
    site.run("load --allow-incomplete").ok().counts("inserted=1");
    site.expect("SELECT net FROM dwh.t", &["1000", "2000", "12345.67", "4000", "5"]);
}

fn an_old_delta_takes_nothing_back(engine: Engine) {
    let site = site(engine, LOG, NET);
    site.load("t", MONDAY, "").ok();
    site.load("t", MONDAY, "").ok().counts("unchanged=2");
    site.load("t", TUESDAY, "").ok();
    site.load("t", MONDAY, "").exits(1).says("loaded by run 2 already").says("--again");
    site.load("t", "id,net,op\n2,5000,I\n1,100,I\n", "").exits(1).says("loaded by run 2 already");
    site.run(&format!("load t {} {}", site.write("1.csv", MONDAY), site.write("2.csv", TUESDAY))).ok();
    site.load("t", &MONDAY.replace('\n', "\r\n").replace(',', ";"), "").exits(1);
    // The old file's line would win over the new one's, and equals what is stored.
    let files = format!("{} {}", site.write("new.csv", "id,net,op\n1,130,U\n"), site.write("old.csv", TUESDAY));
    site.run(&format!("load t {files}")).exits(1).says("old.csv");
    net(&site, "120");
    site.load("t", MONDAY, "--again").ok();
    net(&site, "5100");
}

fn a_mended_delta_takes_no_later_day_back(engine: Engine) {
    let site = drop_folder(engine, LOG);
    site.write("in/d1.csv", "id,net,op\n1,10,I\n2,2O,I\n");
    site.run("load").exits(3);
    site.write("in/d2.csv", "id,net,op\n1,11,U\n");
    site.run("load").ok();
    site.write("in/d1.csv", "id,net,op\n1,10,I\n2,20,I\n");
    site.run("load").exits(1).says("corrected copy of run 1").says("--again");
    net(&site, "11");
    site.run("load --again").ok();
    net(&site, "31");
}

fn a_value_after_a_stray_quote_is_kept_from_readers(engine: Engine) {
    let site = site(engine, ALL, NET);
    site.load("t", "id,net,iban\n1,5,x\n2,\"1,SECRET\n3,2\",y\n", "").exits(3).says("stray quote");
    site.expect("SELECT COUNT(*) FROM keybridge.rejects WHERE raw || message LIKE '%SECRET%'", &["0"]);
}

fn a_drop_folder_loads_each_file_once(engine: Engine) {
    let site = drop_folder(engine, LOG);
    site.run("load").exits(2).says("no file matches");
    site.write("in/b.csv", MONDAY);
    site.run("load").ok();
    site.write("in/a.csv", TUESDAY);
    site.run("load").ok().counts("read=2").says("passed over 1 file");
    site.run("load").ok().counts("read=0").says("no new file");
    net(&site, "120");
    site.write("in/b.csv", "id,net,op\n3,7,I\n");
    site.run("load").ok().counts("read=1 inserted=1");
    for name in ["in/a.csv", "in/b.csv"] {
        std::fs::remove_file(site.path().join(name)).unwrap();
    }
    site.run("load").ok().counts("read=0");
    std::fs::remove_dir(site.path().join("in")).unwrap();
    site.run("load").exits(2);
}

fn snapshots_are_not_parts(engine: Engine) {
    let site = drop_folder(engine, "");
    site.write("in/22.csv", "id,net\n1,1\n2,1\n3,1\n");
    site.write("in/23.csv", "id,net\n1,1\n2,1\n");
    site.run("load").exits(1).says("snapshots");
    site.write("keybridge.toml", one_feed("source = \"in/*.csv\"\nfiles = \"parts\"", NET));
    site.run("load").ok().counts("inserted=3 superseded=2");
}

fn repeated_fact_lines_are_rejected(engine: Engine) {
    const SALES: &str = "id,net\n1,7.50\n1,7.5\n2,1000\n2,400\n3,1\n4,x\n4,9\n";
    for settings in [ALL, "kind = \"fact\"\nmode = \"delta\""] {
        let site = site(engine, settings, NET);
        site.load("t", SALES, "").exits(3).counts("inserted=2 rejected=5 superseded=0");
        site.load("t", SALES, "").exits(3).counts("unchanged=2 rejected=5");
        site.expect("SELECT id, net FROM dwh.t", &["1|7.5", "3|1"]);
    }
    // A later file of a delta has a newer version.
    let site = drop_folder(engine, "kind = \"fact\"\nmode = \"delta\"");
    site.write("in/1.csv", "id,net\n1,1\n");
    site.write("in/2.csv", "id,net\n1,2\n");
    site.run("load").ok().counts("inserted=1 superseded=1");
    net(&site, "2");
}

fn an_archive_row_blanks_nothing(engine: Engine) {
    let site = site(engine, LOG, &format!("{NET}\nop = \"text\""));
    site.load("t", MONDAY, "").ok();
    site.load("t", "id,net,op\n2,,A\n3,30,I\n3,,A\n4,,A\n", "").exits(3).counts("inserted=2 rejected=2");
    site.expect("SELECT id, net FROM dwh.t", &["1|100", "2|5000", "3|30", "4|"]);
    let padded = self::site(engine, LOG, &format!("{NET}\nland = \"text\""));
    padded.load("t", "id,net,land,op\n1,10,DE,I\n", "").ok();
    padded.load("t", "id,net,land,op\n1,   ,  ,A\n", "").exits(3);
    net(&padded, "10");
}

fn a_discarded_line_stops_no_deletes(engine: Engine) {
    let site = site(engine, "", "id = \"text\"\nname = \"text\"");
    let live = "SELECT id FROM dwh.t WHERE _deleted_fg = 0";
    site.load("t", "id,name,note\n1,A,\n2,B,\n3,C,\n9,Z,\n", "").ok();
    site.load("t", "id,name,note\n1,A,\n2,B,\n9,Z\n", "").exits(3).counts("deleted=0");
    site.run("runs 2").ok().says("9,Z");
    let discard = site.run("held discard --feed t -m known").change();
    site.load("t", "id,name,note\n1,A,\n2,B,\n9,Z\n8,Y\n", "").exits(3).counts("deleted=0");
    site.load("t", "id,name,note\n1,A,\n2,B,\n9,Z\n", "").exits(3).counts("deleted=1");
    site.expect(live, &["1", "2", "9"]);
    site.run(&format!("undo {discard} -m test")).ok();
    site.load("t", "id,name,note\n1,A,\n9,Z\n", "").exits(3).counts("deleted=0");
    site.verify();
}

fn new_headers_are_noted(engine: Engine) {
    let site = site(engine, "", NET);
    assert!(!site.load("t", "id,net,fax\n1,1,\n", "").ok().said.contains("new column"));
    site.load("t", "id,net,Fax,telephone\n1,1,,2\n", "")
        .ok()
        .says("1 new column since the last run: \\\"telephone\\\"");
    assert!(!site.load("t", "id,net,telephone\n1,1,2\n", "").ok().said.contains("new column"));
}

fn a_filter_keeps_the_zeros_that_count(engine: Engine) {
    let feed = one_feed("filter = { werks = \"0100\" }", "id = \"text\"\nwerks = { domain = \"plant\" }");
    for (zeros, counts) in [("keep", "inserted=1 filtered=1"), ("ignore", "inserted=2 filtered=0")] {
        let site = Site::new(engine, &format!("[domains.plant]\nleading_zeros = \"{zeros}\"\n{feed}"), "DE");
        site.load("t", "id,werks\n1,0100\n2,100\n", "").ok().counts(counts);
    }
}

fn a_dry_run_of_all_feeds_counts_as_the_load_will(engine: Engine) {
    let site = Site::retail(engine, &(crate::support::RETAIL.to_owned() + one_feed("", NET).as_str()));
    site.write("supplier.csv", "id,name\n700001,Birch\n");
    site.write("purchase.csv", format!("{}101,700001,1000,2026-01-05,40\n", crate::support::PURCHASE));
    let runs = site.run("load --dry-run").ok().json["runs"].clone();
    assert_eq!((runs.as_array().unwrap().len(), &runs[1]["held"], &runs[1]["run"]), (2, &0.into(), &().into()));
    site.expect("SELECT COUNT(*) FROM keybridge.runs", &["0"]);
    site.expect("SELECT COUNT(*) FROM ods.supplier", &["0"]);
}
