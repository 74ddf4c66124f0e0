//! Odd data, huge pastes and tiny windows: no panic, no garbled screen, and the draft is kept.

use std::fmt::Write;

use keybridge::backend::LoadRequest;
use keybridge::model::steward::StewardTable::Mappings;

use crate::demo::Demo;
use crate::support::Engine;

on_both_engines!(odd_values_stay_text_in_their_cells, any_size_is_drawn);

fn odd_values_stay_text_in_their_cells(engine: Engine) {
    let demo = Demo::new(engine);
    let names = [
        "東京商事株式会社東京商事株式会社東京商事株式会社",
        "\x1b[2J\x1b]0;title\x07",
        "  padded ",
        "two\nlines",
        "=1+1",
        &"long ".repeat(20_000),
    ];
    let mut extract = std::fs::read_to_string(demo.file("extracts/day-1/suppliers.csv")).unwrap();
    names.iter().zip(799_001..).for_each(|(name, id)| writeln!(extract, "{id},\"{name}\",Oddtown").unwrap());
    std::fs::write(demo.file("odd.csv"), extract).unwrap();
    let request =
        LoadRequest { feed: "supplier".into(), files: Some(vec![demo.file("odd.csv")]), ..LoadRequest::default() };
    assert_eq!(demo.workspace.connect().unwrap().load(&request).unwrap().remove(0).counts.inserted, 6);

    let mut tui = demo.open();
    tui.keys("7{Enter}").filter("country_code=DE city=Oddtown");
    tui.sees("東京商事").sees("␛[2J␛]0;title␇").sees("··padded·").sees("two␊lines").sees("long long");
    let buffer = tui.terminal.backend().buffer();
    assert!((3..22).all(|row| buffer[(79, row)].symbol() == "│"), "{}", tui.screen());
    tui.keys("{End}I{PgDn}").sees("long long").keys("{Esc}kc");
    assert!(tui.session.clipboard().unwrap().contains("\t'=1+1\t"));
}

fn any_size_is_drawn(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    for view in ["3d", "1", "4", "a", "{Esc}{Ctrl+S}", "{Esc}2i", "{Enter}", "{Esc}D", "w"] {
        tui.resize(80, 24).settle().keys(view);
        for (width, height) in [(0, 0), (1, 1), (2, 40), (200, 1), (60, 16), (61, 17), (400, 120), (59, 15)] {
            tui.resize(width, height).settle();
        }
        tui.sees("Too small");
    }
    tui.keys("{Esc}X{Down}{Enter}").resize(80, 24).settle().keys("{Esc}").sees("Draft: 1 edit");
}

#[test]
fn a_paste_of_100_000_lines_lands_in_the_draft() {
    let demo = Demo::new(Engine::Sqlite);
    let row = |index| format!("supplier\tDE\t\t{}\t{}\trekey\r\n", 2_000_000 + index, 3_000_000 + index);
    let cells: String = (0..99_999).map(row).chain(["supplier\tXX\t\t1\t1\tmain".into()]).collect();
    let mut tui = demo.open();
    tui.keys("2").paste(&cells).sees("✗ 1 faulty + 99,999 new").keys("{End}").sees("2099998");
    assert!(demo.table(Mappings, "role=rekey", "new_id").is_empty());
    drop(tui);
    demo.open().sees("Your draft of 100,000 rows is back");
}

#[test]
fn a_refused_load_names_its_file_as_it_is_and_the_key_that_confirms_it() {
    let demo = Demo::new(Engine::Sqlite);
    let whole = std::fs::read_to_string(demo.file("extracts/day-1/suppliers.csv")).unwrap();
    let write = |text: &str| std::fs::write(demo.file("p.csv"), text).unwrap();
    let load = "6osupplier{Enter}p.csv{Enter}{Ctrl+S}";
    let mut tui = demo.open();
    write(&whole);
    tui.keys(load).sees("Loaded supplier");

    write(whole.trim_end());
    tui.keys(load).sees("if it is whole, confirm the run with C on the Loads screen").sees_no("--allow");
    tui.keys("{Home}").sees("C previews it unguarded. p.csv: the file looks cut short");

    write(&whole.split_inclusive('\n').take(2).collect::<String>());
    tui.keys(load).sees("truly gone, confirm the run with C on the Loads screen").sees_no("--allow");
    tui.keys("{Home}").sees("C previews it unguarded. The extract would delete");
}
