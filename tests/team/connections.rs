//! Reaching the database: TLS, passwords, restarts, and a format that is too new.

use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use keybridge::backend::{Cancel, FORMAT, LoadRequest, Progress, Workspace};

use crate::server::{PASSWORD, Server};
use crate::support::{Answer, Engine, RETAIL, Scratch, Site};

on_both_engines!(an_older_program_refuses_a_newer_database);

/// With these variables alone.
fn run(site: &Site, arguments: &str, variables: &[(&str, &str)]) -> Answer {
    let mut command = site.command();
    command.env_clear().env("HOME", site.path()).envs(variables.iter().copied()).args(arguments.split_whitespace());
    Site::answer(command)
}

/// Making a server takes seconds, so one serves these in turn.
#[test]
fn a_server_with_tls_and_scram_on_postgres() {
    let server = Arc::new(Server::start());
    let site = Site::on(Scratch::on_server(&server.url()), RETAIL, "DE");
    site.write("supplier.csv", "id,name\n1,Aspen\n");
    verify_full_checks_the_authority_and_the_name(&server, &site);
    the_password_comes_from_the_usual_places(&server, &site);
    the_password_is_never_shown_or_stored(&site);
    a_restart_loses_only_the_open_run(&server, &site);
}

fn verify_full_checks_the_authority_and_the_name(server: &Server, site: &Site) {
    let url = site.db.url().unwrap();
    let [ours, other] = ["ours.crt", "other.crt"].map(|name| server.file(name).display().to_string());
    let status = |url: &str, settings: &str| run(site, &format!("status --database {url}?{settings}"), &[]);
    status(url, &format!("sslmode=verify-full&sslrootcert={ours}")).ok();
    status(url, &format!("sslmode=verify-full&sslrootcert={other}")).exits(2).says("certificate");
    status(&url.replace("127.0.0.1", "127.0.0.2"), &format!("sslmode=verify-full&sslrootcert={ours}"))
        .exits(2)
        .says("not valid for name");
    status(url, "sslmode=disable").exits(2).says("no encryption");
    // A slip of the pen must not turn the check off.
    status(url, "ssl_mode=verify-full").exits(2).says("does not know");
    status(url, "sslmode=verify_full").exits(2).says("not valid");
    let by_variables =
        |mode, root| run(site, "status", &[("KEYBRIDGE_DATABASE", url), ("PGSSLMODE", mode), ("PGSSLROOTCERT", root)]);
    by_variables("verify-full", &ours).ok();
    by_variables("verify-full", &other).exits(2).says("certificate");
    by_variables("verify_full", &other).exits(2).says("PGSSLMODE");
}

fn the_password_comes_from_the_usual_places(server: &Server, site: &Site) {
    let (url, port) = (site.db.url().unwrap().replace(&format!(":{PASSWORD}"), ""), server.port.to_string());
    let status = format!("status --database {url}");
    run(site, &status, &[]).exits(2).says("password missing").says("PGPASSWORD");
    run(site, &status, &[("PGPASSWORD", "wrong")]).exits(2).says("password authentication failed");
    run(site, &status, &[("PGPASSWORD", PASSWORD)]).ok();
    let name = url.rsplit('/').next().unwrap();
    let place = [("PGHOST", "127.0.0.1"), ("PGPORT", &port), ("PGUSER", "postgres"), ("PGDATABASE", name)];
    for (file, variable) in [("passwords", "PGPASSFILE"), (".pgpass", "UNUSED")] {
        let path = site
            .path()
            .join(site.write(file, format!("other:*:*:*:wrong\n127.0.0.1:{port}:{name}:postgres:{PASSWORD}\n")));
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o600)).unwrap();
        let variables = [&place[..], &[(variable, path.to_str().unwrap())]].concat();
        run(site, "export countries --database postgres://", &variables).ok().says("Germany");
        run(site, &status, &variables[4..]).ok();
        std::fs::remove_file(path).unwrap();
    }
}

fn the_password_is_never_shown_or_stored(site: &Site) {
    let url = site.db.url().unwrap();
    let by_query = "source = { url_env = \"ERP\", query = \"SELECT 1 AS id, 'Aspen' AS name\" }";
    let definition = RETAIL.replace("source = \"supplier.csv\"", by_query);
    site.write("keybridge.toml", format!("database = \"{url}\"\n{definition}"));
    let mut said = String::new();
    for command in ["apply", "load supplier", "status", "runs", "log", "verify", "grants", "export log", "--help"] {
        for json in ["", "--json"] {
            said += &run(site, &format!("{command} {json}"), &[("ERP", url)]).ok().said;
        }
    }
    let in_query = format!("{}?password={PASSWORD}", url.replace(&format!(":{PASSWORD}"), ""));
    for faulty in [
        url.replace(PASSWORD, &format!("{PASSWORD}x")),
        url.replace(PASSWORD, &format!("1/{PASSWORD}")),
        url.replace(PASSWORD, &format!("1#{PASSWORD}")),
        url.replace(PASSWORD, &format!("1?{PASSWORD}")),
        url.replace("postgres://", "postgre://"),
        format!("{url}_missing"),
        format!("{url}?sslmode=never"),
        format!("{in_query}x"),
        in_query.replace("password=", "password=a&"),
    ] {
        let answers = [
            run(site, "status --json", &[("KEYBRIDGE_DATABASE", &faulty)]),
            run(site, "load supplier --json", &[("ERP", &faulty)]),
            run(site, &format!("status {faulty}"), &[]),
        ];
        for answer in answers {
            assert!(!answer.said.contains(PASSWORD), "{faulty}: {}", answer.said);
        }
    }
    site.write("keybridge.toml", format!("database = \"{url}\n{RETAIL}"));
    said += &run(site, "status", &[]).exits(2).said;
    site.write("keybridge.toml", RETAIL);
    said += &format!("{:?}", Workspace::open(site.path(), Some(url)).unwrap());
    let tables = "SELECT oid::regclass FROM pg_class WHERE relkind = 'r' AND relnamespace::regnamespace::text ~ '^(keybridge|ods|dwh)'";
    let every_row: Vec<_> = site.db.sql(tables).iter().map(|table| format!("SELECT t::text FROM {table} t")).collect();
    let stored = site.db.sql(&every_row.join(" UNION ALL ")).concat();
    assert!(stored.contains("url_env") && stored.contains("failed"));
    assert!(!said.contains(PASSWORD) && !stored.contains(PASSWORD), "{said}{stored}");
}

fn a_restart_loses_only_the_open_run(server: &Arc<Server>, site: &Site) {
    let mut backend = Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap();
    let revision = backend.revision().unwrap();
    server.control("stop");
    assert!(backend.revision().unwrap_err().message.contains("cannot connect"));
    server.control("start");
    assert_eq!(backend.revision().unwrap(), revision);

    site.write("supplier.csv", "id,name\n1,Aspen\n2,Beech\n");
    let (request, restarted, server) =
        (LoadRequest { feed: "supplier".into(), ..LoadRequest::default() }, AtomicBool::new(false), server.clone());
    backend.watch(Cancel::default(), move |progress| {
        let is_writing = matches!(progress, Progress::Working { step, .. } if step == "loading supplier");
        if is_writing && !restarted.swap(true, Ordering::SeqCst) {
            server.control("restart");
        }
    });
    assert!(backend.load(&request).unwrap().remove(0).refusal.unwrap().message.contains("was lost"));
    site.expect("SELECT id FROM dwh.supplier", &["1"]);
    site.run("status").ok().says("interrupted");
    assert_eq!(backend.load(&request).unwrap().remove(0).counts.inserted, 1);
    site.verify();
}

fn an_older_program_refuses_a_newer_database(engine: Engine) {
    let site = Site::new(engine, RETAIL, "DE");
    let mut open = Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap();
    open.revision().unwrap();
    site.db.sql(&format!("UPDATE keybridge.meta SET value = '{}' WHERE name = 'format'", FORMAT + 1));
    site.db.sql("DROP TABLE keybridge.revision");
    site.write("supplier.csv", "id,name\n1,Aspen\n");
    for command in ["status", "load supplier", "apply", "rebuild", "verify", "log", "proposal approve 1"] {
        site.run(command).exits(2).says("newer keybridge");
    }
    assert!(open.revision().unwrap_err().message.contains("format"));
    site.expect("SELECT COUNT(*) FROM keybridge.runs", &["0"]);
}
