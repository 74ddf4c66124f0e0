//! Proving a month and allocating numbers, by keys alone at 80×24.

use calamine::Reader;
use keybridge::backend::Workspace;

use crate::driver::Tui;
use crate::support::{Engine, RANGE, RETAIL, Site};

on_both_engines!(prove_december, give_croatia_fifty_numbers, one_collision_leads_to_all);

fn open(site: &Site) -> Tui {
    Tui::open(Workspace::open(site.path(), site.db.url()).unwrap(), site.path().join(".drafts"))
}

fn prove_december(engine: Engine) {
    let with_currency =
        RETAIL.replace("column = \"amount\"", "column = \"amount\", currency = \"currency\"") + "currency = \"text\"\n";
    let site = Site::new(engine, &with_currency, "DE HR");
    site.import("rules", "attribute,value,country\nplant,1000,DE\nplant,2000,HR\n", "").ok();
    site.load("supplier", "id,name\n700001,Birch Logistics\n", "").ok();
    let purchases = "doc,supplier,plant,day,amount,currency\n100,700001,1000,2026-11-30,9,EUR\n101,700001,1000,2026-12-05,1200.50,EUR\n\
                     102,700001,1000,2026-12-06,77,USD\n103,700001,2000,2026-12-07,300,EUR\n104,700001,2000,2026-12-08,42.42,EUR\n";
    site.load("purchase", purchases, "").ok();
    site.write(
        "sap-totals.csv",
        "country;month;currency;amount\nDE;12.2026;EUR;1.200,50\nDE;12.2026;USD;77,00\nHR;12.2026;EUR;300,00\n",
    );

    let mut tui = open(&site);
    tui.keys("0").sees("Proven").sees("2026-11");
    tui.keys("o")
        .text("sap-totals")
        .keys("{Enter}")
        .sees("1 of 3 totals differs")
        .sees("purchase, 2026-12")
        .sees_no("2026-11");
    tui.down_to("HR").sees("-42.42").keys("{Enter}").down_to("104").sees("their total lacks just this much");
    tui.keys("{Enter}").sees("run 2").keys("{Esc}{Esc}").sees("1,200.50");
    tui.keys("S{Enter}").sees("Saved the totals");

    let mut book = calamine::open_workbook_auto(site.path().join("totals-purchase-2026-12.xlsx")).unwrap();
    let totals = book.worksheet_range("Totals").unwrap();
    let croatia = totals.rows().find(|row| row[0] == "HR").unwrap();
    assert_eq!([4, 9, 10].map(|column| croatia[column].to_string()), ["342.42", "-42.42", "300"]);
}

fn give_croatia_fifty_numbers(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.import("ranges", &format!("{RANGE}supplier,suppliers,700000,799999\n"), "").ok();
    site.load("supplier", "id,name\n700000,A\n700020,B\n", "").ok();
    let mut tui = open(&site);
    tui.keys("4a").text("Croatia\t50\t\tHR").sees("700021").sees("700070").sees("No collision in its 50 IDs");
    tui.keys("{Enter}{Ctrl+S}").commit("new carriers");
    tui.sees("domain=supplier").sees("700070");
    let stored = "SELECT \"from\", \"to\", countries, \"within\" FROM ref.ranges WHERE name = 'Croatia'";
    site.expect(stored, &["700021|700070|HR|suppliers"]);
}

fn one_collision_leads_to_all(engine: Engine) {
    let demo = crate::demo::Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("5").filter("collision").keys("f").sees("1 colliding supplier ID").sees("lists all of the feed");
    tui.keys("{Ctrl+A}").sees("12 colliding supplier IDs").sees("8 same, 4 different, 0 left held");
}
