//! On PostgreSQL, a feed's tables get their keys with its first load.

use crate::support::{Engine, Site, one_feed};
use crate::team::Team;

const WITHOUT_KEY: &str = "SELECT COUNT(*) FROM pg_class c JOIN keybridge.objects o ON o.name = c.relname \
    WHERE c.relkind = 'r' AND c.oid NOT IN (SELECT indrelid FROM pg_index WHERE indisunique)";

fn unloaded(columns: &str) -> Site {
    let site = Site::new(Engine::Postgres, &one_feed("country = 'all'", columns), "DE");
    site.expect(WITHOUT_KEY, &["5"]);
    site
}

#[test]
fn every_postgres_table_with_rows_has_one_key() {
    let site = unloaded("id = 'text'\nsize = 'text'");
    site.load("t", "id,size\n1,5\n", "").ok();
    site.expect(WITHOUT_KEY, &["0"]);
    site.import("countries", "country\nHR\n", "").ok();
    site.write("keybridge.toml", one_feed("country = 'all'", "id = 'text'\nsize = 'integer'"));
    site.run("apply --accept-warnings").ok();
    site.run("rebuild").ok();
    site.expect(WITHOUT_KEY, &["0"]);
    let twice = "SELECT c.relname FROM pg_class c JOIN keybridge.objects o ON o.name = c.relname \
        JOIN pg_index i ON i.indrelid = c.oid AND i.indisunique GROUP BY c.oid HAVING COUNT(*) > 1";
    site.expect(twice, &[]);
    assert!(site.db.try_sql("INSERT INTO dwh_de.t_loaded SELECT * FROM dwh_de.t_loaded").is_err());
}

#[test]
fn the_grants_script_makes_the_keys_that_a_postgres_loader_could_not() {
    let team = Team::of(unloaded("id = 'text'"));
    team.expect(WITHOUT_KEY, &["0"]);
}

#[test]
fn postgres_tables_that_are_replicated_take_updates() {
    let site = unloaded("id = 'text'\nsize = 'text'");
    site.db.sql("CREATE PUBLICATION mirror FOR ALL TABLES");
    site.load("t", "id,size\n1,5\n", "").ok();
    site.load("t", "id,size\n1,6\n", "").ok().counts("updated=1");
}
