//! Every screen and dialog as it looks, small and large. Both engines must give the same picture.

use crate::demo::Demo;
use crate::support::Engine;

on_both_engines!(at_80_by_24, at_140_by_40);

/// Each view's name, the keys that lead to it, and those that leave it as it was.
const TOUR: [(&str, &str, &str); 24] = [
    ("overview", "1", ""),
    ("mappings", "2/supplier{Enter}jjjjjji", "i{Esc}"),
    ("unmapped", "2{Tab}/domain=supplier country=DE{Enter}", "{Shift+Tab}"),
    ("countries", "3", ""),
    ("rules", "3{Tab}", ""),
    ("values_without_rule", "3{Tab}", "{Tab}"),
    ("ranges", "4", ""),
    ("range_form", "4alogistics\t\t\t\t60000\t69999", "{Esc}"),
    ("held", "5", ""),
    ("collisions", "5/collision{Enter}{Ctrl+A}f", "{Esc}{Esc}{Esc}"),
    ("loads", "6", ""),
    ("load_preview", "6nsupplier{Enter}", "{Esc}"),
    ("run_changes", "6jV", "{Esc}"),
    ("data", "7{Enter}", "{Esc}"),
    ("sums", "7/feed=purchase layer=union{Enter}{Enter}B", "{Esc}{Esc}{Esc}"),
    ("log", "8", ""),
    ("log_rows", "8j{Enter}", "{Esc}"),
    ("totals", "0", ""),
    ("match", "9", ""),
    ("look_up", "w65934", "{Esc}"),
    ("help", "5?", "{Esc}"),
    ("mapping_form", "2!{Enter}1007", "{Enter}"),
    ("draft", "D", ""),
    ("review", "{Ctrl+S}", "{Esc}"),
];

fn tour(engine: Engine, width: u16, height: u16) {
    let demo = Demo::new(engine);
    demo.scratch.sql("UPDATE keybridge.runs SET seconds = '0.1'");
    let mut tui = demo.open();
    tui.resize(width, height).settle();
    for (name, there, back) in TOUR {
        let screen = demo.anonymous(&tui.keys(there).screen());
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(format!("{name}_{width}x{height}"), screen);
        });
        tui.keys(back);
    }
}

fn at_80_by_24(engine: Engine) {
    tour(engine, 80, 24);
}

fn at_140_by_40(engine: Engine) {
    tour(engine, 140, 40);
}
