//! The header, the overview, the panes, the words and the sums of grids.

use keybridge::backend::Workspace;
use keybridge::model::steward::StewardTable::Rules;
use ratatui::style::Color;

use crate::demo::Demo;
use crate::driver::Tui;
use crate::support::{Engine, Site, one_feed};

on_both_engines!(
    the_overview_is_complete_at_any_size,
    a_pane_follows_the_cursor,
    words_are_found_as_they_are_shown,
    sums_are_exact_and_keep_currencies_apart,
    a_column_is_set_for_stored_rows,
);

fn the_overview_is_complete_at_any_size(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.sees(if engine == Engine::Sqlite { "demo (SQLite)" } else { "demo (PostgreSQL" });
    tui.sees("[1 Overview] 2Mappings 3Countries 4Ranges 5Held 6Loads 7Data 8Log 9Match 0Totals");
    let buffer = tui.terminal.backend().buffer();
    assert!((1..79).all(|column| buffer[(column, 3)].bg != Color::Reset), "the whole current row is coloured");
    for (width, height) in [(80, 24), (160, 45)] {
        tui.resize(width, height).settle().sees("pos/west").sees("15 pairs to decide").sees("✓ supplier");
        tui.sees("supplier DE").sees("purchase 30,318.63 EUR").sees("2027-02: all that was sent is accounted for");
    }
    tui.down_to("pairs to decide").keys("{Enter}").sees("[9 Match");
    tui.keys("1{End}{Enter}").sees("feed=\"pos\"").keys("f").sees("f does nothing here. On Held (5)");
}

fn a_pane_follows_the_cursor(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("5").down_to("700402").sees("11 rows of purchase · 700402").sees("4500000");
    tui.keys("8").sees("Change 10").keys("j").sees("Change 9 · 320 rows").sees("Aspen Foods");
    tui.resize(160, 45).settle().keys("2!").sees("name Ginkgo Beverages ≠ Beech Bakery");
    tui.keys("i").sees_no("The two records");
}

fn words_are_found_as_they_are_shown(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("5").filter("no rule").sees("1 of 1").sees("no rule for this plant 4100");
    tui.keys("{Esc}").filter("939,533.00").sees("1 of 1").sees("700402");
    tui.keys("2").filter("doubtful").sees("1 of 1").sees("Ginkgo");
    tui.keys("8j{Enter}").filter("dachstein foods").sees("1 of 1").sees("700101");
    tui.keys("7").filter("feed=supplier layer=ods").keys("{Enter}").filter("last_changed>2000-01-01");
    tui.sees("last changed").sees("1 of 102");
}

fn sums_are_exact_and_keep_currencies_apart(engine: Engine) {
    let columns = "id = 'text'\nday = 'date'\nyear = 'integer'\nnet = 'decimal'\nunit = 'text'";
    let feed = one_feed(
        "kind = 'fact'\nmode = 'full'\nwindow = 'all'\namount = { column = 'net', currency = 'unit' }",
        columns,
    );
    let site = Site::new(engine, &feed, "DE");
    let kept = "id,day,year,net,unit\na,2026-11-30,2026,9007199254740.993,EUR\nb,2026-11-01,2026,0.1,EUR\n\
                c,2026-11-02,2026,1200,JPY\nd,2026-12-01,2026,-1200.5,EUR\n";
    site.load("t", &format!("{kept}e,2026-12-02,2026,7,EUR\n"), "").ok();
    site.load("t", kept, "--allow-deletes").ok();
    let mut tui = Tui::open(Workspace::open(site.path(), site.db.url()).unwrap(), site.path().join("drafts"));
    tui.keys("7").filter("layer=ods").keys("{Enter}").sees("2026 1,200 JPY").sees("2026 -1,200.50 EUR");
    tui.keys("{Ctrl+A}").sees("Σ net 9,007,199,253,540.593 EUR + 1,200 JPY without 1 deleted row");
    tui.keys("{Esc}B").sees("2026-11 EUR 2 0 9,007,199,254,741.093").sees("2026-11 JPY 1 0 1,200");
    tui.down_to("2026-12").sees("2026-12 EUR 1 1 -1,200.50").keys("{Enter}").sees("1 of 2");
    tui.keys("{Esc}").filter("1,200.50").sees("1 of 1").sees("2026-12-01");
}

fn a_column_is_set_for_stored_rows(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    let plants = demo.table(Rules, "attribute=plant", "value").len();
    tui.keys("3{Tab}").filter("attribute=plant").keys("{Ctrl+A}e").text("nope").keys("{Enter}").sees("no column");
    tui.keys("{Ctrl+U}").text("valid_to\t2099-12-31").keys("{Enter}{Ctrl+S}").sees("(empty) → 2099-12-31");
    tui.keys("{Ctrl+A}").commit("an end for each");
    assert_eq!(demo.table(Rules, "valid_to=2099-12-31", "attribute"), vec!["plant"; plants]);
}
