//! How a row finds its country: by column, rule or language.

use crate::NONE;
use crate::support::{Engine, MAPPING, PURCHASE, RETAIL, Site, one_feed};

on_both_engines!(
    by_column_or_name,
    by_the_rule_of_the_day,
    texts_by_language,
    texts_follow_their_master,
    empty_values_go_the_other_way
);

const TEXTS: &str = "kind = 'text'\nkey = ['id', 'lang']\ncountry = { language = 'lang' }";

fn by_column_or_name(engine: Engine) {
    let named = one_feed("country = 'AT'", "id = 'text'").replace("feeds.t", "feeds.named");
    let site = Site::new(
        engine,
        &(one_feed("country = { column = 'land' }", "id = 'text'\nland = 'text'") + named.as_str()),
        "DE",
    );
    site.load("t", "id,land\na, de\nb,AT\nc,\n", "").ok().counts("inserted=3 held=2");
    site.load("named", "id\nn\n", "").ok();
    assert_eq!(site.held(), ["t no_country - - 1", "t no_country AT - 1", "named no_country AT - 1"]);
    site.import("countries", "country\nAT\n", "").ok();
    site.expect(
        "SELECT country_code, id FROM dwh.t UNION ALL SELECT country_code, id FROM dwh.named",
        &["DE|a", "AT|b", "AT|n"],
    );
    site.verify();
}

fn by_the_rule_of_the_day(engine: Engine) {
    let undated = one_feed("country = { rule = 'plant', column = 'id' }", "id = 'text'");
    let site = Site::retail(engine, &(RETAIL.to_owned() + undated.as_str()));
    let rows = "10,,0030,2026-06-30,1\n11,,30,2026-07-01,1\n12,,30,,1\n13,,1000,,1\n";
    site.load("purchase", &format!("{PURCHASE}{rows}"), "").ok().counts("held=3");
    site.load("t", "id\n30\n", "").ok().counts("held=1");
    let rules = "attribute,value,country,valid_from,valid_to\nplant,30,DE,,2026-06-30\nplant,30,HR,2026-07-01,\n";
    site.import("rules", rules, "").ok();
    site.expect(
        "SELECT doc, country_code, supplier_key FROM dwh.purchase WHERE doc > 9",
        &["10|DE|", "11|HR|", "13|DE|"],
    );
    site.expect("SELECT country_code FROM dwh.t", &["HR"]);
    assert_eq!(site.held(), ["purchase no_country 30 - 1"]);
}

fn empty_values_go_the_other_way(engine: Engine) {
    for route in ["column = 'land'", "rule = 'plant', column = 'land'"] {
        let feed = one_feed(&format!("country = {{ {route}, otherwise = 'AT' }}"), "id = 'text'\nland = 'text'");
        let site = Site::new(engine, &feed, "DE");
        site.load("t", "id,land\na,\nb,FR\n", "").ok();
        assert_eq!(site.held(), ["t no_country AT - 1", "t no_country FR - 1"]);
        site.import("countries", "country\nAT\n", "").ok();
        site.expect("SELECT country_code, id FROM dwh.t", &["AT|a"]);
        site.import("countries", "country,action\nAT,remove\n", "--accept-warnings").ok();
        assert_eq!(site.held().len(), 2);
        site.verify();
    }
}

fn texts_by_language(engine: Engine) {
    let site = Site::new(engine, &one_feed(TEXTS, "id = 'text'\nlang = 'text'\nwords = 'text'"), "");
    site.import("countries", "country,languages\nDE,DE\nAT,DE\nCH,FR DE\nRS,SH SR\nHR,HR\n", "").ok();
    let texts = "id,lang,words\n1,E,bread\n1,D,Brot\n1,d,hleb\n1,0,хлеб\n1,6,kruh\n1,it,pane\n";
    site.load("t", texts, "").ok().counts("inserted=6 held=0");
    let shown = "SELECT country_code, words FROM dwh.t";
    site.expect(shown, &["DE|Brot", "AT|Brot", "CH|Brot", "RS|hleb", "HR|kruh"]);
    site.load("t", "id,lang,words\n1,en,bread\n1,F,pain\n1,SR,хлеб\n1,Hr,kruh\n", "")
        .ok()
        .counts("unchanged=3 deleted=3");
    site.expect(shown, &["DE|bread", "AT|bread", "CH|pain", "RS|хлеб", "HR|kruh"]);
    site.import("countries", "country,languages\nAT,HR\n", "--accept-warnings").ok();
    site.expect("SELECT words FROM dwh_at.t", &["kruh"]);
    site.verify();
}

fn texts_follow_their_master(engine: Engine) {
    let texts = one_feed(TEXTS, "id = { references = 'supplier' }\nlang = 'text'\nwords = 'text'");
    let site = Site::retail(engine, &(RETAIL.to_owned() + texts.as_str()));
    site.history("t", "DE", "id,lang,words\n1001,D,alt\n1001,F,vieux\n1002,D,alt\n1002,F,vieux\n", "").ok();
    site.load("t", "id,lang,words\n7,E,new\n", "").ok().counts("held=1");
    assert_eq!(site.held(), ["t missing_master 7 DE 1", "t missing_master 7 HR 1"]);
    site.run("held release --feed t --as unassigned -m no").exits(1).says("dummy");
    site.import("mappings", &format!("{MAPPING}supplier,DE,7,1001,\n"), "").ok();
    assert_eq!(site.held(), NONE);
    site.expect("SELECT id_key, words FROM dwh.t", &["DE:1001|new", "DE:1002|alt"]);
    site.import("countries", "country,languages\nDE,FR DE\n", "").ok();
    site.expect("SELECT id_key, words FROM dwh.t", &["DE:1001|new", "DE:1002|vieux"]);
    site.expect("SELECT COUNT(*) FROM dwh_de.t_legacy", &["4"]);
    site.load("supplier", "id,name\n7,Elm\n", "").ok();
    site.expect("SELECT id, words FROM dwh_hr.t", &["7|new"]);
}
