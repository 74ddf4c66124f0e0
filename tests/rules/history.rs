//! History: how it enters, and what it does when it comes late.

use crate::support::{Engine, MAPPING, PURCHASE, RANGE, RETAIL, Site, one_feed};
use crate::{NONE, fields};

on_both_engines!(
    rows_are_added_and_updated_by_key,
    the_new_systems_settings_do_not_apply,
    late_history_is_fact,
    each_file_has_its_own_columns,
    latest_by_counts_where_both_files_have_it,
    repeated_facts_are_a_warning,
    ids_with_thousands_marks_are_rejected,
    the_feeds_encoding_and_nulls_apply
);

fn rows_are_added_and_updated_by_key(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    assert_eq!(site.history("supplier", "DE", "id\n0001001\n", "").ok().json["committed"], false);
    site.history("supplier", "DE", "id,name\n5,A\n05,B\n", "").refused(&["invalid"]).says("line 2");
    site.history("supplier", "DE", "id\nX5\n", "").refused(&["invalid"]).says("does not fit");
    site.history("supplier", "DE", "name\nElm\n", "").refused(&["invalid"]);
    site.history("supplier", "FR", "id\n5\n", "").refused(&["unknown_country"]);
    site.history("supplier", "DE", "id,name\n1001,Renamed\n", "").refused(&["restates"]);
    let change = site.history("supplier", "DE", "id,name\n1001,Renamed\n5,A\n5,A\n", "--accept-warnings").ok().change();
    site.expect("SELECT id, name FROM dwh_de.supplier_legacy WHERE id < 1002", &["5|A", "1001|Renamed"]);
    site.run(&format!("undo {change} -m back --accept-warnings")).ok();
    site.expect("SELECT id, name FROM dwh_de.supplier_legacy WHERE id < 1002", &["1001|Aspen Foods"]);

    let theirs = "doc,wert,art\n8,9.5,K\n9,1,G\n";
    site.history("purchase", "HR", theirs, "").refused(&["no_amount"]).says("--column amount=");
    site.history("purchase", "HR", theirs, "--column amount=wert --where art=K").ok();
    site.expect("SELECT doc, amount FROM dwh_hr.purchase", &["1|70", "8|9.5"]);
    site.verify();
}

fn the_new_systems_settings_do_not_apply(engine: Engine) {
    let settings = "mode = 'delta'\nfilter = { client = '800' }\ndelete_when = { op = 'D' }\nlatest_by = 'n'";
    let columns = "id = 'text'\nn = 'integer'\nname = { type = 'text', required = true }";
    let site = Site::new(engine, &one_feed(settings, columns), "DE");
    site.history("t", "DE", "id,n,client,op\na,10,100,D\na,9,100,\n", "").ok();
    site.expect("SELECT id, n, _deleted_fg FROM dwh.t", &["a|10|0"]);
}

fn late_history_is_fact(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.import("ranges", &format!("{RANGE}supplier,new,700000,799999\n"), "").ok();
    site.load("supplier", "id,name\n700001,Elm\n", "").ok();
    site.load("purchase", &format!("{PURCHASE}10,700001,2000,2026-01-05,1\n11,700001,1000,2026-01-05,2\n"), "").ok();
    site.write("ids.csv", "id,label\n0700001,Old Oak\n");
    let review = site.run("history ids supplier ids.csv --country HR").refused(&["collision", "restates"]);
    assert_eq!(fields(&review.json["findings"], "level"), ["warning", "warning"]);
    let change = site.run("history ids supplier ids.csv --country HR --accept-warnings").ok().change();
    assert_eq!(site.held(), ["supplier collision 700001 HR 1", "purchase collision 700001 HR 1"]);
    site.expect("SELECT doc FROM dwh.purchase WHERE doc > 9", &["11"]);
    site.run("status").ok().says("collides with 1 taken ID");
    site.run("range check supplier 700001 700001").exits(1).says("Old Oak");
    site.run(&format!("undo {change} -m wrong")).ok();
    assert_eq!(site.held(), NONE);

    // History that a mapping rests on cannot be taken back.
    let change = site.history("supplier", "HR", "id\n42\n", "").ok().change();
    site.import("mappings", &format!("{MAPPING}supplier,HR,8,42,\n"), "").ok();
    site.run(&format!("undo {change} -m wrong")).refused(&["unknown_old_id"]);
    site.run("history ids suplier ids.csv --country HR").refused(&["unknown_domain"]);
    site.verify();
}

fn each_file_has_its_own_columns(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.write("bare.csv", "doc,plant\n2,11\n8,11\n");
    site.write("full.csv", "doc,amount\n1,1500\n8,5\n");
    for files in ["bare.csv full.csv", "full.csv bare.csv"] {
        let review = site.run(&format!("history import purchase {files} --country DE"));
        let review = review.refused(&["no_amount", "restates"]).says("in bare.csv, these facts come without amount");
        review.says("2 stored legacy rows will change");
    }
    site.run("history import purchase full.csv bare.csv --country DE --accept-warnings").ok();
    site.expect("SELECT doc, plant, amount FROM dwh_de.purchase", &["1|10|1500", "2|11|500", "3|10|7", "8|11|5"]);
    site.write("other.csv", "doc,amount\n8,6\nX,1\n");
    let review = site.run("history import purchase full.csv other.csv --country DE").refused(&["invalid"]);
    review.says("in other.csv, this row has the key of line 3 of full.csv").says("in other.csv, doc");

    site.write("labels.csv", "id,label\n77,Old Oak\n");
    site.write("ids.csv", "id\n77\n78\n");
    site.run("history ids supplier ids.csv --country HR").ok();
    site.run("history ids supplier labels.csv ids.csv --country HR").ok();
    site.run("range check supplier 77 77").exits(1).says("Old Oak");
    site.verify();
}

fn latest_by_counts_where_both_files_have_it(engine: Engine) {
    let columns = "id = 'text'\nn = 'integer'\nname = 'text'";
    let site = Site::new(engine, &one_feed("mode = 'delta'\nlatest_by = 'n'", columns), "DE");
    site.write("steps.csv", "id,n,name\na,10,late\na,9,early\n");
    site.write("plain.csv", "id,name\nb,x\n");
    site.run("history import t steps.csv plain.csv --country DE").ok();
    site.expect("SELECT id, name FROM dwh.t", &["a|late", "b|x"]);
    site.write("plain.csv", "id,name\nb,x\nb,y\n");
    site.run("history import t plain.csv steps.csv --country DE").refused(&["invalid"]).says("in plain.csv");
}

fn repeated_facts_are_a_warning(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    let twice = "doc,amount\n8,5\n9,1\n8,5\n";
    let review = site.history("purchase", "HR", twice, "").refused(&["duplicate"]);
    assert_eq!(fields(&review.json["findings"], "level line"), ["warning 4"]);
    // Files that overlap repeat no fact.
    site.write("once.csv", "doc,amount\n8,5\n");
    site.run("history import purchase once.csv once.csv --country HR --dry-run").ok();
    site.run("history import purchase once.csv legacy.csv --country HR").refused(&["duplicate"]).says("1 such line");
    site.history("purchase", "HR", twice, "--accept-warnings").ok();
    site.expect("SELECT doc, amount FROM dwh_hr.purchase", &["1|70", "8|5", "9|1"]);
}

fn ids_with_thousands_marks_are_rejected(engine: Engine) {
    let site = Site::new(
        engine,
        &format!("[domains.d]\nleading_zeros = 'keep'\n{}", one_feed("", "id = { domain = 'd' }")),
        "DE",
    );
    site.write("ids.csv", "id;label\n65.934;Alder\n");
    for command in ["history ids d ids.csv --country DE", "history import t ids.csv --country DE"] {
        site.run(command).refused(&["invalid"]).says("thousands separators");
        site.run(&format!("{command} --read trust_ids=yes")).exits(2).says("trust_ids=true");
        site.run(&format!("{command} --read trust_ids=true")).ok();
    }
    site.expect("SELECT id FROM dwh.t", &["65.934"]);
    let mapping = format!("{MAPPING}d,DE,700.001,65.934,\n");
    site.import("mappings", &mapping, "").refused(&["invalid"]).says("thousands separators");
    site.import("mappings", &mapping, "--read trust_ids=true --accept-warnings").ok();
}

fn the_feeds_encoding_and_nulls_apply(engine: Engine) {
    let columns = "id = 'text'\nname = 'text'\nscore = { type = 'integer', null = ['NA'] }";
    let site = Site::new(engine, &one_feed("read = { encoding = 'windows-1250' }", columns), "HR DE");
    site.write("old.csv", b"id,name,score\nNA,\xc8akovec,NA\n");
    site.run("history import t old.csv --country DE").ok();
    site.expect("SELECT id, name FROM dwh.t WHERE score IS NULL", &["NA|Čakovec"]);
}
