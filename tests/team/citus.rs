//! `citus = true`. The tests that need a cluster are ignored unless asked for:
//!
//!     KEYBRIDGE_TEST_CITUS="COORDINATOR_URL WORKER_URL WORKER_URL" cargo test --test team citus -- --ignored

use std::sync::Mutex;

use keybridge::backend::{Dataset, HeldSelection, Offset, Query, Workspace};
use keybridge::model::steward::StewardTable;

use crate::support::{Engine, MAPPING, PURCHASE, RETAIL, Scratch, Site, postgres};

on_both_engines!(without_citus_the_setting_is_refused);

fn on_citus(definition: &str) -> String {
    format!("citus = true\n{definition}")
}

fn without_citus_the_setting_is_refused(engine: Engine) {
    let why = if engine == Engine::Sqlite { "needs PostgreSQL" } else { "CREATE EXTENSION citus" };
    let site = Site::new(engine, &on_citus(RETAIL), "");
    site.run("status").exits(2).says(why);
    site.write("keybridge.toml", RETAIL);
    site.import("countries", "country\nDE\n", "").ok();
    site.write("keybridge.toml", on_citus(RETAIL));
    site.run("apply").exits(2).says(why);
}

/// A scratch database of one name on every node.
struct Cluster {
    site: Site,
    workers: Vec<String>,
    name: String,
}

impl Cluster {
    fn new(definition: &str) -> Self {
        // Adding a node alters the roles of its whole server, which two databases cannot do at once.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = ONE_AT_A_TIME.lock();
        let nodes = std::env::var("KEYBRIDGE_TEST_CITUS")
            .expect("set KEYBRIDGE_TEST_CITUS to the URLs of a coordinator and its workers");
        let nodes: Vec<_> = nodes.split_whitespace().map(|node| url::Url::parse(node).unwrap()).collect();
        let db = Scratch::on_server(nodes[0].as_str());
        let name = db.sql("SELECT current_database()").remove(0);
        let place = |node: &url::Url| format!("'{}', {}", node.host_str().unwrap(), node.port().unwrap_or(5432));
        db.sql("CREATE EXTENSION IF NOT EXISTS citus");
        db.sql(&format!("SELECT citus_set_coordinator_host({})", place(&nodes[0])));
        for worker in &nodes[1..] {
            postgres(worker.as_str(), &format!("CREATE DATABASE {name}")).unwrap();
            let mut scratch = worker.clone();
            scratch.set_path(&name);
            postgres(scratch.as_str(), "CREATE EXTENSION IF NOT EXISTS citus").unwrap();
            db.sql(&format!("SELECT citus_add_node({})", place(worker)));
        }
        let workers = nodes[1..].iter().map(url::Url::to_string).collect();
        Self { site: Site::on(db, definition, "DE HR").with_history(), workers, name }
    }

    fn assert_on_every_worker(&self, table: &str) {
        let nodes = format!(
            "SELECT COUNT(DISTINCT nodeport || nodename) FROM run_command_on_shards('{table}', 'SELECT COUNT(*) FROM %s') \
             JOIN pg_dist_shard_placement USING (shardid) WHERE result <> '0'"
        );
        self.site.expect(&nodes, &[&self.workers.len().to_string()]);
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for worker in &self.workers {
            let _ = postgres(worker, &format!("DROP DATABASE {} WITH (FORCE)", self.name));
        }
    }
}

fn fill(site: &Site) {
    site.load("supplier", "id,name\n500,Aspen AG\n", "").ok();
    let facts: String = (100..300).map(|doc| format!("{doc},500,1000,2026-01-05,1\n")).collect();
    site.load("purchase", &format!("{PURCHASE}{facts}300,501,1000,2026-01-05,9\n"), "").ok().counts("held=1");
}

fn browse_everything(site: &Site) {
    let mut backend = Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap();
    let mut datasets = vec![Dataset::Unmapped, Dataset::ValuesWithoutRule, Dataset::HeldGroups, Dataset::AllHeld];
    datasets.extend(StewardTable::ALL.iter().copied().map(Dataset::Steward));
    datasets.push(Dataset::Versions { feed: "supplier".into() });
    for feed in ["supplier", "purchase"] {
        datasets.push(Dataset::Ods { feed: feed.into() });
        datasets.push(Dataset::HeldRows(HeldSelection { feed: feed.into(), ..HeldSelection::default() }));
        datasets.extend([None, Some("DE".into())].map(|country| Dataset::Warehouse { feed: feed.into(), country }));
    }
    for query in datasets.into_iter().map(Query::of) {
        let rows = backend.page(&query, Offset::FromStart(0), 1000).map(|page| page.rows.len() as u64);
        assert!(rows.is_ok() && rows == backend.count(&query), "{query:?}: {rows:?}");
    }
}

fn work_on(cluster: &Cluster, definition: &str) {
    let site = &cluster.site;
    for table in ["keybridge.journal_purchase", "dwh_de.purchase_loaded"] {
        cluster.assert_on_every_worker(table);
    }
    let kind =
        |table: &str| format!("SELECT citus_table_type FROM citus_tables WHERE table_name = '{table}'::regclass");
    site.expect(&kind("dwh_de.supplier_loaded"), &["reference"]);
    let plan = site.db.sql("EXPLAIN SELECT SUM(amount) FROM dwh.purchase_sharded WHERE country_code = 'DE'").join("\n");
    assert!(plan.matches("Aggregate").count() > 1, "the workers do not sum: {plan}");
    site.import("mappings", &format!("{MAPPING}supplier,DE,500,1001,main\n"), "--accept-warnings").ok();
    site.import("countries", "country\nAT\n", "").ok();
    site.expect(&kind("dwh_at.purchase_legacy"), &["distributed"]);
    site.db.sql("CREATE TABLE austrian AS SELECT 1 AS doc, 1001 AS supplier, 3 AS amount");
    let adoption = site.run("history adopt purchase austrian --country AT").change();
    let totals = "SELECT supplier_global, SUM(amount) FROM dwh.purchase WHERE supplier = 1001 GROUP BY 1";
    site.expect(totals, &["500|1200", "HR:1001|70", "AT:1001|3"]);
    browse_everything(site);
    site.run(&format!("undo {adoption} -m test")).ok();
    site.write(
        "keybridge.toml",
        on_citus(&format!("{definition}note = \"text\"\n").replace("\"integer\"", "\"bigint\"")),
    );
    for command in ["apply", "rebuild", "verify", "status"] {
        site.run(command).ok();
    }
    site.expect(totals, &["500|1200", "HR:1001|70"]);
    let by_name = "SELECT name, total FROM dwh.supplier JOIN \
        (SELECT supplier_key, SUM(amount) AS total FROM dwh.purchase_sharded GROUP BY 1) sums ON supplier_key = id_key";
    site.expect(by_name, &["Aspen AG|1200", "Alder Packaging|500", "Jadran Vino|70"]);
    site.expect("SELECT doc FROM dwh.purchase_held", &["300"]);
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_CITUS"]
fn a_new_warehouse_is_distributed() {
    let definition = RETAIL.replace("window =", "replaces_legacy = true\nwindow =");
    let cluster = Cluster::new(&on_citus(&definition));
    fill(&cluster.site);
    work_on(&cluster, &definition);
    cluster.site.write("keybridge.toml", format!("{definition}note = \"text\"\n").replace("\"integer\"", "\"bigint\""));
    cluster.site.run("apply").exits(1).says("undistribute_table");
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_CITUS"]
fn a_filled_warehouse_is_distributed_by_apply() {
    let cluster = Cluster::new(RETAIL);
    fill(&cluster.site);
    cluster.site.write("keybridge.toml", on_citus(RETAIL));
    cluster.site.run("apply").change();
    work_on(&cluster, RETAIL);
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_CITUS"]
fn items_join_their_headers_and_masters() {
    let items = r#"
        [feeds.item]
        kind = "fact"
        mode = "full"
        window = { column = "parent.day", days = 90 }
        key = ["doc", "position"]
        country = { parent = "purchase", on = ["doc"] }
        columns = { doc = { domain = "document" }, position = "integer" }
    "#;
    let cluster = Cluster::new(&on_citus(&format!("{RETAIL}{items}").replace("label =", "large = true\nlabel =")));
    let site = &cluster.site;
    fill(site);
    site.load("item", "doc,position\n100,1\n100,2\n", "").ok();
    site.load("item", "doc,position\n100,1\n100,3\n", "--window 2026-01-01 2026-01-31").ok().counts("deleted=1");
    let joined = "dwh.item JOIN dwh.purchase USING (doc_key) JOIN dwh.supplier ON id_key = supplier_key";
    site.expect(&format!("SELECT name, COUNT(*) FROM {joined} GROUP BY 1"), &["Aspen AG|2"]);
    site.verify();
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_CITUS"]
fn rows_are_updated_taken_back_released_and_published() {
    let cluster = Cluster::new(&on_citus(&format!("{RETAIL}[publish.files]\nfolder = 'out'\n")));
    let site = &cluster.site;
    fill(site);
    site.run("publish").ok();
    site.load("supplier", "id,name\n500,Aspen SE\n", "").ok().counts("updated=1");
    let facts: String = (100..300).map(|doc| format!("{doc},500,1000,2026-01-05,{}\n", 1 + doc % 2)).collect();
    let second = site.load("purchase", &format!("{PURCHASE}{facts}300,501,1000,2026-01-05,9\n"), "").ok();
    let run = second.counts("updated=100 unchanged=101").json["runs"][0]["run"].clone();
    let total = "SELECT SUM(amount) FROM dwh.purchase WHERE doc >= 100";
    site.expect(total, &["300"]);
    site.run("publish").ok().says("\"updated\":100");
    site.run(&format!("runs undo {run} -m wrong --accept-warnings")).change();
    site.run("held release --feed purchase --as inferred -m late --accept-warnings").change();
    site.expect(total, &["209"]);
    for command in ["reconcile purchase", "explain 500", "publish", "publish --verify", "verify"] {
        site.run(command).ok();
    }
}
