use std::time::Duration;

use keybridge::backend::Cancel;
use keybridge::db::SqlType;
use keybridge::db::sqlserver::Connection;
use keybridge::error::ErrorKind;
use keybridge::publish::target::Action::Insert;
use keybridge::publish::target::Fault;

use super::fixture::*;
use super::stand_ins::{answering, closed_port, cutting_the_commit, error, redirect};

#[track_caller]
fn refusal(url: &str) -> Fault {
    let fault = Connection::open(url, &Cancel::default()).err().expect("it connected");
    assert!(!format!("{fault:?}").contains("hunter2"), "{fault:?}");
    fault
}

fn plain(port: u16) -> String {
    format!("sqlserver://me:hunter2@127.0.0.1:{port}/bi?encrypt=false")
}

#[test]
fn a_faulty_url_is_explained_and_never_repeated() {
    for (rest, said) in [
        ("me:hunter2@127.0.0.1:1", "names no database"),
        ("me:1/hunter2@127.0.0.1:1/bi", "cannot be read"),
        ("me:1#hunter2@127.0.0.1:1/bi", "cannot be read"),
        ("me@127.0.0.1:1/bi", "one way to log in"),
        ("me:x@127.0.0.1:1/bi?hunter2", "unknown setting"),
        ("me:x@127.0.0.1:1/bi?encrypt=hunter2", "true or false"),
        ("me:x@127.0.0.1:1/bi?ca_file=hunter2", "cannot read the file"),
        ("me:x@127.0.0.1:1/bi?ca_file=a&trust_server_certificate=true", "turns it off"),
        ("127.0.0.1:1/bi?token_env=hunter2", "is not set"),
        ("127.0.0.1:1/bi?token_env=PATH&encrypt=false", "unencrypted"),
    ] {
        let fault = refusal(&format!("sqlserver://{rest}"));
        says(&fault.error, &[said]);
        assert!(fault.retry_for.is_zero());
    }
}

#[test]
fn a_server_that_is_down_is_tried_only_briefly() {
    let fault = refusal(&plain(closed_port()));
    says(&fault.error, &["cannot connect", "host and port"]);
    assert!((1..10).contains(&fault.retry_for.as_secs()));
}

#[test]
fn only_passing_faults_are_tried_again() {
    for (number, passes, hint) in [
        (40613, true, "waking"),
        (40197, true, "waking"),
        (1205, true, "locks"),
        (18456, false, "password"),
        (40544, false, "full"),
        (3906, false, "read-only"),
    ] {
        let fault = refusal(&plain(answering(error(number, "no, hunter2"))));
        says(&fault.error, &["no, ***", hint]);
        assert_eq!(fault.retry_for, if passes { Duration::from_secs(120) } else { Duration::ZERO });
    }
}

#[test]
fn a_redirect_is_followed() {
    let node = answering(error(18456, "the node"));
    says(&refusal(&plain(answering(redirect(r"127.0.0.1\instance", node)))).error, &["the node"]);
}

#[test]
fn a_server_without_encryption_gets_no_password() {
    let url = format!("sqlserver://me:hunter2@127.0.0.1:{}/bi", answering(error(18456, "it got the login")));
    says(&refusal(&url).error, &["offers no encryption"]);
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_SQLSERVER"]
fn a_wrong_password_is_not_tried_again() {
    let mut url = server();
    url.set_password(Some("hunter2")).unwrap();
    let fault = refusal(url.as_str());
    says(&fault.error, &["Login failed", "password"]);
    assert!(fault.retry_for.is_zero());
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_SQLSERVER"]
fn the_certificate_is_checked_unless_the_url_says_otherwise() {
    let mut url = server();
    let authority = url.query_pairs().find(|(key, _)| key == "ca_file").map(|(_, file)| format!("&ca_file={file}"));
    url.set_query(Some(&format!("host_in_certificate=other.invalid{}", authority.as_deref().unwrap_or(""))));
    says(&refusal(url.as_str()).error, &["certificate was rejected", "ca_file"]);
    if authority.is_some() {
        url.set_query(None);
        says(&refusal(url.as_str()).error, &["certificate was rejected"]);
    }
    url.set_query(Some("trust_server_certificate=true"));
    assert_eq!(Connection::open(url.as_str(), &Cancel::default()).unwrap().rows("SELECT 1", &[]).unwrap(), [["1"]]);
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_SQLSERVER"]
fn a_login_that_only_reads_changes_nothing() {
    let (schema, table) = (Schema::new(), table(&[("name", SqlType::Text)]));
    schema.publish(&table, &[(Insert, &["1|a"])]).unwrap();
    let name = &schema.0;
    sql(&format!("CREATE LOGIN {name}_r WITH PASSWORD = 'Reader-123'"));
    sql(&format!("CREATE USER {name}_r FOR LOGIN {name}_r"));
    sql(&format!("GRANT SELECT ON {name}.[order] TO {name}_r"));
    let mut url = server();
    url.set_username(&format!("{name}_r")).unwrap();
    url.set_password(Some("Reader-123")).unwrap();
    let published = schema.publish_at(&url, &table, &[(Insert, &["2|b"])]);
    assert_eq!(schema.rows(&table), ["1|a"]);
    sql(&format!("REVOKE SELECT ON {name}.[order] FROM {name}_r"));
    sql(&format!("DROP USER {name}_r"));
    sql(&format!("DROP LOGIN {name}_r"));
    let fault = published.unwrap_err();
    says(&fault.error, &["lacks a right"]);
    assert!(fault.retry_for.is_zero());
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_SQLSERVER"]
fn a_cut_commit_leaves_all_or_nothing() {
    let (schema, table) = (Schema::new(), table(&[("name", SqlType::Text)]));
    schema.publish(&table, &[(Insert, &["1|a"])]).unwrap();
    for (reaches_the_server, rows) in [(false, &["1|a"][..]), (true, &["1|a", "2|b", "3|c"])] {
        let proxy = cutting_the_commit(&server(), reaches_the_server);
        let fault = schema.publish_at(&proxy, &table, &[(Insert, &["2|b", "3|c"])]).unwrap_err();
        assert_eq!(fault.error.kind, ErrorKind::InDoubt, "{fault:?}");
        assert!(!fault.retry_for.is_zero());
        assert_eq!(schema.rows(&table), rows);
    }
}
