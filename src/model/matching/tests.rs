use super::*;
use crate::model::mapping::Role;
use crate::progress::Watch;

/// Each record is its cells, parted by `|`.
fn records(columns: &str, old: &[&str], new: &[&str]) -> Records {
    let mut records = Records::new(columns.split('|').map(Into::into).collect(), Some(0));
    for record in old {
        records.push_old(&record.split('|').collect::<Vec<_>>());
    }
    for record in new {
        records.push_new(&record.split('|').collect::<Vec<_>>());
    }
    records
}

fn study(records: Records) -> Study {
    Study::new(records, &Watch::default()).unwrap()
}

fn pairs(study: &Study) -> Vec<(u32, u32)> {
    study.matches().iter().map(|found| (found.old, found.new)).collect()
}

fn sure(study: &Study) -> Vec<(u32, u32)> {
    study.matches().iter().filter(|found| found.sure).map(|found| (found.old, found.new)).collect()
}

/// Adds forty firms that are the same on both sides.
fn among_others(mut records: Records) -> Records {
    for (n, tree) in "Aspen Beech Cedar Elder Hazel Juniper Larch Maple Olive Poplar".split(' ').enumerate() {
        for (m, trade) in ["Foods", "Tools", "Paper", "Glass"].iter().enumerate() {
            let firm =
                [format!("{tree} {trade}"), "Kiel".into(), format!("DE{}", 100_000_007 + n * 77_773 + m * 3_000_017)];
            records.push_old(&firm);
            records.push_new(&firm);
        }
    }
    records
}

#[test]
fn order_accents_forms_abbreviations_and_slips_hide_no_match() {
    let old = ["Müller Getränke GmbH", "Šarić Veleprodaja d.o.o.", "Nordlicht Logistik AG", "Cyber-shot DSC-W120"];
    let new = ["Cybershot DSCW120", "Nordlcht Logistik", "SARIC Velepr.", "GETRAENKE MUELLER KG"];
    assert_eq!(pairs(&study(records("name", &old, &new))), [(0, 3), (1, 2), (2, 1), (3, 0)]);
}

#[test]
fn another_size_or_model_number_is_another_article() {
    let old = ["Alder Cola 0,5l", "Alder Cola 1l", "Rowan Shirt blue XL", "Yew Kettle WK-200"];
    let new = ["ALDER COLA 500 ml", "Alder Cola 1,5 l", "Rowan Shirt blue S", "Yew Kettle WK-300"];
    assert_eq!(pairs(&study(records("name", &old, &new))), [(0, 0)]);
}

#[test]
fn a_vat_number_finds_a_renamed_firm_and_unmasks_a_namesake() {
    let old = ["Kranich Bau KG|Hof|DE833333337", "Nordlicht Logistik AG|Ulm|DE822222228"];
    let new = ["Walnut Holding|Hof|DE833333337", "Nordlicht Logistik AG|Bonn|DE954761302"];
    let study = study(among_others(records("name|city|vat", &old, &new)));
    assert!(pairs(&study).contains(&(0, 0)) && !pairs(&study).contains(&(1, 1)));
    assert_eq!(sure(&study).iter().filter(|(old, _)| *old >= 2).count(), 40);
    let namesake = study.compare(1, 1);
    assert!(namesake.doubtful);
    assert!(namesake.reasons.iter().any(|reason| reason.to_string() == "vat differs" && reason.weight < 0.0));
}

#[test]
fn two_old_records_of_one_new_one_are_a_merge() {
    let old = ["KRANICH BAU Ost|Hof|DE833333337", "Kranich Bau KG|Hof|DE833333337"];
    let study = study(among_others(records("name|city|vat", &old, &["Kranich Bau GmbH|Hof|DE833333337"])));
    let roles: Vec<_> = study.matches()[..2].iter().map(|found| (found.new, found.role)).collect();
    assert_eq!(roles, [(0, Role::Alias), (0, Role::Main)]);
}

#[test]
fn a_near_tie_is_never_sure() {
    let new = ["Rowan Wines|Ulm|", "Rowan Wines GmbH|Ulm|"];
    let study = study(among_others(records("name|city|vat", &["Rowan Wines|Ulm|"], &new)));
    assert!(!sure(&study).iter().any(|(old, _)| *old == 0));
    assert_eq!(study.candidates(0).iter().take(2).map(|found| found.new).collect::<Vec<_>>(), [0, 1]);
}

#[test]
fn what_a_steward_has_decided_is_not_offered() {
    let firms = ["Rowan Wines", "Alder Packaging", "Spruce Mills", "Willow Dairy"];
    let mut records = records("name", &firms, &firms);
    records.mapped(0, 0);
    records.rejected(1, 1);
    records.close(2);
    let study = study(records);
    assert_eq!(pairs(&study), [(3, 3)]);
    assert!(study.candidates(1).iter().all(|found| found.new != 1));
}

#[test]
fn names_alone_tell_a_doubtful_mapping() {
    let old = ["JADRAN VINO d.o.o.", "Beech Tools", "Store 12", "Alder Packaging", "", "Yew"];
    let new = ["Jadran-Vino", "Beech Tools GmbH & Co. KG", "Store 13", "Alder Logistics", "Maple", "Oak"];
    let study = study(records("name", &old, &new));
    let doubtful: Vec<_> = (0..6).map(|at| study.compare(at, at).doubtful).collect();
    assert_eq!(doubtful, [false, false, true, true, false, true]);
}

#[test]
fn a_search_that_is_cut_short_is_counted_and_never_sure() {
    let study = study(records("name", &["Sundry"], &vec!["Sundry"; 81_000]));
    assert_eq!((study.crowded(), sure(&study)), (1, vec![]));
}

#[test]
fn empty_sides_and_odd_cells_give_no_match() {
    let long = "1x".repeat(5_000);
    for (old, new) in [
        (&[][..], &["A"][..]),
        (&["A"], &[]),
        (&["", "🙂 .", &long], &["-", "", "1,2,3 99999999999999999999999999.5 kg"]),
    ] {
        assert_eq!(pairs(&study(records("name", old, new))), []);
    }
    let mut without_columns = Records::new(Vec::new(), None);
    without_columns.push_old(&["A"]);
    without_columns.push_new(&["A"]);
    assert!(!study(without_columns).compare(0, 0).doubtful);
}

#[test]
fn a_shared_code_matches_records_without_names() {
    let study =
        study(records("name|ean", &["|4006381333931", "|5901234123457"], &["|9780201379624", "|4006381333931"]));
    assert_eq!(pairs(&study), [(0, 1)]);
}

#[test]
fn what_only_looks_alike_is_never_sure() {
    for (old, new) in [
        ("Alder Joghurt Erdbeere 150 g|Kiel|", "Alder Joghurt Kirsche 150 g|Kiel|"),
        ("Alder Cola 1 l|Kiel|", "Alder Cola light 1 l|Kiel|"),
        ("Alder Mayonnaise 500 g|Kiel|", "Alder Mayonnaise 500 ml|Kiel|"),
        ("Alder Nüsse gesalzen|Kiel|", "Alder Nüsse ungesalzen|Kiel|"),
        ("Alder Batterie AA|Kiel|", "Alder Batterie AAA|Kiel|"),
        ("Alder Phone SM-A546 128GB|Kiel|", "Alder Phone SM-A546 256GB|Kiel|"),
        ("Alder Sprudel 0,5l|Kiel|", "Alder Sprudel 6x0,5l|Kiel|"),
        ("Alder Windeln 4x6|Kiel|", "Alder Windeln 6x4|Kiel|"),
        ("Alder Schraube 4x40|Kiel|", "Alder Schraube 44x0|Kiel|"),
        ("Alder Hose S|Kiel|", "Alder Hose Schwarz XL|Kiel|"),
        ("Alder Mehl 1.000 g|Kiel|", "Alder Mehl 1 g|Kiel|"),
        ("Alder Paper|Kiel|", "Alder Paper|Ulm|"),
        ("Alder Bakery|Kiel|n/a", "Alder Bakery North|Kiel|n/a"),
        ("Alder Frozen|Kiel|DE811111119", "Alder Brewery|Kiel|DE811111119"),
    ] {
        let study = study(among_others(records("name|city|vat", &[old], &[new])));
        assert!(!sure(&study).contains(&(0, 0)), "{old} and {new}");
        assert_eq!(sure(&study).len(), 40);
    }
}
