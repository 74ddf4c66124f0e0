//! Keys act in the order in which they were typed, though their work is done in the background.

use crossterm::event::Event;
use keybridge::model::steward::StewardTable::Countries;

use crate::demo::Demo;
use crate::support::Engine;

on_both_engines!(
    fast_keys_do_what_slow_ones_do,
    keys_behind_a_failure_or_an_interrupt_are_dropped,
    consent_is_never_typed_ahead
);

fn fast_keys_do_what_slow_ones_do(engine: Engine) {
    let demo = Demo::new(engine);
    let stories = [
        ("2{Tab}{Ctrl+A}x", "old IDs without a successor"),
        ("9ja{Tab}rA", "sure pairs accepted"),
        ("3{Ctrl+A}d", "5 rows removed"),
        ("3{Ctrl+A}I{Esc}:remove the{Enter}", "5 rows removed"),
        ("3/germ{Enter}dD", "Germany"),
        ("3ls{End}kdD{Enter}", "Edit country"),
        ("2v{Enter}", "domain="),
        ("w65934{Down}{Up}{Enter}", "versions"),
        ("2oinbox/500{Enter}{Enter}ddd", "497 new"),
    ];
    for (keys, outcome) in stories {
        let [slow, fast] = [false, true].map(|is_fast| {
            let mut tui = demo.open();
            let screen = if is_fast { tui.text(keys) } else { tui.keys(keys) }.sees(outcome).screen();
            tui.keys("{Esc}X{Down}{Enter}");
            screen
        });
        assert_eq!(fast, slow, "{keys}");
    }
}

fn keys_behind_a_failure_or_an_interrupt_are_dropped(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("3").session.input(Event::Paste("country,name\nSI,\"open".into()));
    tui.text("d").sees("quote").sees_no("removed").keys("{Ctrl+S}").sees("The draft is empty");
    tui.session.input(Event::Paste("SI\tSlovenia".into()));
    tui.text("d{Ctrl+C}").sees("were dropped").keys("{Ctrl+S}").sees("The draft is empty");
}

fn consent_is_never_typed_ahead(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("3").session.input(Event::Paste("SI\tSlovenia".into()));
    tui.text("{Ctrl+S}new{Ctrl+S}").sees("The check is still running");
    assert!(demo.table(Countries, "country=SI", "name").is_empty());
    tui.text("{Ctrl+S}8").sees("[8 Log]");
    assert_eq!(demo.table(Countries, "country=SI", "name"), ["Slovenia"]);
}
