//! Parts of ranges, ranges by document type, and when a range will be full.

use crate::fields;
use crate::support::{Engine, RANGE, RETAIL, Site, one_feed};

on_both_engines!(
    the_next_unused_numbers_become_a_part,
    a_part_stays_inside_its_range,
    each_type_keeps_to_its_ranges,
    a_range_says_when_it_is_full
);

const PART: &str = "domain,name,from,to,within,countries\n";

fn with_suppliers(engine: Engine) -> Site {
    let site = Site::retail(engine, RETAIL);
    site.import("ranges", &format!("{RANGE}supplier,suppliers,700000,700129\n"), "").ok();
    site
}

fn the_next_unused_numbers_become_a_part(engine: Engine) {
    let site = with_suppliers(engine);
    site.load("supplier", "id,name\n700000,A\n700020,B\n", "").ok();
    let allocate = |rest: &str| site.run(&format!("range allocate supplier --country HR -m test {rest}"));
    let block = |rest: &str| fields(&serde_json::json!([allocate(rest).ok().json]), "from to").concat();
    assert_eq!(block("--size 50 --within suppliers --name a --dry-run"), "700021 700070");
    assert_eq!(block("--size 50 --within suppliers --name a"), "700021 700070");
    assert_eq!(block("--size 50 --within suppliers --name b"), "700071 700120");
    assert_eq!(block("--size 5 --within b --name c"), "700071 700075");
    allocate("--size 50 --within suppliers --name d").exits(1).says("no free block of 50 left in suppliers");
    allocate("--size 5 --within supliers --name d").exits(2).says("did you mean");
    allocate("--size 5 --within suppliers --name a").exits(1);
    site.expect("SELECT name, countries, \"within\" FROM ref.ranges WHERE name = 'c'", &["c|HR|b"]);
}

fn a_part_stays_inside_its_range(engine: Engine) {
    let site = with_suppliers(engine);
    let import = |rows: &str| site.import("ranges", &format!("{PART}{rows}"), "");
    import("supplier,a,700010,700019,suppliers,HR\n").ok();
    import("supplier,b,700019,700020,suppliers,DE\n").refused(&["overlap"]);
    import("supplier,b,700030,700031,,\n").refused(&["overlap"]);
    import("supplier,b,700120,700130,suppliers,\n").refused(&["invalid"]).says("does not lie inside");
    import("supplier,b,700010,700011,a,DE\n").refused(&["invalid"]).says("countries or years");
    import("supplier,b,800000,800001,b,\n").refused(&["invalid"]).says("part of itself");
    import("supplier,b,800000,800001,none,\n").refused(&["invalid"]).says("no such range");
    import("supplier,suppliers,700015,700129,,\n").refused(&["invalid"]).says("its parts");
    site.import("ranges", &format!("{PART}supplier,a,700010,700019,suppliers,HR\n"), "--replace")
        .exits(1)
        .says("no such range");
}

fn each_type_keeps_to_its_ranges(engine: Engine) {
    let feed = one_feed("kind = 'fact'\nwindow = 'all'", "id = { domain = 'd', range_type = 'blart' }\nblart = 'text'");
    let site =
        Site::new(engine, &format!("[domains.d]\nleading_zeros = 'ignore'\nenforce_ranges = true\n{feed}"), "DE");
    let ranges =
        |rows: &str| site.import("ranges", &format!("domain,name,from,to,type\n{rows}"), "--accept-warnings").ok();
    ranges("d,invoices,800,899,re kr\nd,others,100,199,\n");
    site.load("t", "id,blart\n801,RE\n802,KR\n803,NB\n101,NB\n102,RE\n103,\n", "").ok();
    site.expect("SELECT id FROM dwh.t", &["101", "103", "801", "802"]);
    ranges("d,orders,400,499,NB\n");
    site.expect("SELECT id FROM dwh.t", &["103", "801", "802"]);
    site.verify();
}

fn a_range_says_when_it_is_full(engine: Engine) {
    let site = with_suppliers(engine);
    let today = chrono::Utc::now().date_naive();
    let load = |count: u32, days_ago: u64| {
        let rows: String = (0..count).map(|n| format!("{},x\n", 700_000 + n)).collect();
        site.load("supplier", &format!("id,name\n{rows}"), &format!("--as-of {}", today - chrono::Days::new(days_ago)))
            .ok();
    };
    load(50, 10);
    assert!(!site.run("status").said.contains("will be full"));
    load(70, 5);
    site.run("status").says(&format!("will be full by {} at the recent rate", today + chrono::Days::new(30)));
}
