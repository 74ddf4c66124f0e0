//! Tracing, mending and notes, by keys alone at 80×24.

use keybridge::backend::Workspace;

use crate::driver::Tui;
use crate::support::{Engine, MAPPING, PURCHASE, RETAIL, Site};

on_both_engines!(find_a_missing_document_and_mend_its_plant, mend_a_rejected_date, mend_a_selection, the_morning_round);

fn open(site: &Site) -> Tui {
    Tui::open(Workspace::open(site.path(), site.db.url()).unwrap(), site.path().join(".drafts"))
}

fn shop(engine: Engine, definition: &str, rows: &str) -> Site {
    let site = Site::retail(engine, definition);
    site.load("supplier", "id,name\n700001,Birch Logistics\n", "--as-of 2020-01-01").ok();
    site.load("purchase", &format!("{PURCHASE}101,700001,1000,2026-01-05,1\n{rows}"), "--as-of 2020-01-01");
    site
}

fn find_a_missing_document_and_mend_its_plant(engine: Engine) {
    let site = shop(engine, RETAIL, "4711,700001,1900,2026-01-07,5\n");
    let placed = "SELECT plant FROM dwh_de.purchase WHERE doc = 4711";
    let mut tui = open(&site);
    tui.keys("w").text("4711").down_to("held").sees("line 3").sees("No country is known for plant 1900");
    tui.keys("{Enter}e").sees("plant is 1900").text("1000").keys("{Enter}").commit("typed wrongly");
    site.expect(placed, &["1000"]);
    site.expect("SELECT plant FROM ods.purchase WHERE doc = '4711'", &["1900"]);

    tui.keys("w").text("4711").down_to("placed").sees("By the rule plant 1000").sees("plant is mended");
    tui.keys("{Enter}{Enter}").text("it was right").keys("{Ctrl+A}{Ctrl+S}");
    site.expect(placed, &[]);
}

fn mend_a_rejected_date(engine: Engine) {
    let site = shop(engine, RETAIL, "106,700001,1000,2026-02-30,11\n");
    let mut tui = open(&site);
    tui.keys("5{Enter}e").sees("day is 2026-02-30").text("2026-02-28").keys("{Enter}").commit("no such day");
    site.expect("SELECT day, amount FROM dwh_de.purchase WHERE doc = 106", &["2026-02-28|11"]);
    assert!(site.held().is_empty());
}

fn mend_a_selection(engine: Engine) {
    let rows = "102,700001,1900,2026-01-07,5\n103,700001,1900,2026-01-07,5\n104,700001,1900,2026-01-07,5\n";
    let site = shop(engine, RETAIL, rows);
    let mut tui = open(&site);
    tui.keys("5{Enter}  e").sees("Mend 2 rows").text("2000").keys("{Enter}").commit("Split's");
    site.expect("SELECT doc FROM dwh_hr.purchase WHERE plant = '2000'", &["102", "103"]);
}

fn the_morning_round(engine: Engine) {
    let daily = RETAIL.replace("window = \"all\"", "window = \"all\"\nevery = 'day'");
    let site = shop(engine, &daily, "105,700001,1900,2026-01-07,5\n");
    for (old, reason) in [("1002", "guessed"), ("1001", "confirmed")] {
        let file = site.write("mappings.csv", format!("{MAPPING}supplier,DE,700001,{old},main\n"));
        site.run(&format!("import mappings {file} -m {reason} --accept-warnings")).ok();
    }
    let mut tui = open(&site);
    tui.sees("no delivery");
    tui.keys("5N").text("asked logistics\tAna").keys("{Enter}").sees("Ana sees to this. asked logistics");
    site.expect("SELECT note, owner FROM keybridge.held_notes", &["asked logistics|Ana"]);
    open(&site).keys("5").sees("asked logistics");
    tui.keys("2H").sees("Added by").sees("guessed").sees("confirmed").sees("1002 → 1001");
}
