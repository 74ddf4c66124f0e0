//! Files and pastes: their encoding, and their columns that are not read.

use keybridge::backend::{Dataset, Workspace};
use keybridge::model::steward::StewardTable::{Countries, Mappings, Rules};

use crate::demo::Demo;
use crate::driver::Tui;
use crate::support::{Engine, Site, one_feed};

on_both_engines!(
    the_form_proposes_an_encoding,
    history_is_offered_its_feeds_encoding,
    an_unread_column_reaches_the_review,
    our_own_export_has_no_unread_column,
    a_refusal_names_the_field_that_lifts_it,
    a_file_can_replace_a_table,
    columns_are_picked_and_a_lacking_one_is_fixed,
);

fn the_form_proposes_an_encoding(engine: Engine) {
    let demo = Demo::new(engine);
    std::fs::write(demo.file("lands.csv"), b"country;name\nCZ;\xc8esko\n").unwrap();
    let mut tui = demo.open();
    tui.keys("3o").text("lands.csv").keys("{Enter}").sees("Encoding windows-125").sees("Line 2 reads");
    tui.keys("{Shift+Tab}").text("utf-8").sees("not valid UTF-8").keys("{Enter}").sees("cannot be read in this");
    tui.keys("{Down}").sees("CZ;Èesko").keys("{Down}").sees("CZ;Česko");
    tui.keys("{Enter}{Ctrl+S}").commit("new");
    assert_eq!(demo.rows(Dataset::Bare(Countries), "country=CZ", "name"), ["Česko"]);
}

fn history_is_offered_its_feeds_encoding(engine: Engine) {
    let site = Site::new(engine, &one_feed("read = { encoding = 'iso-8859-2' }", "id = 'text'\nname = 'text'"), "DE");
    site.write("old.csv", b"id;name\n1;\xa9ibenik\n");
    let mut tui = Tui::open(Workspace::open(site.path(), site.db.url()).unwrap(), site.path().join("drafts"));
    tui.keys("6Fh").text("old.csv{Enter}t{Tab}DE").sees("Encoding iso-8859-2").sees("1;Šibenik");
    tui.keys("{Enter}").commit("old");
    site.expect("SELECT name FROM dwh.t", &["Šibenik"]);
}

fn an_unread_column_reaches_the_review(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("3").paste("country\tname\tvalid_from\nSI\tSlovenja\t2026-07-01\n").sees("\"valid_from\" are not read");
    // Neither mending the row nor a restart loses the warning.
    tui.keys("{Enter}{Tab}").text("Slovenia").keys("{Enter}");
    drop(tui);
    let mut tui = demo.open();
    tui.keys("{Ctrl+S}").sees("\"valid_from\" are not read").text("new").keys("{Ctrl+S}").sees("Accept the warnings");
    assert!(demo.table(Countries, "country=SI", "name").is_empty());
    tui.keys("{Ctrl+A}{Ctrl+S}").sees("Committed as change");
    assert_eq!(demo.table(Countries, "country=SI", "name"), ["Slovenia"]);
}

fn our_own_export_has_no_unread_column(engine: Engine) {
    let demo = Demo::new(engine);
    assert!(!demo.rows(Dataset::Steward(Mappings), "doubt=doubtful", "new_name old_name").is_empty());
    let mut tui = demo.open();
    tui.keys("2E").text("all.csv").keys("{Enter}o").text("all.csv").keys("{Enter}{Enter}");
    tui.sees("320 rows added to the draft").sees_no("not read");
}

fn a_refusal_names_the_field_that_lifts_it(engine: Engine) {
    let demo = Demo::new(engine);
    std::fs::write(demo.file("plants.csv"), "attribute,value,country,valid_from\nplant,X1,DE,03/04/2027\n").unwrap();
    let mut tui = demo.open();
    tui.keys("3{Tab}o").text("plants.csv{Enter}{Enter}").sees("set read.dates").sees_no("--read");
    tui.text("{Tab}{Tab}dates=mdy{Enter}").sees("2027-03-04");
}

fn a_file_can_replace_a_table(engine: Engine) {
    let site = Site::new(engine, &one_feed("", "id = 'text'"), "DE HR AT");
    site.write("lands.csv", "country\nDE\nSI\n");
    let mut tui = Tui::open(Workspace::open(site.path(), site.db.url()).unwrap(), site.path().join("drafts"));
    tui.keys("3o").text("lands.csv{Enter}{Tab}{Tab}{Tab}").sees("Enter add to draft");
    tui.text("remove").sees("Enter review").keys("{Enter}").sees("remove 2 rows that the file lacks");
    tui.commit("as tested");
    site.expect("SELECT country FROM ref.countries", &["DE", "SI"]);
}

fn columns_are_picked_and_a_lacking_one_is_fixed(engine: Engine) {
    let demo = Demo::new(engine);
    std::fs::write(demo.file("plants.csv"), "MANDT;WERKS;LAND1\n800;4100;HR\n100;4200;DE\n").unwrap();
    let mut tui = demo.open();
    tui.keys("3{Tab}oplants{Enter}").text("\tmandt=800").keys("{Enter}").sees("value WERKS 4100 · 4200");
    tui.keys("{Enter}").text("fixed{Enter}plant{Enter}").keys("{Ctrl+S}{Ctrl+S}{Ctrl+A}").commit("the plant list");
    assert_eq!(demo.table(Rules, "attribute=plant value>4000", "value country"), ["4100|HR"]);
}
