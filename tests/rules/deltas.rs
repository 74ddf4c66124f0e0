//! Change logs: repeated keys, deletes and tombstones.

use crate::NONE;
use crate::support::{Engine, Site, one_feed};

on_both_engines!(the_latest_row_wins, without_latest_by_the_later_line_wins);

fn the_latest_row_wins(engine: Engine) {
    let settings = "mode = 'delta'\nlatest_by = 'at'\ndelete_when = { op = 'D' }";
    let columns = "id = 'text'\nat = 'integer'\nn = { type = 'integer', required = true }";
    let site = Site::new(engine, &one_feed(settings, columns), "DE");
    let load = |rows: &str| site.load("t", &format!("id,at,n,op\n{}\n", rows.replace(' ', "\n")), "");
    load("a,10,1, a,9,2, b,5,1, b,5,2, c,1,1,").ok().counts("read=5 inserted=3 superseded=2");
    load("a,8,3, b,5,3, c,7,,D ghost,7,,D").ok().counts("superseded=1 updated=1 deleted=1 unchanged=1");
    let rows = "SELECT id, n, _deleted_fg FROM dwh.t";
    site.expect(rows, &["a|1|0", "b|3|0", "c|1|1"]);
    load("c,6,2, ghost,6,2, a,9,,D").ok().counts("superseded=3");
    load("c,8,2, ghost,8,2,").ok().counts("restored=1 inserted=1");
    site.expect(rows, &["a|1|0", "b|3|0", "c|2|0", "ghost|2|0"]);

    // A reject stays until a good version of its key comes.
    load("a,11,x,").exits(3);
    load("a,11,x, b,5,3,").exits(3);
    load("b,11,4,").ok();
    assert_eq!(site.held(), ["t invalid x - 1"]);
    load("a,12,5,").ok();
    assert_eq!(site.held(), NONE);
    site.verify();
}

fn without_latest_by_the_later_line_wins(engine: Engine) {
    let site =
        Site::new(engine, &one_feed("mode = 'delta'\nsource = 'part-*.csv'", "id = 'text'\nn = 'integer'"), "DE");
    site.run("load").exits(2).says("no file matches");
    site.write("part-2.csv", "n;id\n3;a\n");
    site.write("part-1.csv", "id,n\na,1\na,2\nb,1\n");
    site.run("load").ok().counts("read=4 inserted=2 superseded=2");
    site.load("t", "id,n\n", "").ok().counts("read=0 deleted=0");
    site.expect("SELECT id, n FROM dwh.t", &["a|3", "b|1"]);
}
