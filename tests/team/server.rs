//! A PostgreSQL of the test's own on loopback, which takes only TLS there, and which may be restarted.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::support::deadline::{finish, output};

pub const PASSWORD: &str = "Zebra7Quartz";

pub struct Server {
    folder: tempfile::TempDir,
    programs: String,
    /// PostgreSQL refuses to run as root.
    is_root: bool,
    pub port: u16,
}

impl Server {
    /// Its certificate is for 127.0.0.1, signed by `ours.crt`. `other.crt` is an authority that signed nothing.
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let programs =
            String::from_utf8(output(Command::new("pg_config").arg("--bindir")).stdout).unwrap().trim().to_owned();
        let has_server = PathBuf::from(&programs).join("initdb").exists();
        assert!(
            has_server,
            "{programs} has no initdb: install PostgreSQL's server (on Debian, the package postgresql)"
        );
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        if is_root {
            assert!(output(Command::new("chown").arg("postgres").arg(folder.path())).status.success());
        }
        let server = Self { folder, programs, is_root, port };
        let certificate = "req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1";
        for authority in ["ours", "other"] {
            server.run(
                "openssl",
                &format!("{certificate} -subj /CN={authority} -keyout {authority}.key -out {authority}.crt"),
            );
        }
        server.run(
            "openssl",
            &format!(
                "{certificate} -subj /CN=server -keyout server.key -out server.crt -CA ours.crt -CAkey ours.key \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
            ),
        );
        std::fs::write(server.file("password"), PASSWORD).unwrap();
        let initdb = "-D data -U postgres -A scram-sha-256 --pwfile password -E UTF8 --locale=C --no-sync";
        server.run(&format!("{}/initdb", server.programs), initdb);
        let settings = format!(
            "port = {port}\nlisten_addresses = '127.0.0.1, 127.0.0.2'\nunix_socket_directories = '{}'\nfsync = off\n\
             ssl = on\nssl_cert_file = '../server.crt'\nssl_key_file = '../server.key'\nssl_ca_file = '../ours.crt'\n",
            server.folder.path().display()
        );
        std::fs::write(server.file("data/postgresql.conf"), settings).unwrap();
        let logins = "hostssl all certified 127.0.0.0/8 cert\nhostssl all all 127.0.0.0/8 scram-sha-256\nlocal all all scram-sha-256\n";
        std::fs::write(server.file("data/pg_hba.conf"), logins).unwrap();
        server.control("start");
        server
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn url(&self) -> String {
        format!("postgres://postgres:{PASSWORD}@127.0.0.1:{}/postgres", self.port)
    }

    pub fn openssl(&self, arguments: &str) {
        self.run("openssl", arguments);
    }

    /// `start`, `stop` or `restart`.
    pub fn control(&self, action: &str) {
        self.run(&format!("{}/pg_ctl", self.programs), &format!("-D data -l log -s -w -m fast {action}"));
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(if self.is_root { "runuser" } else { program });
        if self.is_root {
            command.args(["-u", "postgres", "--", program]);
        }
        command.args(arguments.split_whitespace()).current_dir(self.folder.path());
        command
    }

    fn run(&self, program: &str, arguments: &str) {
        let output = output(&mut self.command(program, arguments));
        assert!(output.status.success(), "{program} {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let mut stop = self.command(&format!("{}/pg_ctl", self.programs), "-D data -s -m immediate stop");
        if let Ok(child) = stop.stderr(Stdio::null()).spawn() {
            finish("pg_ctl stop", child);
        }
    }
}
