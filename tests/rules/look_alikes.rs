//! Values that differ to a program and are one to a person or a report: padding, case and thousands marks.

use crate::support::{Engine, MAPPING, RANGE, RETAIL, Site, one_feed};

on_both_engines!(
    a_padded_country_or_plant_follows_its_country_and_rule,
    ids_that_differ_only_in_case_collide,
    late_history_and_targets_collide_in_any_case,
    thousands_marks_are_rejected_in_text_domains,
    an_id_that_was_added_to_an_adopted_table_does_not_pass,
    a_suggestion_skips_what_the_new_system_uses,
    a_yearless_id_collides_only_in_the_years_without_a_mapping,
);

fn suppliers(engine: Engine, settings: &str) -> Site {
    let feed = one_feed(
        &format!("mode = \"delta\"\nlabel = \"name\"\n{settings}"),
        "id = { domain = \"s\" }\nname = \"text\"",
    );
    Site::new(engine, &format!("[domains.s]\nleading_zeros = \"ignore\"\n{feed}"), "DE")
}

fn a_padded_country_or_plant_follows_its_country_and_rule(engine: Engine) {
    let fact = |route: &str| {
        one_feed(&format!("kind = \"fact\"\nmode = \"delta\"\ncountry = {route}"), "id = \"text\"\nat = \"text\"")
    };
    let by_plant = fact("{ rule = \"plant\", column = \"at\" }").replace("feeds.t", "feeds.u");
    let site = Site::new(engine, &(fact("{ column = \"at\" }") + by_plant.as_str()), "DE");
    site.load("t", "id,at\n1,FR\u{a0}\n2,\u{200b}fr\n", "").ok().counts("held=2");
    site.load("u", "id,at\n1,01000\u{a0}\n2,1000\t\n", "").ok().counts("held=2");
    site.import("countries", "country\nFR\n", "").ok();
    site.import("rules", "attribute,value,country\nplant,1000,DE\n", "").ok();
    site.expect("SELECT country_code FROM dwh.t UNION ALL SELECT country_code FROM dwh.u", &["FR", "FR", "DE", "DE"]);
    site.import("countries", "country,action\nFR,remove\n", "--accept-warnings").ok();
    site.expect("SELECT id, _causes FROM dwh.t_held", &["1|no_country", "2|no_country"]);
    site.verify();
}

fn ids_that_differ_only_in_case_collide(engine: Engine) {
    let site = suppliers(engine, "");
    site.history("t", "DE", "id,name\nab100,Alder\nčx1,Čakovec\nAB1000,Longer\n", "").ok();
    let answer = site.run("range check s AB100 AB100").exits(1);
    assert_eq!(answer.json["collisions"], 1);
    site.import("ranges", &format!("{RANGE}s,new,AB100,AB100\n"), "").refused(&["collision"]);
    site.load("t", "id,name\nAB100,Alder\nČX1,Birch\nAB10,Cedar\n", "").ok().counts("held=2");
    site.run("explain AB100").ok().says("ab100").says("its number is taken");
    site.run("held same --feed t --value AB100 -m test").ok();
    site.expect("SELECT new_id, old_id FROM ref.mappings", &["AB100|ab100"]);
    site.import("ranges", &format!("{RANGE}s,new,AB100,AB100\n"), "").ok();
    site.import("mappings", &format!("{MAPPING}s,DE,ČX1,ab1000,rekey\n"), "").refused(&["target_in_use"]);
    site.import("mappings", &format!("{MAPPING}s,DE,ČX1,ČX1,main\n"), "").refused(&["unknown_old_id"]);
    site.verify();
}

fn late_history_and_targets_collide_in_any_case(engine: Engine) {
    let site = suppliers(engine, "");
    let long = "aBcDeFgHiJkLmNoPqRsTuVwXyZ";
    site.load("t", &format!("id,name\nAb1,A\nXy2,B\n{long},C\n7,D\n"), "").ok();
    site.history("t", "DE", "id,name\naB1,Old\n", "").refused(&["restates"]);
    site.history("t", "DE", &format!("id,name\naB1,Old\n{},Older\n", long.to_uppercase()), "--accept-warnings").ok();
    site.import("mappings", &format!("{MAPPING}s,DE,7,xY2,rekey\n"), "--accept-warnings").ok();
    site.expect("SELECT id FROM dwh.t_held", &["Ab1", "Xy2", long]);
    site.verify();
}

fn thousands_marks_are_rejected_in_text_domains(engine: Engine) {
    let site = suppliers(engine, "");
    site.history("t", "DE", "id,name\n65934,Alder\n", "").ok();
    site.load("t", "id,name\n\"65,934\",Birch\n65.934,Birch\n001.002,Cedar\n", "")
        .exits(3)
        .counts("inserted=1 rejected=2");
    site.history("t", "DE", "id,name\n\"1,001\",Aspen\n", "").refused(&["invalid"]);
    site.import("mappings", &format!("{MAPPING}s,DE,\"700,001\",65934,\n"), "").refused(&["invalid"]);
    let trusting = suppliers(engine, "read = { trust_ids = true }");
    trusting.load("t", "id,name\n100.200,Birch\n", "").ok().counts("inserted=1");
}

fn an_id_that_was_added_to_an_adopted_table_does_not_pass(engine: Engine) {
    let site = suppliers(engine, "");
    site.db.sql("CREATE TABLE kreditor (id text PRIMARY KEY, name text)");
    site.db.sql("INSERT INTO kreditor VALUES ('1001', 'Aspen')");
    site.run("history adopt t kreditor --country DE").ok();
    site.db.sql("INSERT INTO kreditor VALUES ('1002', 'Alder'), ('ab1', 'Beech'), ('1003', 'Cedar')");
    site.db.sql("INSERT INTO kreditor VALUES ('0077', 'Gum'), ('h3 ', 'Hazel')");
    site.import("mappings", &format!("{MAPPING}s,DE,1,1001,\ns,DE,1003,9,rekey\n"), "").ok();
    site.load("t", "id,name\n1,Aspen AG\n2000,Elm\n1003,Fir\n", "").ok();
    site.load("t", "id,name\n1002,Birch\n", "").exits(1).says("1002 has been added to").says("history adopt t");
    site.load("t", "id,name\nAB1,Birch\n", "").exits(1).says("ab1 has been added");
    site.load("t", "id,name\n77,Birch\n", "").exits(1).says("77 has been added");
    site.load("t", "id,name\nh3,Birch\n", "").exits(1).says("h3 has been added");
    site.import("mappings", "domain,country,new_id,action\ns,DE,1003,remove\n", "--accept-warnings")
        .exits(1)
        .says("1003 has been added");
    site.run("history adopt t kreditor --country DE --accept-warnings").ok();
    site.load("t", "id,name\n1002,Birch\n", "").ok().counts("held=1");
    site.verify();
}

fn a_suggestion_skips_what_the_new_system_uses(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.load("supplier", "id,name\n700000,A\n700030,B\n7000300,Longer\n", "").ok();
    site.load("purchase", "doc,supplier,plant,day,amount\n9,700100,1000,2026-01-05,1\n", "").ok().counts("held=1");
    site.import("mappings", &format!("{MAPPING}supplier,DE,700060,1001,\n"), "").ok();
    assert_eq!(site.run("range suggest supplier --size 50 --from 700000").ok().json["from"], "700101");
    assert_eq!(site.run("range suggest supplier --size 29 --from 700000").ok().json["from"], "700001");
    for (bounds, in_use) in [("700000 700049", 2), ("700000 700100", 4), ("99999 7000300", 5)] {
        let answer = site.run(&format!("range check supplier {bounds}")).ok().json;
        assert_eq!((&answer["verdict"], &answer["in_use"]), (&"free".into(), &in_use.into()), "{bounds}");
    }
}

fn a_yearless_id_collides_only_in_the_years_without_a_mapping(engine: Engine) {
    let site = Site::new(engine, "[domains.d]\nleading_zeros = \"ignore\"\nyearly = true\n", "DE");
    site.run(&format!("history ids d {} --country DE", site.write("ids.csv", "id\n100\n"))).ok();
    site.import("mappings", "domain,country,year,new_id,old_id,role\nd,DE,2026,100,900000,rekey\n", "").ok();
    let range =
        |years: &str| site.import("ranges", &format!("domain,name,from,to,from_year,to_year\nd,r,1,999,{years}\n"), "");
    for years in ["2026,2027", "2026,", ",2026"] {
        range(years).refused(&["collision"]);
    }
    range("2026,2026").ok();
    site.import("mappings", "domain,country,year,new_id,action\nd,DE,2026,100,remove\n", "").refused(&["collision"]);
}
