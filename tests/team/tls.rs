//! What each TLS setting accepts, for the warehouse and for a source, and that psql is never stricter.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::server::{PASSWORD, Server};
use crate::support::deadline::output;
use crate::support::{Engine, Scratch, Site, one_feed};

struct Client {
    server: Server,
    warehouse: Site,
    /// On SQLite, so that only its source meets the settings.
    loader: Site,
}

impl Client {
    fn new() -> Self {
        let server = Server::start();
        let warehouse = Site::on(Scratch::on_server(&server.url()), &one_feed("", "id = \"text\""), "DE");
        let by_query = one_feed("source = { url_env = \"ERP\", query = \"SELECT 1 AS id\" }", "id = \"text\"");
        std::fs::create_dir(warehouse.path().join(".postgresql")).unwrap();
        Self { server, warehouse, loader: Site::new(Engine::Sqlite, &by_query, "DE") }
    }

    /// The system trusts `ours.crt`. A `%` stands for the server's folder.
    fn prepared(&self, mut command: Command, variables: &[(&str, &str)]) -> Command {
        command.env("HOME", self.warehouse.path()).env("SSL_CERT_FILE", self.server.file("ours.crt"));
        command.env("SSL_CERT_DIR", self.warehouse.path().join(".postgresql/none"));
        command.envs(variables.iter().map(|(name, value)| (name, self.in_folder(value))));
        command
    }

    fn in_folder(&self, text: &str) -> String {
        text.replace('%', self.server.file("").to_str().unwrap())
    }

    fn url(&self, settings: &str) -> String {
        format!("{}?{}", self.warehouse.db.url().unwrap(), self.in_folder(settings))
    }

    #[track_caller]
    fn gets(&self, settings: &str, variables: &[(&str, &str)], status: i32, words: &str) {
        let (mut look, mut load) = (self.warehouse.command(), self.loader.command());
        look.args(["status", "--database", &self.url(settings)]);
        load.arg("load").env("ERP", self.url(settings));
        for command in [look, load] {
            let answer = Site::answer(self.prepared(command, variables)).exits(status).says(words);
            assert!(!answer.said.contains(PASSWORD));
        }
    }

    fn psql_connects(&self, settings: &str) -> bool {
        let mut psql = self.prepared(Command::new("psql"), &[]);
        output(psql.args(["-X", "-w", "-c", "SELECT 1", &self.url(settings)])).status.success()
    }

    #[track_caller]
    fn both_accept(&self, settings: &str) {
        self.gets(settings, &[], 0, "");
        assert!(self.psql_connects(settings));
    }

    #[track_caller]
    fn both_refuse(&self, settings: &str, words: &str) {
        self.gets(settings, &[], 2, words);
        assert!(!self.psql_connects(settings));
    }

    /// Puts one of the server's files where libpq looks by itself, while `work` runs.
    fn with_usual(&self, name: &str, content: &str, work: impl FnOnce()) {
        let path = self.warehouse.path().join(".postgresql").join(name);
        std::fs::copy(self.server.file(content), &path).unwrap();
        work();
        std::fs::remove_file(path).unwrap();
    }
}

/// Making a server takes seconds, so one serves these in turn.
#[test]
fn never_weaker_than_psql_on_postgres() {
    let client = Client::new();
    a_root_file_is_the_only_authority(&client);
    the_system_counts_only_with_the_name(&client);
    a_revoked_certificate_is_refused(&client);
    what_cannot_be_honoured_is_refused(&client);
    a_client_certificate_logs_in(&client);
    a_socket_needs_no_tls(&client);
}

fn a_root_file_is_the_only_authority(client: &Client) {
    client.both_accept("sslmode=require");
    for mode in ["prefer", "require", "verify-ca", "verify-full"] {
        client.both_accept(&format!("sslmode={mode}&sslrootcert=%ours.crt"));
        client.both_refuse(&format!("sslmode={mode}&sslrootcert=%other.crt"), "UnknownIssuer");
        client.with_usual("root.crt", "ours.crt", || client.both_accept(&format!("sslmode={mode}")));
        client.with_usual("root.crt", "other.crt", || client.both_refuse(&format!("sslmode={mode}"), "root.crt"));
    }
    client.both_accept("host=127.0.0.2&sslmode=verify-ca&sslrootcert=%ours.crt");
    client.both_refuse("host=127.0.0.2&sslmode=verify-ca&sslrootcert=%other.crt", "UnknownIssuer");
    client.both_refuse("host=127.0.0.2&sslmode=verify-full&sslrootcert=%ours.crt", "not valid for name");
    client.both_accept("hostaddr=127.0.0.2&sslmode=verify-full&sslrootcert=%ours.crt");
    client.both_refuse("sslmode=verify-full&sslrootcert=%absent.crt", "cannot use the file in sslrootcert");
    client.both_refuse("sslmode=verify-full&sslrootcert=%password", "PEM");
    client.both_refuse("sslmode=verify-full&sslrootcert=%server.crt", "self-signed");
    client.server.openssl("x509 -in ours.crt -key ours.key -days -1 -out expired.crt");
    client.both_refuse("sslmode=verify-full&sslrootcert=%expired.crt", "expired");
}

fn the_system_counts_only_with_the_name(client: &Client) {
    for settings in ["sslmode=verify-full", "sslrootcert=system"] {
        client.gets(settings, &[], 0, "");
        client.gets(settings, &[("SSL_CERT_FILE", "%other.crt")], 2, "UnknownIssuer");
        client.gets(&format!("{settings}&host=127.0.0.2"), &[], 2, "not valid for name");
    }
    client.both_refuse("sslmode=verify-ca", "needs a root certificate");
    client.both_refuse("sslmode=verify-ca&sslrootcert=system", "needs sslmode=verify-full");
}

fn a_revoked_certificate_is_refused(client: &Client) {
    let server = &client.server;
    let settings = "[ca]\ndefault_ca = ours\n[ours]\ndatabase = index\ndefault_md = sha256\ndefault_crl_days = 1\n\
        crl_extensions = version_2\n[version_2]\nauthorityKeyIdentifier = keyid\n";
    std::fs::write(server.file("ca.cnf"), settings).unwrap();
    std::fs::write(server.file("index"), "").unwrap();
    let authority = "ca -config ca.cnf -cert ours.crt -keyfile ours.key";
    for step in ["-gencrl -out empty.crl", "-revoke server.crt", "-gencrl -out revoked.crl"] {
        server.openssl(&format!("{authority} {step}"));
    }
    let checked = "sslmode=verify-ca&sslrootcert=%ours.crt";
    client.both_accept(&format!("{checked}&sslcrl=%empty.crl"));
    client.both_refuse(&format!("{checked}&sslcrl=%revoked.crl"), "Revoked");
    client.with_usual("root.crl", "revoked.crl", || client.both_refuse(checked, "Revoked"));
    client.gets(checked, &[("PGSSLCRL", "%revoked.crl")], 2, "Revoked");
    client.gets("sslmode=require&sslcrl=%revoked.crl", &[], 2, "needs a root certificate");
}

fn what_cannot_be_honoured_is_refused(client: &Client) {
    client.both_accept("channel_binding=require&ssl_min_protocol_version=TLSv1.3");
    client.both_refuse("sslmod=verify-full", "does not know");
    client.both_refuse("sslmode=", "not valid");
    for variable in [("PGSSLCRLDIR", "%"), ("PGSERVICE", "dwh"), ("PGGSSENCMODE", "require")] {
        client.gets("sslmode=require", &[variable], 2, variable.0);
    }
    client.gets("sslmode=require", &[("PGGSSENCMODE", "disable")], 0, "");
}

fn a_client_certificate_logs_in(client: &Client) {
    client.warehouse.db.sql("CREATE ROLE certified LOGIN SUPERUSER");
    client.server.openssl("req -new -nodes -newkey rsa:2048 -subj /CN=certified -keyout anna.key -out anna.csr");
    client.server.openssl("x509 -req -in anna.csr -CA ours.crt -CAkey ours.key -days 2 -out anna.crt");
    let named = "user=certified&sslmode=require&sslcert=%anna.crt&sslkey=%anna.key";
    client.both_refuse("user=certified&sslmode=require", "certificate");
    client.both_accept(named);
    client.with_usual("postgresql.crt", "anna.crt", || {
        client.both_refuse("user=certified", "has no key");
        client.with_usual("postgresql.key", "anna.key", || client.both_accept("user=certified"));
    });
    std::fs::set_permissions(client.server.file("anna.key"), std::fs::Permissions::from_mode(0o644)).unwrap();
    client.both_refuse(named, "open to other users");
}

fn a_socket_needs_no_tls(client: &Client) {
    client.both_accept("host=%&sslmode=verify-full");
    client.gets("host=%&channel_binding=require", &[], 2, "channel binding");
}
