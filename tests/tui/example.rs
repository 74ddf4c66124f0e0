//! The demo itself: whole on any day, reopened as it was left, and never written among other files.

use keybridge::backend::Dataset;
use keybridge::demo;
use keybridge::error::ErrorKind;

use crate::demo::Demo;
use crate::support::Engine;

on_both_engines!(is_whole_on_new_years_day_and_reopens_unchanged);

fn is_whole_on_new_years_day_and_reopens_unchanged(engine: Engine) {
    let demo = Demo::made(engine, |workspace| workspace.at_time("2028-01-01T00:00:01".parse().unwrap()));
    let held = ["missing_master|700401", "missing_master|700402", "no_country|4100"];
    assert_eq!(demo.held("feed!=supplier feed!=pos"), held);
    assert_eq!(demo.held("feed=pos"), ["unknown_code|North|N-99"]);
    demo.scratch.expect("SELECT fiscal_year FROM dwh_de.invoice WHERE invoice_source = '8000000000'", &["2027"]);
    demo.scratch.expect("SELECT point FROM dwh_hr.shipping_point WHERE point_source = 'H2A1'", &["581"]);
    let rice = "SELECT description FROM dwh.article_text WHERE article_source = '10000007'";
    demo.scratch.expect(rice, &["Reis 250 g", "Reis 250 g", "Rice 250 g", "Rice 250 g", "Rice 250 g"]);
    demo.scratch.expect("SELECT DISTINCT country_code FROM dwh.transfer_out", &["DE"]);
    demo.scratch.expect("SELECT DISTINCT country_code FROM dwh.transfer_in", &["AT", "BA", "HR", "RS"]);

    let runs = demo.rows(Dataset::Runs, "", "run");
    demo::create(demo.workspace.folder(), demo.scratch.url()).unwrap();
    assert_eq!(demo.rows(Dataset::Runs, "", "run"), runs);
}

#[test]
fn leaves_a_folder_with_other_files_alone() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("keybridge.toml"), "# mine").unwrap();
    assert_eq!(demo::create(folder.path(), None).unwrap_err().kind, ErrorKind::Usage);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}
