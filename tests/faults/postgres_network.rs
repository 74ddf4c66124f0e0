//! A connection to PostgreSQL that is cut at a chosen statement, by a relay on loopback.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};

use crate::shop::{NEXT_LOAD, assert_unharmed, contents, last_run, shop, wait_for_the_server};
use crate::support::deadline::patience;
use crate::support::{Answer, Engine, MAPPING, Site};

#[derive(Clone, Copy)]
pub struct Cut {
    pub word: &'static str,
    /// How many times the word gets through before.
    pub after: usize,
    /// The server still gets the statement; only its answer is lost.
    pub delivered: bool,
}

/// The URL of a relay that cuts its first connection. It passes so many `later` ones on whole, and refuses the rest.
pub fn relay(url: &str, cut: Cut, later: usize) -> String {
    let mut url = url::Url::parse(url).unwrap();
    let server = (url.host_str().unwrap().to_owned(), url.port().unwrap_or(5432));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    url.set_host(Some("127.0.0.1")).unwrap();
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    url.set_query(Some("sslmode=disable"));
    // Nothing waits for these threads, so a client that never connects holds no test up.
    std::thread::spawn(move || {
        for cut in [cut].into_iter().chain(vec![Cut { after: usize::MAX, ..cut }; later]) {
            let (client, server) = (listener.accept().unwrap().0, TcpStream::connect(&server).unwrap());
            std::thread::spawn(move || pass_on(client, server, cut));
        }
    });
    url.into()
}

fn pass_on(mut client: TcpStream, mut server: TcpStream, cut: Cut) -> std::io::Result<()> {
    let (mut answers, mut to_client) = (server.try_clone()?, client.try_clone()?);
    for stream in [&client, &server] {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(patience()))?;
        stream.set_write_timeout(Some(patience()))?;
    }
    std::thread::spawn(move || std::io::copy(&mut answers, &mut to_client));
    let (mut buffer, mut seen) = (vec![0; 1 << 16], 0);
    while let Ok(length @ 1..) = client.read(&mut buffer) {
        seen += usize::from(buffer[..length].windows(cut.word.len()).any(|bytes| bytes == cut.word.as_bytes()));
        if seen > cut.after {
            client.shutdown(Shutdown::Both)?;
        }
        if seen <= cut.after || cut.delivered {
            server.write_all(&buffer[..length])?;
        }
        if seen > cut.after {
            break;
        }
    }
    server.shutdown(Shutdown::Write)
}

fn run_through_relay(site: &Site, arguments: &str, cut: Cut) -> Answer {
    let answer = site.run(&format!("{arguments} --database {}", relay(site.db.url().unwrap(), cut, 0)));
    wait_for_the_server(site);
    answer
}

#[test]
fn cut_in_mid_load() {
    let site = shop(Engine::Postgres);
    let before = contents(&site);
    // The first two record that the run has begun.
    for after in [2, 4, 7] {
        let cut = Cut { word: "PGCOPY", after, delivered: true };
        run_through_relay(&site, NEXT_LOAD, cut)
            .exits(2)
            .says("connection to PostgreSQL was lost")
            .says("nothing was changed");
        assert_eq!(last_run(&site), "interrupted");
    }
    assert_unharmed(&site, &before);
}

#[test]
fn a_commit_whose_outcome_is_unknown_says_so_and_how_to_find_out() {
    let site = shop(Engine::Postgres);
    site.write("fix.csv", format!("{MAPPING}supplier,DE,700000,1001,\n"));
    for delivered in [false, true] {
        let cut = Cut { word: "COMMIT", after: 0, delivered };
        let answer = run_through_relay(&site, "import mappings fix.csv -m doubtful --accept-warnings", cut);
        assert!(answer.exits(2).says("outcome is unknown").says("keybridge log").json["committed"].is_null());
        assert_eq!(site.run("log").said.contains("doubtful"), delivered);

        // A load's first commit only records that it has begun.
        run_through_relay(&site, NEXT_LOAD, Cut { after: 1, ..cut })
            .exits(2)
            .says("outcome is unknown")
            .says("keybridge runs");
        assert_eq!(last_run(&site), if delivered { "loaded" } else { "interrupted" });
        site.verify();
    }
}
