//! What PostgreSQL's planner makes of the views.

use serde_json::Value;

use crate::many_feeds::COUNTRIES;
use crate::support::{Engine, PURCHASE, RETAIL, Site};

#[test]
fn postgres_expects_each_fact_to_find_one_master() {
    let definition =
        RETAIL.replace("{ rule = \"plant\", column = \"plant\", date = \"day\" }", "{ column = \"plant\" }");
    let site = Site::new(Engine::Postgres, &definition, COUNTRIES);
    let codes: Vec<_> = COUNTRIES.split(' ').collect();
    let suppliers: String = (1..=400).map(|id| format!("{id},Company {id}\n")).collect();
    site.load("supplier", &format!("id,name\n{suppliers}"), "").ok();
    let purchases: String =
        (1..=5000).map(|n| format!("{n},{},{},2026-01-05,2\n", n % 400 + 1, codes[n % 25])).collect();
    site.load("purchase", &format!("{PURCHASE}{purchases}"), "").ok();
    site.db.sql("ANALYZE");
    let plan = |query: &str| site.db.sql(&format!("EXPLAIN (FORMAT JSON) {query}")).concat();
    let join = "FROM dwh.purchase p JOIN dwh.supplier s ON s.id_key = p.supplier_key";
    site.expect(&format!("SELECT COUNT(s.name), SUM(p.amount) {join}"), &["5000|10000"]);
    let joined: Value = serde_json::from_str(&plan(&format!("SELECT s.name, p.amount {join}"))).unwrap();
    let expected_rows = joined[0]["Plan"]["Plan Rows"].as_u64().unwrap();
    assert!((2500..10_000).contains(&expected_rows), "{expected_rows}");

    // Filters still reach the tables, and a query without the key does not pay for it.
    let one_country = plan("SELECT name FROM dwh.supplier WHERE country_code = 'HR'");
    assert!(one_country.contains("supplier_loaded") && one_country.matches("\"Relation Name\"").count() < 10);
    assert!(!one_country.contains("\"Alias\": \"k\""), "{one_country}");
}
