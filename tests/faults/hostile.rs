//! Names and values that look like SQL, a formula or an escape sequence stay text.

use crate::support::{Engine, RETAIL, Site, one_feed};

on_both_engines!(names_stay_names, values_stay_text, nul_is_refused_with_its_place, long_names_never_merge);

const NASTY: [&str; 6] = ["o'; DROP TABLE x; --", "a\"b", "select", "$1 ? \\", "%_*", "é東 /* x"];

fn in_csv(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

fn names_stay_names(engine: Engine) {
    for name in NASTY {
        let toml = toml::Value::from(name).to_string();
        let definition = format!(
            "schemas = {{ warehouse = {toml}, ods = \"order\", reference = \"group\" }}\n\
             [domains.{toml}]\nleading_zeros = \"ignore\"\nwidth = 5\n\
             [feeds.{toml}]\nkind = \"master\"\nmode = \"full\"\nkey = [{toml}]\nlabel = \"from\"\n\
             country = {{ rule = {toml}, column = \"from\" }}\n\
             columns = {{ {toml} = {{ domain = {toml}, from = \"id\" }}, from = \"text\" }}\n\
             [feeds.table]\nkind = \"fact\"\nmode = \"delta\"\nkey = [\"where\"]\ncountry = \"DE\"\n\
             columns = {{ where = \"text\", {toml} = {{ references = {toml}, from = \"id\", missing = \"infer\" }} }}\n"
        );
        let site = Site::new(engine, &definition, "DE");
        site.write("rows.csv", "id,from,where\n7,x,a\n");
        site.import("rules", &format!("attribute,value,country\n{},x,DE\n", in_csv(name)), "").ok();
        site.run_args(&["history", "import", name, "rows.csv", "--country", "DE"]).ok();
        site.run_args(&["load", name, "rows.csv"]).ok().says("1 held");
        site.load("table", "where,id\na,7\nb,8\n", "").ok().counts("held=1");
        site.run_args(&["held", "same", "--feed", name, "-m", name]).ok();
        site.run_args(&["export", name]).ok().says("DE,00007,x,7,7,DE:7").says("DE,00008,,8,8,DE:8,0,1");
        site.run_args(&["range", "check", name, "1", "9"]).ok();
        for command in ["status", "explain 7", "log", "runs", "rebuild", "verify", "export held", "export log"] {
            site.run(command).ok();
        }
    }
}

fn values_stay_text(engine: Engine) {
    let domain = "[domains.d]\nleading_zeros = \"keep\"\n";
    let settings = "label = \"name\"\ncountry = { rule = \"plant\", column = \"name\" }";
    let site = Site::new(
        engine,
        &(domain.to_owned() + one_feed(settings, "id = { domain = \"d\" }\nname = \"text\"").as_str()),
        "DE",
    );
    let values: Vec<_> = NASTY.into_iter().chain(["\x1b[2J\x1b]0;x\x07", "a\u{9b}2J\rb", "a\x1fb"]).collect();
    let file = |header: &str, line: &dyn Fn(String) -> String| {
        values.iter().fold(format!("{header}\n"), |file, value| file + line(in_csv(value)).as_str() + "\n")
    };
    let rows = file("id,name", &|value| format!("{value},{value}"));
    site.history("t", "DE", &rows, "").ok();
    site.load("t", &rows, "").ok().counts("held=9");
    let mut printed = site.run_args(&["held"]).ok().said;
    site.import("rules", &file("attribute,value,country", &|value| format!("plant,{value},DE")), "").ok();
    for value in &values {
        printed += &site.run_args(&["range", "check", "d", value, value]).exits(1).said;
        printed += &site.run_args(&["held", "same", "--feed", "t", "--value", value, "-m", value]).ok().said;
        printed += &site.run_args(&["explain", value]).ok().said;
        printed += &site.run_args(&["load", value]).exits(2).said;
        printed += &site.run_args(&[value]).exits(2).said;
    }
    printed += &(site.run_args(&["log"]).ok().said
        + site.run_args(&["log", "4"]).ok().said.as_str()
        + site.run_args(&["status"]).ok().said.as_str());
    assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{printed:?}");
    site.expect("SELECT name FROM dwh.t WHERE id_source = id AND id_global = name", &values);
    site.verify();
}

fn nul_is_refused_with_its_place(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.load("supplier", "id,name\n700001,a\0b\n7\0,c\n700003,d\n", "")
        .exits(3)
        .says("NUL")
        .counts("inserted=1 rejected=2");
    site.history("supplier", "DE", "id,name\n5,a\0b\n", "").refused(&["invalid"]).says("\"line\":2");
    site.import("ranges", "domain,name,from,to\nsupplier,a\0b,1,2\n", "").refused(&["invalid"]);
    site.import("mappings", "domain,country,new_id,old_id\nsupplier,DE,7\0,1001\n", "").refused(&["invalid"]);
    site.write("keybridge.toml", RETAIL.replace("name = \"text\"", "\"na\\u0000me\" = \"text\""));
    site.run("apply").exits(2).says("cannot be a name");
    site.write("keybridge.toml", RETAIL);
    site.verify();
}

fn long_names_never_merge(engine: Engine) {
    let site = Site::new(engine, "", "DE");
    let apply = |definition: String| {
        site.write("keybridge.toml", definition);
        site.run("apply")
    };
    let feed = |name: &str| one_feed("", "id = \"text\"").replace("feeds.t", &format!("feeds.\"{name}\""));
    let column = |name: &str| one_feed("", &format!("id = \"text\"\n\"{name}a\" = \"text\"\n\"{name}b\" = \"text\""));
    apply(feed(&"f".repeat(55))).exits(2).says("longer than 54 bytes");
    apply(feed(&"é".repeat(28))).exits(2).says("longer than 54 bytes");
    apply(column(&"c".repeat(63))).exits(2).says("longer than 63 bytes");
    apply(feed("a") + feed("a_versions").as_str()).exits(2).says("clashes");
    apply(feed("a") + feed("A").as_str()).exits(2).says("clashes");
    apply(feed(&("f".repeat(53) + "a")) + feed(&("f".repeat(53) + "b")).as_str() + column(&"c".repeat(62)).as_str())
        .ok();
    site.load("t", &format!("id,{0}a,{0}b\n1,x,y\n", "c".repeat(62)), "").ok();
    site.expect(&format!("SELECT {0}a, {0}b FROM dwh.t", "c".repeat(62)), &["x|y"]);
}
