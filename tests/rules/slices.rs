//! Many retailers' files in one fact.

use crate::support::{Engine, Site};
use crate::undo::undo;
use crate::{fields, send};

on_both_engines!(
    one_bad_file_stops_no_other,
    a_dry_run_sees_each_file_after_the_last,
    an_older_file_gives_way,
    a_slice_may_not_shrink_much,
    a_name_is_a_slice,
    only_its_own_slice_clears_a_reject,
    a_wrong_file_that_came_twice_takes_two_undos,
    a_slice_follows_its_file,
    a_drop_folder_may_be_renamed,
    files_of_one_name_in_two_folders_are_two_slices,
    a_copy_of_a_superseded_file_is_refused,
    a_key_stays_in_its_slice,
    a_slice_that_a_resent_file_lacks_is_named,
);

const ROWS: &str = "SELECT shop, n FROM dwh.pos";

fn site(engine: Engine, slice: &str) -> Site {
    let feed = "[feeds.pos]\nkind = 'fact'\nmode = 'slice'\nsource = 'pos-*.csv'\ncountry = 'DE'";
    Site::new(engine, &format!("{feed}\n{slice}\n[feeds.pos.columns]\nshop = 'text'\nn = 'integer'\n"), "DE")
}

fn deliver(site: &Site, name: &str, rows: &str, minute: u64) {
    send(site, &format!("pos-{name}.csv"), &format!("shop,n\n{}\n", rows.replace(' ', "\n")), minute);
}

fn one_bad_file_stops_no_other(engine: Engine) {
    let site = site(engine, "slice = ['shop']");
    deliver(&site, "north", "N,1 N,2", 1);
    site.run("load").ok();
    deliver(&site, "north", "N,1 N,x", 2);
    send(&site, "pos-east.csv", "what,else\n1,2\n", 3);
    deliver(&site, "south", "S,5", 4);
    let answer = site.run("load").says("the file would replace 2 stored rows, but has 1 rejected line");
    assert_ne!(answer.status, 0);
    site.expect(ROWS, &["N|1", "N|2", "S|5"]);
    site.run("load pos pos-north.csv --allow-rejects").exits(3);
    site.expect(ROWS, &["N|1", "S|5"]);
    site.verify();
}

fn a_dry_run_sees_each_file_after_the_last(engine: Engine) {
    let site = site(engine, "slice = ['shop']");
    deliver(&site, "b", "N,1 N,2", 1);
    deliver(&site, "a", "N,1 N,3", 2);
    let runs = |options: &str| {
        fields(&site.run(&format!("load pos {options}")).ok().json["runs"], "run file inserted deleted")
    };
    assert_eq!(runs("--dry-run"), ["null pos-b.csv 2 0", "null pos-a.csv 1 1"]);
    site.expect(ROWS, &[]);
    assert_eq!(runs(""), ["1 pos-b.csv 2 0", "2 pos-a.csv 1 1"]);
}

fn an_older_file_gives_way(engine: Engine) {
    let site = site(engine, "slice = ['shop']");
    deliver(&site, "new", "N,2", 2);
    site.run("load").ok();
    deliver(&site, "old", "N,1 S,1", 1);
    site.run("load pos pos-old.csv").exits(1).says("the file is older than pos-new.csv, which run 1 loaded");
    site.run("load").ok().says("passed over 1 line, since run 1 loaded the newer file pos-new.csv");
    site.expect(ROWS, &["N|2", "S|1"]);
    undo(&site, 1).exits(1).says("take back run 3 first");
}

fn a_slice_may_not_shrink_much(engine: Engine) {
    let site = site(engine, "slice = ['shop']");
    deliver(&site, "a", &["N,1"; 12].join(" "), 1);
    deliver(&site, "b", "N,1", 2);
    site.run("load").exits(4).says("would lose 11 of its 12 rows");
    site.run("load --allow-deletes").ok();
    site.expect(ROWS, &["N|1"]);
}

fn only_its_own_slice_clears_a_reject(engine: Engine) {
    let site = site(engine, "slice = ['shop']");
    for (minute, rows) in (1..).zip(["N,1 N,x", "N,2", "S,3", "N,4"]) {
        deliver(&site, &minute.to_string(), rows, minute);
    }
    site.run("load").exits(3);
    for (run, open) in [(2, 0), (4, 1)] {
        undo(&site, run).ok();
        assert_eq!(site.held().len(), open, "without run {run}");
    }
    site.verify();
}

fn a_name_is_a_slice(engine: Engine) {
    let site = site(engine, "");
    deliver(&site, "a", "N,1 N,2 N,3", 1);
    site.run("load").ok();
    deliver(&site, "a", "N,1 N,8 N,9", 2);
    site.run("load").exits(1).says("the file keeps 1 of the 3 lines last loaded under its name");
    deliver(&site, "a", "N,1 N,2 N,4", 3);
    site.run("load").ok();
    deliver(&site, "b", "N,1 N,2 N,4 N,5", 4);
    site.run("load").exits(1).says("3 of its 4 lines are stored already");
    site.expect(ROWS, &["N|1", "N|2", "N|4"]);
}

/// The copy's run said the same of the slice, so the rows are its own now, and go with it.
fn a_wrong_file_that_came_twice_takes_two_undos(engine: Engine) {
    let site = site(engine, "slice = ['shop']");
    deliver(&site, "a", "N,1", 1);
    deliver(&site, "b", "N,9", 2);
    deliver(&site, "c", "N,9", 3);
    site.run("load").ok();
    undo(&site, 2).ok().says("no current row of pos changes");
    undo(&site, 3).ok();
    site.run("load").ok();
    site.expect(ROWS, &["N|1"]);
    site.verify();
}

fn site_with_folders(engine: Engine) -> Site {
    let feed = "[feeds.pos]\nkind = 'fact'\nmode = 'slice'\nsource = 'in/**/*.csv'\ncountry = 'DE'";
    let site = Site::new(engine, &format!("{feed}\n[feeds.pos.columns]\nshop = 'text'\nn = 'integer'\n"), "DE");
    for folder in ["in/north", "in/south", "in/2026", "dl"] {
        std::fs::create_dir_all(site.path().join(folder)).unwrap();
    }
    site
}

fn rename(site: &Site, from: &str, to: &str) {
    std::fs::rename(site.path().join(from), site.path().join(to)).unwrap();
}

fn a_slice_follows_its_file(engine: Engine) {
    let site = site_with_folders(engine);
    send(&site, "in/a.csv", "shop,n\nN,1\nN,2\nN,3\n", 1);
    site.run("load").ok();
    send(&site, "dl/a.csv", "shop,n\nN,7\nN,8\nN,9\n", 2);
    site.run("load pos dl/a.csv").exits(1).says("keeps 0 of the 3 lines last loaded under its name, from in/a.csv");
    send(&site, "dl/a.csv", "shop,n\nN,1\nN,2\nN,4\n", 3);
    site.run("load pos dl/a.csv").ok();
    rename(&site, "in/a.csv", "in/2026/a.csv");
    site.run("load").ok();
    site.expect(ROWS, &["N|1", "N|2", "N|4"]);
    send(&site, "in/2026/a.csv", "shop,n\nN,1\nN,2\nN,5\n", 4);
    site.run("load").ok();
    send(&site, "in/a.csv", "shop,n\nS,1\n", 5);
    site.run("load").ok();
    site.run("load --again").ok();
    site.expect(ROWS, &["N|1", "N|2", "N|5", "S|1"]);
    site.verify();
}

fn a_drop_folder_may_be_renamed(engine: Engine) {
    let site = site_with_folders(engine);
    send(&site, "in/a.csv", "shop,n\nN,1\nN,2\n", 1);
    site.run("load").ok();
    send(&site, "dl/a.csv", "shop,n\nN,1\nN,3\n", 2);
    site.run("load pos dl/a.csv").ok();
    rename(&site, "in", "drop");
    let definition = std::fs::read_to_string(site.path().join("keybridge.toml")).unwrap();
    site.write("keybridge.toml", definition.replace("in/**", "drop/**"));
    site.run("load").ok();
    site.expect(ROWS, &["N|1", "N|3"]);
}

fn files_of_one_name_in_two_folders_are_two_slices(engine: Engine) {
    let site = site_with_folders(engine);
    send(&site, "in/north/sales.csv", "shop,n\nN,1\n", 1);
    send(&site, "in/south/sales.csv", "shop,n\nS,2\n", 2);
    site.run("load").ok();
    rename(&site, "in/north", "in/2026/north");
    rename(&site, "in/south", "in/2026/south");
    assert_eq!(fields(&site.run("load pos").ok().json["runs"], "unchanged inserted"), ["1 0", "1 0"]);
    site.run("load --again").ok();
    site.expect(ROWS, &["N|1", "S|2"]);
}

fn a_copy_of_a_superseded_file_is_refused(engine: Engine) {
    let site = site(engine, "slice = ['shop']");
    deliver(&site, "new", "N,2", 2);
    site.run("load").ok();
    deliver(&site, "old", "N,1", 1);
    site.run("load").ok();
    for name in ["old", "old2"] {
        deliver(&site, name, "N,1", 3);
        site.run(&format!("load pos pos-{name}.csv")).exits(1).says("was loaded by run 2 already");
    }
    site.expect(ROWS, &["N|2"]);
    site.run("load pos pos-old2.csv --again").ok();
    site.expect(ROWS, &["N|1"]);
}

fn a_key_stays_in_its_slice(engine: Engine) {
    let site = site(engine, "slice = ['shop']\nkey = ['n']");
    deliver(&site, "a", "N,1 N,2", 1);
    deliver(&site, "b", "S,1 S,3", 2);
    site.run("load").exits(3).says("add the slice's columns (shop) to the key");
    deliver(&site, "b", "S,3", 3);
    site.run("load").ok();
    site.expect(ROWS, &["N|1", "N|2", "S|3"]);
    deliver(&site, "c", "N,2 S,1 S,3", 4);
    site.run("load").ok();
    site.expect(ROWS, &["N|2", "S|1", "S|3"]);
    site.verify();
}

fn a_slice_that_a_resent_file_lacks_is_named(engine: Engine) {
    let site = site(engine, "slice = ['shop']");
    deliver(&site, "a", "N,1 South,2", 1);
    site.run("load").ok();
    deliver(&site, "a", "N,3", 2);
    site.run("load").ok().says("kept the rows of 1 slice that the last file of this name had").says("South");
    deliver(&site, "a", "E,4", 3);
    assert!(!site.run("load").ok().said.contains("kept the rows"));
    site.expect(ROWS, &["E|4", "N|3", "South|2"]);
}
