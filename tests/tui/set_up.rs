//! From an empty folder to a loaded warehouse, and editing a feed later.

use keybridge::backend::{self, Workspace};

use crate::driver::Tui;
use crate::support::{Engine, Site, one_feed};

on_both_engines!(
    an_empty_folder_becomes_a_warehouse,
    an_edit_keeps_comments_and_a_cancelled_one_changes_nothing,
    an_outside_edit_is_applied_and_never_overwritten,
    a_table_is_adopted_with_picked_columns,
    an_unclear_number_is_asked_about,
);

fn open(site: &Site) -> Tui {
    Tui::open(Workspace::open(site.path(), site.db.url()).unwrap(), site.path().join("drafts"))
}

fn empty_folder(engine: Engine) -> Site {
    let site = Site::new(engine, "", "");
    std::fs::remove_file(site.path().join("keybridge.toml")).unwrap();
    assert!(backend::init(site.path(), false).unwrap());
    site
}

fn definition(site: &Site) -> String {
    std::fs::read_to_string(site.path().join("keybridge.toml")).unwrap()
}

fn an_empty_folder_becomes_a_warehouse(engine: Engine) {
    let site = empty_folder(engine);
    site.write("suppliers.csv", "supplier,country,name\n7001,DE,Müller GmbH\n7002,HR,Čakovec Vino\n");
    site.write(
        "purchases.csv",
        "document,date,plant,supplier,amount,currency\n4501,2026-01-16,1000,7001,10.50,EUR\n4502,2026-01-17,2000,7002,7.25,EUR\n",
    );
    site.write("plants.csv", "plant,country\n1000,DE\n2000,HR\n");
    site.write("list.csv", "Country;Old number;SAP number\nDE;11;7001\nHR;11;7002\nDE;12;7001\n");
    site.write("suppliers_DE.csv", b"supplier;name\n11;M\xfcller GmbH\n12;B\xe4ckerei Wei\xdf\n");
    site.write("suppliers_HR.csv", b"supplier;name\n11;\xc8akovec Vino\n12;Kova\xe8evi\xe6 i Babi\xe6\n");
    site.write("purchases_DE.csv", "document;date;plant;supplier;amount;currency\n1;16.06.2024;1100;11;8.708,11;EUR\n");
    site.write("purchases_HR.csv", "document;date;plant;supplier;amount;currency\n1;13.02.2024;2000;11;1.000,5;EUR\n");

    let mut tui = open(&site);
    tui.keys("a").text("suppliers.csv{Enter}").keys("{Enter}").sees("7001 · 7002").keys("{Ctrl+S}{Ctrl+S}");
    tui.keys("a").text("purchases.csv{Enter}").keys("{Enter}").sees("a document of its own?").keys("{Enter}");
    tui.sees("one of suppliers").keys("{Ctrl+S}{Ctrl+S}");
    tui.keys("c").text("DE HR{Enter}").keys("{Ctrl+S}");
    for first in ["suppliers_DE.csv", "purchases_DE.csv"] {
        tui.keys("h").text(first).keys("{Enter}{Enter}{Ctrl+S}").sees("_HR.csv").keys("{Enter}{Ctrl+S}");
    }
    tui.keys("R").text("plants.csv{Enter}").sees("always plant").keys("{Ctrl+S}{Ctrl+S}");
    tui.keys("m").text("list.csv{Enter}").sees("old_id Old number").keys("{Ctrl+S}");
    tui.sees("In 1 row, a new ID gets a further old one").keys("{Enter}{Ctrl+A}{Ctrl+S}");
    site.expect("SELECT country, old_id, role FROM ref.mappings", &["DE|11|main", "DE|12|alias", "HR|11|main"]);
    // The preview of the facts counts on the masters that come before them.
    tui.keys("{Enter}").sees("purchases 2 read, 2 new").sees_no("held,").keys("{Ctrl+S}").sees("Loaded 2 feeds");

    assert_eq!(site.held(), [""; 0]);
    site.expect(
        "SELECT country_code, supplier, name FROM dwh.suppliers",
        &["DE|11|Müller GmbH", "DE|12|Bäckerei Weiß", "HR|11|Čakovec Vino", "HR|12|Kovačević i Babić"],
    );
    site.expect(
        "SELECT country_code, document, supplier, amount FROM dwh.purchases",
        &["DE|1|11|8708.11", "HR|1|11|1000.5", "DE|4501|11|10.5", "HR|4502|11|7.25"],
    );
    assert!(definition(&site).starts_with("# The keybridge definition."));
    site.verify();
}

const STORES: &str = "# Ours\n[feeds.t]\nkind = 'master'\nsource = 't.csv'\nmode = 'full' # nightly\nkey = ['id']\n\
    country = 'DE'\n[feeds.t.columns]\nid = 'text' # the number\n";

fn an_edit_keeps_comments_and_a_cancelled_one_changes_nothing(engine: Engine) {
    let site = Site::new(engine, STORES, "DE");
    site.write("t.csv", "id,Town\n1,Kiel\n");
    let mut tui = open(&site);
    tui.keys("6Fe{Enter}").down_to("Each file").keys("{Enter}").text("new and changed{Enter}");
    tui.keys("G{Enter}").sees("Town Kiel").keys("{Enter}{Ctrl+S}{Esc}");
    assert_eq!(definition(&site), STORES);
    tui.keys("{Ctrl+S}{Ctrl+S}").sees("Committed as change").keys("n{Ctrl+S}");
    assert_eq!(definition(&site), STORES.replace("'full'", "\"delta\"") + "town = \"text\"\n");
    site.expect("SELECT town FROM dwh.t", &["Kiel"]);
}

fn an_outside_edit_is_applied_and_never_overwritten(engine: Engine) {
    let site = Site::new(engine, STORES, "DE");
    let mut tui = open(&site);
    tui.keys("6Fe{Enter}");
    let edited = format!("{STORES}name = 'text'\n");
    site.write("keybridge.toml", &edited);
    tui.keys("{Ctrl+S}")
        .sees("meanwhile")
        .keys("{Esc}n")
        .sees("then A")
        .keys("{Esc}FA{Ctrl+S}")
        .sees("Committed as change");
    assert_eq!(definition(&site), edited);
    site.expect("SELECT COUNT(name) FROM dwh.t", &["0"]);
}

fn a_table_is_adopted_with_picked_columns(engine: Engine) {
    let site = Site::new(engine, &one_feed("", "id = 'text'\nname = 'text'"), "DE");
    site.db.sql("CREATE TABLE kreditor (nr TEXT, firma TEXT)");
    site.db.sql("INSERT INTO kreditor VALUES ('5', 'Erle')");
    let mut tui = open(&site);
    tui.keys("6Ft").text("kreditor{Tab}t{Tab}DE{Enter}").sees("id nr").sees("Not read: firma");
    tui.keys("{Down}{Enter}").text("firma{Enter}").keys("{Ctrl+S}{Ctrl+S}");
    site.expect("SELECT id, name FROM dwh.t", &["5|Erle"]);
}

fn an_unclear_number_is_asked_about(engine: Engine) {
    let site = Site::new(engine, &one_feed("read = { decimal = '.' }", "id = 'text'\nprice = 'decimal'"), "DE");
    site.write("t_DE.csv", "id;price\na;1.234\n");
    let mut tui = open(&site);
    tui.keys("6Fh").text("t_DE.csv{Enter}").keys("{Enter}").sees("1.234").text("comma{Enter}").keys("{Ctrl+S}");
    site.expect("SELECT price FROM dwh.t", &["1234"]);
}
