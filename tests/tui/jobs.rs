//! A steward's daily jobs, by keys alone at 80×24, each checked by what is stored.

use keybridge::backend::Dataset;
use keybridge::model::steward::StewardTable::{Countries, Mappings, Ranges, Rules};
use keybridge::model::words::money;
use rust_decimal::Decimal;

use crate::demo::Demo;
use crate::support::Engine;

on_both_engines!(
    morning,
    allocate_a_range,
    resolve_collisions,
    twelve_collisions_in_one_dialog,
    faulty_rows_become_aliases_at_once,
    paste_mappings,
    correct_a_mapping,
    add_a_country,
    load,
    look_up_and_decide
);

/// The number and the total of day 1's purchases whose line has all these parts, from the extract itself.
fn purchases(demo: &Demo, parts: &[&str]) -> (usize, String) {
    let extract = std::fs::read_to_string(demo.file("extracts/day-1/purchases.csv")).unwrap();
    let lines = extract.lines().filter(|line| parts.iter().all(|part| line.contains(part)));
    let amounts: Vec<Decimal> = lines.map(|line| line.split(',').nth(5).unwrap().parse().unwrap()).collect();
    (amounts.len(), money(amounts.iter().sum()))
}

fn morning(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.down_to("refused").sees("article").keys("{Enter}").sees("[6 Loads]").sees("Refused. C previews it unguarded");

    let (rows, total) = purchases(&demo, &[",0000700401,"]);
    let (held, _) = purchases(&demo, &[",00007004"]);
    let (without_country, _) = purchases(&demo, &[",4100,"]);
    let (_, dinars) = purchases(&demo, &[",00007004", "RSD"]);
    tui.keys("1{Home}")
        .down_to(&format!("purchase: {} rows held", held + without_country))
        .sees(&format!("{dinars} RSD"))
        .sees("for 1 day");
    tui.keys("{Enter}").sees("[5 Held").down_to("700401").sees(&format!("{total} EUR"));
    tui.keys("{Enter}").sees(&format!("1 of {rows}"));
    assert_eq!(demo.rows(Dataset::HeldGroups, "value=700401", "rows amount"), [format!("{rows}|{total} EUR")]);
}

fn allocate_a_range(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("4a").text("logistics\t\t\t\t60000\t69999").sees("2 historic IDs would be overwritten");
    tui.sees("DE 65934 Alder Packaging").sees("HR 61200 (no master)").sees("No supplier history for BA");
    tui.keys("{Enter}{Ctrl+S}{Ctrl+A}").text("for the carriers").keys("{Ctrl+S}").sees("Errors block the commit");
    assert!(demo.table(Ranges, "name=logistics", "from").is_empty());

    tui.keys("{Esc}{Home}{Enter}").sees("65935–75934").keys("{Ctrl+N}").sees("No collision").keys("{Enter}{Ctrl+S}");
    tui.sees("for the carriers").keys("{Backspace}");
    tui.keys("{Ctrl+A}{Ctrl+S}").sees("Type the reason first").commit("for the carriers");
    assert_eq!(demo.table(Ranges, "name=logistics", "domain from to"), ["supplier|65935|75934"]);
    assert_eq!(demo.rows(Dataset::Changes, "carriers", "reason"), ["for the carriers"]);

    tui.keys("a{Shift+Tab}").text("ship\tsouth\t\t\t\tD300\tD3N9").sees("Capacity in Base 24: 240 IDs");
}

fn resolve_collisions(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("5").filter("value=65934").keys("{Enter}f").sees("≠ DE 65934 Alder Packaging Birch Logistics");
    tui.keys("K").commit("a new carrier").keys("{Esc}{Esc}");
    let [stored_as] = &demo.table(Mappings, "new_id=65934 role=rekey", "old_id")[..] else { panic!("one rekey") };
    assert_eq!(
        demo.warehouse("supplier", &format!("country_code=DE supplier={stored_as}"), "name"),
        ["Birch Logistics"]
    );
    assert_eq!(demo.warehouse("supplier", "country_code=DE supplier=65934", "name"), ["Alder Packaging"]);

    tui.filter("value=1061").keys("f").sees("= DE 1061 Kapok Mills Kapok Mills").keys("M").commit("kept its number");
    tui.keys("{Esc}").filter("cause=collision value~2001").keys("   ").sees("3 selected");
    tui.keys("f").sees("Linden Printing Harbour Seafood").keys("K").commit("three newcomers");
    tui.keys("{Esc}")
        .filter("cause=collision")
        .keys("{Ctrl+A}f")
        .sees("7 colliding supplier IDs")
        .keys("M")
        .commit("kept theirs");

    assert!(demo.held("cause=collision").is_empty());
    assert_eq!(demo.table(Mappings, "role=rekey", "new_id").len(), 4);
    let same: Vec<String> = (1061..=1068).map(|id| format!("{id}|{id}|main")).collect();
    assert_eq!(demo.table(Mappings, "domain=supplier new_id<2000", "new_id old_id role"), same);
}

fn twelve_collisions_in_one_dialog(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("5").filter("collision").keys("{Ctrl+A}f").sees("12 colliding supplier IDs");
    tui.keys("d").sees("d does nothing here");
    tui.keys("{Enter}").sees("8 colliding IDs").sees("4 colliding IDs").sees("Kapok Mills").commit("looked at each");

    assert!(demo.held("cause=collision").is_empty());
    let same: Vec<String> = (1061..=1068).map(|id| format!("{id}|{id}|main")).collect();
    assert_eq!(demo.table(Mappings, "domain=supplier new_id<2000", "new_id old_id role"), same);
    assert_eq!(demo.table(Mappings, "role=rekey", "new_id"), ["20010", "20011", "20012", "65934"]);
    assert_eq!(demo.warehouse("supplier", "country_code=DE supplier=65934", "name"), ["Alder Packaging"]);
}

/// Each new supplier comes twice, with a second old ID that was merged into it.
fn faulty_rows_become_aliases_at_once(engine: Engine) {
    let demo = Demo::new(engine);
    let rows = |first: u32| (0..105).map(move |nth| (710_001 + nth, first + nth));
    let cells: String =
        rows(1101).chain(rows(1301)).map(|(new, old)| format!("supplier\tDE\t\t{new}\t{old}\n")).collect();
    let mut tui = demo.open();
    tui.keys("2").paste(&cells).sees("105 faulty");
    tui.keys("={Ctrl+A}e").sees("105 selected rows").text("role\talias").keys("{Enter}").sees("210 new");
    tui.keys("2D").sees("1 of 210").keys("{Ctrl+S}{Ctrl+A}").commit("merged suppliers");

    for (role, first) in [("main", 1101), ("alias", 1301)] {
        let expected: Vec<String> = rows(first).map(|(new, old)| format!("{new}|{old}")).collect();
        assert_eq!(demo.table(Mappings, &format!("new_id~710 role={role}"), "new_id old_id"), expected);
    }
}

fn paste_mappings(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    let cells = std::fs::read_to_string(demo.file("inbox/500-mappings.tsv")).unwrap().replace('\n', "\r\n");
    tui.keys("2").paste(&cells).sees("3 faulty").sees("497 new").sees("\"DR\" is not one of the countries");
    tui.keys("{Enter}{Shift+Tab}{Shift+Tab}").text("DE").keys("{Enter}").sees("2 faulty");
    tui.sees("13500").keys("{Enter}").text("1350").sees("1350 Zelkova Freight").keys("{Enter}").sees("1 faulty");
    tui.keys("{Enter}{Shift+Tab}{Shift+Tab}{Shift+Tab}").text("sup").keys("{Enter}").sees("500 new").sees_no("faulty");
    tui.keys("{Ctrl+S}").commit("the second wave");

    let expected: Vec<String> =
        (0..500).map(|index| format!("supplier|DE|{}|{}", 710_001 + index, 1101 + index)).collect();
    assert_eq!(demo.table(Mappings, "new_id~710", "domain country new_id old_id"), expected);
}

fn correct_a_mapping(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    let booked_on = || demo.warehouse("purchase", "supplier_source=700007", "supplier");
    let (rows, total) = purchases(&demo, &[",0000700007,"]);
    tui.keys("2!").sees("1 of 1").sees("New 700007 Ginkgo Beverages is the historic 1077");
    tui.keys("{Enter}").text("1007").sees("1007 Ginkgo Beverages").keys("{Enter}{Ctrl+S}");
    tui.sees(&format!("DE 1077 Beech Bakery → DE 1007 Ginkgo Beverages {rows} {total} EUR"));
    tui.keys("{Ctrl+A}").commit("a typo in the migration").sees("No row matches");
    assert_eq!(booked_on(), vec!["1007"; rows]);

    tui.keys("8").sees("a typo in the migration").keys("{Enter}").sees("1077 → 1007").keys("{Esc}U");
    tui.sees("1007 → 1077").keys("{Ctrl+A}").commit("to see undo work");
    assert_eq!(booked_on(), vec!["1077"; rows]);
}

fn add_a_country(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    let (rows, total) = purchases(&demo, &[",4100,"]);
    tui.keys("3a").text("SI\t\tSL HR").keys("{Enter}{Tab}{Tab}").sees("plant 4100");
    tui.keys("{Enter}").text("SI\t01.01.2027").sees("nothing wrong").keys("{Enter}{Shift+Tab}");
    tui.filter("value=2100").keys("m").text("SI\t2027-04-01").keys("{Enter}{Ctrl+S}").sees(&format!("{total} EUR"));
    tui.commit("Slovenia opens");

    assert_eq!(demo.table(Countries, "country=SI", "name languages"), ["Slovenia|SL HR"]);
    assert_eq!(demo.table(Rules, "value=2100", "country valid_from valid_to"), ["HR||2027-03-31", "SI|2027-04-01|"]);
    assert_eq!(demo.warehouse("purchase", "plant=4100", "country_code"), vec!["SI"; rows]);
    assert!(demo.held("cause=no_country").is_empty());
}

fn load(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    let loaded = || demo.rows(Dataset::Ods { feed: "purchase".into() }, "", "document").len();
    let preview = "6opurchase{Enter}inbox{Enter}typo{Enter}";
    tui.keys(preview).sees("40 read, 39 new, 1 rejected").sees("line 17");
    let other_writer = demo.other_writer();
    tui.press("{Ctrl+S}").wait_for("waiting for");
    tui.press("2").wait_for("10000001").sees("Loading purchase");
    tui.press("{Ctrl+X}").wait_for("Cancelled: purchase is unchanged");
    drop(other_writer);
    assert_eq!(loaded(), 300);

    tui.keys(preview).keys("{Ctrl+S}").sees("Loaded purchase: 40 read, 39 new, 1 rejected");
    tui.keys("{Home}{Enter}").sees("purchases-with-a-typo.csv, line 17").sees("amount").keys("{Esc}");
    assert_eq!(loaded(), 339);

    tui.down_to("refused").keys("C").sees("24 deleted").keys("{Ctrl+S}").sees("Loaded article");
    assert_eq!(demo.rows(Dataset::Ods { feed: "article".into() }, "_deleted_fg=1", "article").len(), 24);

    tui.keys("Fhinbox{Enter}legacy{Enter}").text("supplier\tBA").keys("{Enter}").commit("Bosnia's history");
    assert_eq!(demo.warehouse("supplier", "country_code=BA supplier=40001", "name"), ["Neretva Foods"]);
}

fn look_up_and_decide(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("w").text("0000065934").sees("Birch Logistics").down_to("Alder Packaging");
    tui.keys("{Enter}").sees("supplier versions").sees("Alder Packaging").keys("{Ctrl+A}c");
    let copied: Vec<Vec<&str>> =
        tui.session.clipboard().unwrap().lines().map(|line| line.split('\t').collect()).collect();
    let name = copied[0].iter().position(|heading| *heading == "name").unwrap();
    assert_eq!(copied[1..].iter().map(|row| row[name]).collect::<Vec<_>>(), ["Alder Packaging"]);

    tui.keys("5").filter("value=700401").keys("r{Enter}").commit("month end cannot wait");
    tui.keys("{Esc}").filter("value=700402").keys("d").commit("test orders");
    let (rows, _) = purchases(&demo, &[",0000700401,"]);
    assert_eq!(demo.warehouse("purchase", "supplier_source=700401", "supplier"), vec!["-1"; rows]);
    assert!(demo.warehouse("purchase", "supplier_source=700402", "supplier").is_empty());
    assert!(demo.held("cause=missing_master").is_empty());
    assert_eq!(demo.held("cause=discarded").len(), 1);
}
