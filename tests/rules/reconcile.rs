//! `reconcile`: the source's amounts against the warehouse's, and against the source system's own totals.

use calamine::{Data, Reader};

use crate::fields;
use crate::support::{Answer, Engine, PURCHASE, RETAIL, Site, one_feed};

on_both_engines!(
    the_source_is_placed_held_or_discarded,
    edits_behind_its_back_are_differences,
    their_totals_as_people_save_them,
    currencies_are_never_mixed,
    items_take_month_and_currency_from_their_header,
    purged_facts_are_still_proven,
    mended_amounts_are_shown_apart,
    the_workbook_has_totals_and_exceptions
);

const ROWS: &str = "101,700001,1000,2026-01-05,0.10\n102,700001,1000,2026-01-31,0.20\n103,700001,2000,2026-02-01,7\n\
                    104,700009,1000,2026-01-06,40\n105,700001,1900,2026-01-07,5\n";

fn month(engine: Engine, definition: &str) -> Site {
    let site = Site::retail(engine, definition);
    site.load("supplier", "id,name\n700001,Birch Logistics\n", "--as-of 2020-01-01").ok();
    site.load("purchase", &format!("{PURCHASE}{ROWS}"), "--as-of 2020-01-01").ok();
    site
}

fn groups(answer: Answer) -> Vec<String> {
    fields(&answer.json["groups"], "country month source mended placed held discarded difference")
}

fn differences(answer: Answer) -> Vec<String> {
    let all = fields(&answer.json["groups"], "country month currency difference");
    all.into_iter().filter(|group| !group.ends_with(" 0")).collect()
}

fn the_source_is_placed_held_or_discarded(engine: Engine) {
    let site = month(engine, RETAIL);
    site.run("held discard --feed purchase --cause no_country -m test --accept-warnings").ok();
    let all = [" 2026-01 5 0 0 0 5 0", "DE 2026-01 40.3 0 0.3 40 0 0", "HR 2026-02 7 0 7 0 0 0"];
    assert_eq!(groups(site.run("reconcile purchase").ok()), all);
    assert_eq!(groups(site.run("reconcile purchase --by month --month 01.2026").ok()), [" 2026-01 45.3 0 0.3 40 5 0"]);
    let without_102 = ROWS.replace("102,700001,1000,2026-01-31,0.20", "106,700001,1000,2026-01-32,9");
    site.load("purchase", &format!("{PURCHASE}{without_102}"), "").exits(3);
    let answer = site.run("reconcile purchase --by country").ok();
    assert_eq!((answer.json["rejected"].as_u64(), &groups(answer)[1]), (Some(1), &"DE  40.1 0 0.1 40 0 0".to_owned()));
    site.run("reconcile supplier").exits(2).says("no facts");
    site.run("reconcile purchase --by plant").exits(2).says("country, month or currency");
}

fn edits_behind_its_back_are_differences(engine: Engine) {
    let site = month(engine, RETAIL);
    site.expect("UPDATE dwh_hr.purchase_loaded SET amount = 9", &[]);
    site.expect("DELETE FROM dwh_de.purchase_loaded WHERE doc = 101", &[]);
    site.expect("UPDATE dwh_de.purchase_loaded SET day = '2026-03-01'", &[]);
    let expected = [" 2026-01  0.1", "DE 2026-01  0.2", "DE 2026-03  -0.2", "HR 2026-02  -2"];
    assert_eq!(differences(site.run("reconcile purchase").exits(1)), expected);
    // Their totals agree with the source, which must not hide that the warehouse does not.
    site.write("theirs.csv", "month,amount\n2026-02,7\n");
    let answer = site.run("reconcile purchase --against theirs.csv --month 2026-02").exits(1);
    assert_eq!(fields(&answer.json["groups"], "difference unaccounted"), ["0 -2"]);
    site.run("rebuild").ok();
    site.run("reconcile purchase").ok();
}

fn their_totals_as_people_save_them(engine: Engine) {
    let site = month(engine, RETAIL);
    site.import("rules", "attribute,value,country\nplant,1900,DE\n", "--accept-warnings").ok();
    let against =
        |content: &str| site.run(&format!("reconcile purchase --against {}", site.write("theirs.csv", content)));
    against("country,month,amount\nDE,2026-01,45.30\nHR,2026-02,7\n").ok();
    against("Amount;Month;Country\r\n40,30;01.2026;de\r\n5,00;Jan-26;DE\r\n7,00;2026-02-01;HR\r\n52,30;;Total\r\n")
        .ok();
    let answer = against("country,month,amount\nDE,2026-01,45\nAT,2026-01,3\n").exits(1).says("lacks some months");
    assert_eq!(differences(answer), ["AT 2026-01  3", "DE 2026-01  -0.3", "HR 2026-02  -7"]);
    against("country,month,amount\nDE,soon,45\n").exits(1).says("line 2").says("is no month");
    against("country,sum\nDE,45\n").says("amount");
}

fn currencies_are_never_mixed(engine: Engine) {
    let settings = "kind = 'fact'\nwindow = 'all'\namount = { column = 'n', currency = 'c', date = 'booked' }";
    let site = Site::new(
        engine,
        &one_feed(settings, "id = 'text'\nn = 'decimal'\nc = 'text'\nsent = 'date'\nbooked = 'date'"),
        "DE",
    );
    site.load("t", "id,n,c,sent,booked\na,1,EUR,2026-01-31,2026-02-01\nb,2,USD,2026-01-31,2026-02-01\n", "").ok();
    assert_eq!(
        fields(&site.run("reconcile t --by month").ok().json["groups"], "month currency source"),
        ["2026-02 EUR 1", "2026-02 USD 2"]
    );
    site.run(&format!("reconcile t --against {}", site.write("theirs.csv", "country,amount\nDE,3\n")))
        .exits(1)
        .says("mix EUR and USD");
    site.run(&format!("reconcile t --against {}", site.write("theirs.csv", "currency,amount\neur,1\nUSD,2\n"))).ok();
}

fn items_take_month_and_currency_from_their_header(engine: Engine) {
    let definition = one_feed("kind = 'fact'\nwindow = 'all'", "id = 'text'\nday = 'date'\nc = 'text'")
        + "[feeds.item]\nkind = 'fact'\nmode = 'delta'\nkey = ['id', 'line']\ncountry = { parent = 't', on = ['id'] }\n\
           amount = { column = 'n', currency = 'parent.c' }\ncolumns = { id = 'text', line = 'integer', n = 'decimal' }\n";
    let site = Site::new(engine, &definition, "DE");
    site.load("t", "id,day,c\na,2026-01-05,EUR\nb,2026-02-05,USD\n", "").ok();
    site.load("item", "id,line,n\na,1,1\na,2,2\nb,1,4\nc,1,8\n", "").ok();
    let totals =
        || fields(&site.run("reconcile item").ok().json["groups"], "country month currency source placed held");
    assert_eq!(totals(), ["   8 0 8", "DE 2026-01 EUR 3 3 0", "DE 2026-02 USD 4 4 0"]);
    site.load("t", "id,day,c\na,2026-01-05,EUR\n", "").ok();
    assert_eq!(totals(), ["   8 0 8", "DE 2026-01 EUR 3 3 0"]);
}

fn purged_facts_are_still_proven(engine: Engine) {
    let site = month(engine, &RETAIL.replace("window = \"all\"", "window = \"all\"\nkeep = \"35 days\""));
    let before = groups(site.run("reconcile purchase").ok());
    assert_eq!(site.run("purge").ok().json["feeds"][0]["rows"], 3);
    assert_eq!(groups(site.run("reconcile purchase").ok()), before);
    site.expect("UPDATE dwh_hr.purchase_loaded SET amount = 9", &[]);
    assert_eq!(differences(site.run("reconcile purchase").exits(1)), ["HR 2026-02  -2"]);
}

fn mended_amounts_are_shown_apart(engine: Engine) {
    let site = month(engine, RETAIL);
    site.run("held mend --feed purchase --key 105 --set plant=2000 --set amount=6.5 -m test --accept-warnings").ok();
    assert_eq!(groups(site.run("reconcile purchase --month 2026-01").ok())[1], "HR 2026-01 5 1.5 6.5 0 0 0");
}

fn the_workbook_has_totals_and_exceptions(engine: Engine) {
    let site = month(engine, RETAIL);
    site.run("reconcile purchase --out january.xlsx").ok();
    site.run("reconcile purchase --out january.xlsx").exits(1).says("already there");
    let mut book = calamine::open_workbook_auto(site.path().join("january.xlsx")).unwrap();
    let totals = book.worksheet_range("Totals").unwrap();
    let total = totals.rows().next_back().unwrap();
    assert_eq!((&total[0], &total[4]), (&Data::String("Total".into()), &Data::Float(52.3)));
    let exceptions = book.worksheet_range("Rows to explain").unwrap();
    assert_eq!(exceptions.rows().skip(3).map(|row| row[0].to_string()).collect::<Vec<_>>(), ["104", "105"]);
}
