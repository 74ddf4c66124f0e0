//! Other people: their commits, their locks, their approval; a role that only reads; and a server that goes away.

use keybridge::backend::{Change, Dataset, Intent, LoadRequest};
use keybridge::model::steward::StewardTable::Countries;

use crate::demo::{Demo, server};
use crate::driver::Tui;
use crate::support::{Engine, postgres};

on_both_engines!(
    commits_appear_by_themselves,
    a_waiting_commit_names_the_writer_and_can_be_cancelled,
    a_review_that_grew_must_be_looked_at_again,
    proposals_need_someone_else
);

fn commits_appear_by_themselves(engine: Engine) {
    let demo = Demo::new(engine);
    let (mut watcher, mut editor) = (demo.open(), demo.open());
    watcher.keys("3");
    // With nothing to do, a step waits for the next poll; the one after takes its answer.
    watcher.session.step();
    watcher.session.step();
    assert!(watcher.session.is_idle() && !watcher.session.has_changed(), "a poll that finds nothing draws nothing");

    watcher.keys("{Enter}").text("\tÖsterreich").keys("{Enter}");
    editor.keys("3{Enter}").text("\tAustria Felix").keys("{Enter}a").text("ME").keys("{Enter}{Ctrl+S}").commit("first");
    watcher.wait_for("Montenegro").settle().keys("{Ctrl+S}").sees("changed or removed meanwhile");
}

fn a_waiting_commit_names_the_writer_and_can_be_cancelled(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("3a").text("ME").keys("{Enter}{Ctrl+S}").text("a new market");
    let other = demo.other_writer();
    tui.press("{Ctrl+S}").wait_for("waiting for scheduler").keys("{Esc}").sees("nothing was written");
    assert!(demo.table(Countries, "country=ME", "name").is_empty());
    tui.press("{Ctrl+S}").wait_for("waiting for").press("{Ctrl+Z}").wait_for("every other writer would wait");
    drop(other);
    tui.settle().sees("Committed");
    assert_eq!(demo.table(Countries, "country=ME", "name"), ["Montenegro"]);
}

fn a_review_that_grew_must_be_looked_at_again(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.keys("5").filter("value=700402").keys("d").text("test orders");
    let late = "document,day,plant,supplier,article,amount,currency\n4500009999,2027-03-01,3100,700402,,1,RSD\n";
    std::fs::write(demo.file("late.csv"), late).unwrap();
    let request =
        LoadRequest { feed: "purchase".into(), files: Some(vec![demo.file("late.csv")]), ..LoadRequest::default() };
    assert_eq!(demo.workspace.connect().unwrap().load(&request).unwrap().remove(0).counts.inserted, 1);
    tui.resize(140, 60).wait_for("4500009999").settle().keys("{Ctrl+S}").sees("Please look again");
    assert!(demo.held("cause=discarded").is_empty());
    tui.keys("{Ctrl+S}").sees("Committed as change");
}

fn proposals_need_someone_else(engine: Engine) {
    let demo = Demo::new(engine);
    let definition = std::fs::read_to_string(demo.file("keybridge.toml")).unwrap();
    std::fs::write(demo.file("keybridge.toml"), format!("approval = true\n{definition}")).unwrap();
    let (author, approver) = (demo.colleague("anna"), demo.colleague("boris"));
    let intent = Intent { reason: "four eyes".into(), ..Intent::default() };
    assert!(author.connect().unwrap().commit(&Change::Apply, &intent).unwrap().committed);

    let mut tui = Tui::open(author, demo.home.path().into());
    tui.keys("5")
        .filter("value=700401")
        .keys("d")
        .text("test orders")
        .keys("{Ctrl+S}")
        .sees("waits for someone else's approval");
    tui.keys("3a")
        .text("ME")
        .keys("{Enter}{Ctrl+S}")
        .text("a new market")
        .keys("{Ctrl+S}8a")
        .sees("Someone else must approve");

    let mut tui = Tui::open(approver, demo.home.path().into());
    tui.down_to("Proposals").keys("{Enter}").sees("[8 Log]").keys("{Esc}").down_to("discard").keys("a");
    tui.sees("Proposed by anna")
        .sees("test orders")
        .sees("held → discarded")
        .text("agreed")
        .keys("{Ctrl+S}")
        .sees("is approved");
    tui.keys("{Home}r").sees("ME Montenegro").text("not this year").keys("{Ctrl+S}").sees("is rejected");
    assert_eq!(
        demo.rows(Dataset::Changes, "author~anna comment!=", "status comment"),
        ["rejected|not this year", "committed|agreed"]
    );
    assert_eq!((demo.held("cause=discarded").len(), demo.table(Countries, "country=ME", "name").len()), (1, 0));
}

/// Only a server has roles, and only a server can go away.
mod postgres {
    use super::*;

    #[test]
    fn a_reader_can_browse_and_is_told_why_not_more() {
        let demo = Demo::new(Engine::Postgres);
        let mut tui = Tui::open(demo.reader(), demo.home.path().into());
        tui.sees("read-only").keys("2").sees("1 of 320").sees_no("a add").keys("a").sees("Your role may only read");
        tui.paste("supplier\tDE\t\t9\t1001\n").sees_no("Draft").keys("w").text("65934").sees("Alder Packaging");
    }

    #[test]
    fn the_draft_outlives_a_lost_database() {
        let demo = Demo::new(Engine::Postgres);
        let name = demo.scratch.sql("SELECT current_database()").remove(0);
        let allow =
            |allowed: bool| postgres(&server(), &format!("ALTER DATABASE {name} ALLOW_CONNECTIONS {allowed}")).unwrap();
        let mut tui = demo.open();
        tui.keys("3a").text("ME").keys("{Enter}a");
        allow(false);
        postgres(
            &server(),
            &format!("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '{name}'"),
        )
        .unwrap();

        tui.text("SI").keys("{Enter}{F5}").sees("No database").sees("Draft: 2 edits");
        tui.keys("{Ctrl+S}").text("two new markets").keys("{Ctrl+S}").sees("nothing can be committed");
        allow(true);
        tui.wait_for("Ctrl+S to commit").settle().sees_no("No database").commit("");
        assert_eq!(demo.table(Countries, "letter=", "country"), ["ME", "SI"]);
    }
}
