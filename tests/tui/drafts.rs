//! The draft: its signs, undo and redo, its ways in, and its life beyond one run of the program.

use keybridge::backend::Dataset;
use keybridge::model::steward::StewardTable::Rules;

use crate::demo::Demo;
use crate::support::Engine;

on_both_engines!(
    marks_undoes_and_comes_back,
    a_file_is_classed_row_by_row,
    keystrokes_never_commit,
    what_was_typed_stays,
);

fn marks_undoes_and_comes_back(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("3dj{Enter}").text("\tBosnia").keys("{Enter}a").text("ME").keys("{Enter}");
    tui.sees("+ ME").sees("✗ AT Austria").sees("~ BA Bosnia SH HR").sees("Draft: 3 edits, 1 faulty");
    tui.keys("uuj").sees("Draft: 1 edit").sees_no("~ BA").keys("{Ctrl+Y}").sees("~ BA");

    // A second window neither takes nor overwrites the first one's draft.
    demo.open().sees_no("Draft");
    drop(tui);
    let mut tui = demo.open();
    tui.sees("Your draft of 2 rows is back").keys("3").sees("~ BA Bosnia");
    tui.keys("X{Enter}").sees("Draft: 2 edits").keys("X{Down}{Enter}").sees_no("Draft");
    drop(tui);
    demo.open().sees_no("draft");
}

fn a_file_is_classed_row_by_row(engine: Engine) {
    let demo = Demo::new(engine);
    std::fs::write(
        demo.file("plants.csv"),
        "MANDT;WERKS;LAND1\n800;1000;DE\n800;1100;AT\n800;4100;HR\n800;4200;XX\n100;9;DE\n",
    )
    .unwrap();
    let mut tui = demo.open();
    tui.keys("3{Tab}oplants{Enter}")
        .text("\tmandt=800")
        .keys("{Enter}{Enter}")
        .text("fixed{Enter}plant{Enter}")
        .keys("{Ctrl+S}");
    tui.sees("✗ 1 faulty ~ 1 changed + 1 new = 1 same");
    tui.keys("d{Esc}").paste("attribute\tvalue\tcountry\taction\nplant\t1000\tDE\tremvoe\n").sees("is no action");
    tui.keys("{Ctrl+S}").sees("Blocked by 1 error").keys("{Esc}d{Ctrl+S}{Ctrl+A}").commit("the plant list");
    assert_eq!(
        demo.table(Rules, "attribute=plant value~100", "value country"),
        ["1000|DE", "1100|AT", "2100|HR", "3100|RS", "4100|HR"]
    );
}

fn keystrokes_never_commit(engine: Engine) {
    let demo = Demo::new(engine);
    let written = || (demo.rows(Dataset::Changes, "", "change"), demo.rows(Dataset::Runs, "", "run"));
    let (before, mut tui) = (written(), demo.open());
    let cells = "supplier\tDE\t\t720001\t1500\nsupplier\tDE\t\t720002\t1501\n";
    tui.keys("2p").text(cells).sees("2 lines").keys("{Ctrl+S}").sees("2 new");
    tui.keys("{Ctrl+S}").keys(cells).keys("{Esc}5d").keys(cells).keys("{Esc}6n\n").keys(cells);
    assert_eq!(written(), before);
}

fn what_was_typed_stays(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("3{Enter}{Tab}{Right}").text(" Felix").keys("{Enter}").sees("~ AT Austria Felix");
    tui.keys("{Ctrl+S}").paste("its old\rname").keys("{Esc}{Ctrl+S}{Right}").commit(" again");
    assert_eq!(demo.rows(Dataset::Changes, "reason~again", "reason"), ["its old\nname again"]);
}

#[test]
fn a_draft_that_cannot_be_saved_says_so_at_each_edit() {
    let demo = Demo::new(Engine::Sqlite);
    std::fs::write(demo.home.path().join("drafts"), "").unwrap();
    demo.open().sees("cannot be saved").keys("3").sees_no("cannot be saved").keys("d").wait_for("cannot be saved");
}

#[test]
fn a_damaged_draft_is_kept_aside() {
    let demo = Demo::new(Engine::Sqlite);
    demo.open().keys("3d");
    let files = std::fs::read_dir(demo.home.path().join("drafts")).unwrap().map(|entry| entry.unwrap().path());
    let file = files.into_iter().find(|file| file.extension().unwrap() == "json").unwrap();
    std::fs::write(&file, "[{\"table\":").unwrap();
    demo.open().sees("your last draft cannot be read");
    assert_eq!(std::fs::read_to_string(file.with_extension("damaged")).unwrap(), "[{\"table\":");
}
