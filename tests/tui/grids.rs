//! What every grid can do.

use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use crate::demo::Demo;
use crate::driver::Tui;
use crate::support::Engine;

on_both_engines!(
    moves_filters_sorts_and_counts,
    shows_the_versions_of_a_master,
    slow_work_shows_and_can_be_stopped,
    follows_the_mouse,
    exports_the_view,
    commands_say_why_not
);

/// The view of Germany's legacy and loaded purchases, which is longer than any page.
fn purchases(tui: &mut Tui) -> &mut Tui {
    tui.keys("7").filter("feed=purchase country=DE").keys("{Enter}")
}

fn moves_filters_sorts_and_counts(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    let last = demo.warehouse("purchase", "country_code=DE", "document").len();
    purchases(&mut tui).sees("100001").keys("{End}").sees(&format!("1,{0} of 1,{0}", last - 1000)).sees("4500000");
    tui.keys("gjj{PgDn}").sees("21 of").keys("llllllllllll").sees("100021").sees("←");

    tui.keys("2").filter("domain=supplier").keys("lllls").sees("old ID↑").sees("New 700001 Aspen Foods");
    tui.keys("s").sees("old ID↓").sees("historic 30010");
    tui.keys("hhhv").sees("DE 40").text("HR").keys("{Enter}").sees("1 of 15").sees("country=\"HR\"");
    tui.keys("l=").sees("1 of 1").keys("i").sees("The two records");
    tui.keys("{Esc}").filter("nope=1").sees("nope").keys("{Esc}").sees("1 of 320");
}

fn shows_the_versions_of_a_master(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("6nsupplier{Enter}{Ctrl+S}7{Enter}").sees("DE 1001 Aspen Foods Leipzig").keys("V").sees("1 of 3");
    tui.keys("i").sees("valid from 1900-01-01").keys("{End}").sees("valid from 2027-03-15");
}

/// An answer counts only once the session has taken it, so the states before it can be seen at leisure.
fn slow_work_shows_and_can_be_stopped(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.press("2").wait_for("1, counting…").keys("{Esc}{End}k").sees("2 from the end").sees("historic 30009");
    tui.keys("{F5}").sees("319 of 320").sees("historic 30009");
    tui.press("s").wait_for("searching… Esc stops").keys("{Esc}").sees_no("↑").sees("1 of 320");
}

fn follows_the_mouse(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    let mut mouse = |kind, column, row, shown: &str| {
        tui.session.input(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
        tui.settle().sees(shown);
    };
    let click = MouseEventKind::Down(MouseButton::Left);
    mouse(click, 16, 1, "[2 Mappings]");
    mouse(click, 10, 8, "5 of 320");
    mouse(MouseEventKind::ScrollDown, 10, 7, "8 of 320");
    mouse(click, 4, 3, "domain↑");
    mouse(click, 20, 2, "successor");
}

fn exports_the_view(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("3").filter("languages=DE").keys("E").text("german.csv").keys("{Enter}").sees("Exported 2 rows");
    let exported = std::fs::read_to_string(demo.file("german.csv")).unwrap();
    assert_eq!(exported.lines().skip(1).collect::<Vec<_>>(), ["AT,Austria,DE,A", "DE,Germany,DE,D"]);

    tui.keys("{Esc}E").text("german.csv").keys("{Enter}").sees("already there").keys("{Enter}{Esc}");
    assert_eq!(std::fs::read_to_string(demo.file("german.csv")).unwrap(), exported);
    tui.keys("E").text("german.csv").keys("{Enter}{Down}{Enter}").sees("Exported 5 rows");
    assert_eq!(std::fs::read_to_string(demo.file("german.csv")).unwrap().lines().count(), 6);
    tui.keys("E").text("keybridge.toml").keys("{Enter}").sees("this file is the definition").sees_no("Replace it");
}

fn commands_say_why_not(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("{Ctrl+S}").sees("The draft is empty");
    tui.keys(":").text("review").sees("✗ The draft is empty").keys("{Esc}");
    tui.keys(":").text("legacy").keys("{Enter}").sees("[6 Loads]").keys("h").sees("Import history from");
}
