//! From a warehouse to SQL Server through the command.

use super::fixture::{Schema, server, sql};
use crate::support::{Engine, PURCHASE, RETAIL, Site};

#[test]
#[ignore = "needs KEYBRIDGE_TEST_SQLSERVER"]
fn the_server_follows_a_warehouse_on_sqlite_or_postgres() {
    for engine in [Engine::Sqlite, Engine::Postgres] {
        let schema = Schema::new();
        let target = format!("[publish.bi]\nurl_env = 'BI_URL'\nschema = '{}'\n", schema.0);
        let site = Site::new(engine, &format!("{RETAIL}{target}"), "DE");
        let publish = |options: &[&str]| {
            let mut command = site.command();
            command.args(["publish", "--json"]).args(options).env("BI_URL", server().as_str());
            Site::answer(command)
        };
        let total = format!(
            "SELECT s.name, SUM(p.amount) FROM {0}.purchase p JOIN {0}.supplier s ON s.id_sid = p.supplier_sid GROUP BY s.name",
            schema.0
        );
        site.import("rules", "attribute,value,country\nplant,1000,DE\n", "").ok();
        site.load("supplier", "id,name\n700001,Kovač d.o.o.\n", "").ok();
        let purchase = |doc: u32, amount: &str| format!("{doc},700001,1000,2026-01-05,{amount}\n");
        site.load("purchase", &[PURCHASE, &purchase(101, "40.10"), &purchase(102, "2")].concat(), "").ok();
        publish(&[]).ok();
        assert_eq!(sql(&total), ["Kovač d.o.o.|42.1000"]);

        site.load("purchase", &[PURCHASE, &purchase(101, "40.10"), &purchase(102, "2.00005")].concat(), "").ok();
        publish(&[]).ok().says("\"updated\":1");
        assert_eq!(sql(&total), ["Kovač d.o.o.|42.10005"]);
        publish(&["--verify"]).ok();

        sql(&format!("UPDATE {}.supplier SET name = N'kovač d.o.o.'", schema.0));
        publish(&["--verify"]).exits(1);
        publish(&[]).ok();
        assert_eq!(sql(&total), ["Kovač d.o.o.|42.10005"]);
    }
}
