//! The fixes for an unknown code and a failed check.

use keybridge::backend::Workspace;

use crate::driver::Tui;
use crate::support::{Engine, RETAIL, Site, one_feed};

on_both_engines!(an_unknown_code_is_fixed_and_a_failed_check_released);

fn an_unknown_code_is_fixed_and_a_failed_check_released(engine: Engine) {
    let columns =
        "id = 'text'\nshop = 'text'\nsupplier = { references = 'supplier', codes = 'shop' }\nunits = 'integer'";
    let sales = one_feed("kind = 'fact'\nmode = 'delta'\nchecks = { positive = 'units > 0' }", columns);
    let site = Site::retail(engine, &(RETAIL.to_owned() + sales.as_str()));
    site.load("supplier", "id,name\n500,Elm Paper\n", "").ok();
    site.load("t", "id,shop,supplier,units\na,North,N-9,1\nb,North,,-1\n", "").ok();

    let mut tui = Tui::open(Workspace::open(site.path(), site.db.url()).unwrap(), site.path().join("drafts"));
    tui.keys("5").down_to("unknown code").sees("code N-9 of North");
    tui.keys("f").sees("New code").text("500").sees("Elm Paper").keys("{Enter}{Ctrl+S}").commit("their new line");
    site.expect("SELECT partner, code, id FROM ref.codes", &["North|N-9|500"]);
    tui.keys("5").sees("fail the check positive").keys("r").commit("a return");
    site.expect("SELECT id, supplier FROM dwh.t", &["a|500", "b|"]);
    site.verify();
}
