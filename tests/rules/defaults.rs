//! Slips that default settings must not turn into a wrong total or a lost file.

use keybridge::backend::{Change, HeldAction, HeldSelection, ImportOptions, Input, Intent, LoadRequest, Workspace};
use keybridge::model::steward::StewardTable;

use crate::support::{Engine, MAPPING, PURCHASE, RETAIL, Site, one_feed};

on_both_engines!(
    amounts_divide_and_add_up,
    the_truly_later_row_wins,
    slips_with_files,
    consent_covers_only_what_was_seen
);

fn amounts_divide_and_add_up(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.expect("SELECT amount * 19 / 100 FROM dwh_hr.purchase", &["13.3"]);
    for large in ["1000000.5", "2"] {
        let rows = format!("101,7,1000,2026-01-05,0.{}\n102,7,1000,2026-01-05,{large}\n", "3".repeat(28));
        site.load("purchase", &format!("{PURCHASE}{rows}"), "").ok().counts("held=2");
        site.verify();
    }
}

fn the_truly_later_row_wins(engine: Engine) {
    let settings = "mode = \"delta\"\nsource = \"part-*.csv\"\nlatest_by = \"step\"\ndelete_when = { op = \"D\" }";
    let site = Site::new(engine, &one_feed(settings, "id = \"text\"\nstep = \"text\"\nname = \"text\""), "DE");
    site.write("part-9.csv", "id,step,name,op\n1,5,early,\n2,10,late,\n");
    site.write("part-10.csv", "id,step,name,op\n1,5,late,\n2,9,early,\n");
    site.run("load").ok();
    site.expect("SELECT name FROM dwh.t", &["late", "late"]);
    site.load("t", "id,step,name,op\n1,,,D\n", "").exits(3).says("a delete needs its `latest_by`");
}

fn slips_with_files(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.write("supplier.csv", "id,name\n\"700,001\",a\n700.002,b\n700 003,c\n700004,d\n");
    site.run("load supplier").exits(3).says("thousands separators").counts("inserted=1 rejected=3");
    let database = site.db.url().filter(|_| engine == Engine::Sqlite);
    for ours in ["supplier.csv", "./keybridge.toml"].into_iter().chain(database) {
        site.run(&format!("export supplier {ours}")).exits(2).says("export to another name");
    }
    site.run("load supplier").exits(3).counts("unchanged=1");
    site.run("status --database mistyped.db").ok().says("mistyped.db holds no warehouse yet");
}

fn consent_covers_only_what_was_seen(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    let suppliers =
        |count: u32| (0..count).fold("id,name\n".to_owned(), |file, id| file + format!("70000{id},a\n").as_str());
    site.load("supplier", &suppliers(50), "").ok();
    let mut backend = Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap();
    let request = LoadRequest { feed: "supplier".into(), allow_deletes: true, ..LoadRequest::default() };
    site.write("supplier.csv", suppliers(30));
    let previewed = Some(backend.load(&LoadRequest { dry_run: true, ..request.clone() }).unwrap().remove(0).counts);
    site.write("supplier.csv", suppliers(0));
    assert!(
        backend
            .load(&LoadRequest { previewed, ..request })
            .unwrap()
            .remove(0)
            .refusal
            .unwrap()
            .message
            .contains("delete 50")
    );

    let input = Input::Pasted(format!("{MAPPING}supplier,DE,700001,1001,\n").replace(',', "\t"));
    let change = Change::Import { table: StewardTable::Mappings, input, options: ImportOptions::default() };
    let accepted = backend.commit(&change, &Intent { dry_run: true, ..Intent::default() }).unwrap().findings;
    let intent = Intent { reason: "test".into(), accepted, ..Intent::default() };
    assert!(!backend.commit(&change, &Intent { dry_run: true, ..intent.clone() }).unwrap().blocked);
    site.load("purchase", &format!("{PURCHASE}101,700001,1000,2026-01-05,40\n"), "").ok();
    assert!(backend.commit(&change, &intent).unwrap().blocked);

    let rows = format!("{PURCHASE}101,700001,1000,2026-01-05,40\n102,888,1000,2026-01-05,1\n");
    site.load("purchase", &rows, "").ok();
    let selection = HeldSelection { feed: "purchase".into(), value: Some("888".into()), ..HeldSelection::default() };
    let discard = Change::Held { action: HeldAction::Discard, selections: vec![selection] };
    let previewed = Some(backend.commit(&discard, &Intent { dry_run: true, ..Intent::default() }).unwrap().fingerprint);
    let intent = Intent { reason: "test".into(), accept_warnings: true, previewed, ..Intent::default() };
    assert!(!backend.commit(&discard, &Intent { dry_run: true, ..intent.clone() }).unwrap().blocked);
    site.load("purchase", &format!("{rows}103,888,1000,2026-01-05,1\n"), "").ok();
    assert!(backend.commit(&discard, &intent).unwrap().blocked);
}
