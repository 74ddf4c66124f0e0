//! The feed that is proposed for a sample file.

use keybridge::read::{ReadOptions, Sample, SapAmounts, TellingLine, propose};

use crate::fixture::*;

fn proposed(content: impl AsRef<[u8]>) -> Sample {
    propose(file(content).path(), &ReadOptions::default()).unwrap()
}

fn columns(sample: &Sample) -> String {
    sample
        .columns
        .iter()
        .map(|column| format!("{}:{}", column.name, column.kind.into_str()))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn types_key_and_label_come_from_the_values() {
    let sample = proposed(
        "Bestellungen;;;;;;;\nStand;31.12.2026;;;;;;\nBeleg;Pos;Name;Größe (m²);Datum;Geändert;Aktiv;2026\n\
         007;10;Müller, A;1,5;20261231;31.12.2026 10:00;true;4006381333931\n\
         007;20;Müller, A;NULL;00000000;;false;4006381333932\n008;10;Groß;2;20260101;;true;\n",
    );
    assert_eq!(
        columns(&sample),
        "beleg:text pos:integer name:text groesse_m:decimal datum:date geaendert:timestamp aktiv:boolean column_2026:text"
    );
    assert_eq!((sample.key, sample.label, sample.rows), (vec!["beleg".into(), "pos".into()], Some("name".into()), 3));
    assert_eq!(sample.read, options("null = ['NULL']\ndecimal = ','"));
}

#[test]
fn names_are_unique_and_ids_are_text() {
    let sample = proposed("Order ID,order-id,名前,x,x,price\n20260101,1,a,1,1,5\n");
    assert_eq!(columns(&sample), "order_id:text order_id_2:text ming_qian:text x:integer x_2:integer price:decimal");
    assert_eq!(sample.columns[1].header, "order-id");
    assert_eq!(sample.columns[4].header, "x#2");
}

#[test]
fn a_currency_without_two_decimals_is_pointed_out() {
    let list = "Table: EKPO\n--------\n|EBELN|WAERS|NETWR|MENGE|\n--------\n|1    |EUR  |10,00|  1,5|\n|2    |JPY  |10,00|  2,5|\n";
    let expected = SapAmounts {
        currency_column: "waers".into(),
        odd_currency: Some("JPY".into()),
        amount_columns: vec!["netwr".into()],
    };
    assert_eq!(proposed(list).sap_amounts, Some(expected.clone()));
    assert_eq!(proposed(list.replace("JPY", "USD")).sap_amounts, Some(SapAmounts { odd_currency: None, ..expected }));
    assert_eq!(proposed("id;unit;netwr\n1;PCE;1,5\n").sap_amounts, None);
    assert_eq!(proposed("id;waers;menge\n1;EUR;1,5\n").sap_amounts, None);
}

#[test]
fn small_and_odd_tables_have_a_header_too() {
    assert_eq!(columns(&proposed("city\nBonn\nKöln\n")), "city:text");
    assert_eq!(columns(&proposed("a;b\n")), "a:text b:text");
    assert_eq!(columns(&proposed("a;b\n1,5;2,5\n1,5;3,5\n")), "a:decimal b:decimal");
    assert_eq!(proposed("a,b\n1.5,\n2.5,\n").key, [""; 0]);
}

#[test]
fn a_file_without_a_header_gets_one() {
    for separator in [";", "\t"] {
        let sample = proposed("18.09.2017;Shop, Wien;-33,87\n19.09.2017;Bar, Graz;-3,5\n".replace(';', separator));
        assert_eq!(columns(&sample), "column_1:date column_2:text column_3:decimal");
        assert_eq!(
            (sample.rows, sample.read),
            (2, options("decimal = ','\nheader = ['column_1', 'column_2', 'column_3']"))
        );
    }
}

#[test]
fn details_above_a_sparse_table_are_no_header() {
    let sample = proposed("Account,Main\nBalance,5\nday,text,out,in\n29991212,a,,\n20260101,b,,\n");
    assert_eq!(columns(&sample), "day:date text:text out:text in:text");
}

#[test]
fn side_notes_and_bare_sums_are_passed_over() {
    let sample = proposed("material,a,b,c,qty,,901\n1,x,x,x,2,,\n2,x,x,x,3,,\n,,,,5,,\n");
    assert_eq!((sample.key, sample.columns[0].kind.into_str()), (vec!["material".into()], "text"));
}

#[test]
fn a_code_page_is_proposed_with_its_most_telling_line() {
    let late = format!("id,name\n1,Müller\n{}2,Bäckerei Groß\n", "1,plain\n".repeat(40_000));
    for content in [windows_1252(&late), gzip(windows_1252(&late))] {
        let sample = proposed(content);
        assert_eq!(sample.read, options("encoding = 'windows-1252'"));
        assert_eq!(sample.telling_line, Some(TellingLine { number: 40_003, text: "2,Bäckerei Groß".into() }));
    }
    for unicode in [late.clone().into_bytes(), utf16(&late)] {
        assert_eq!(proposed(unicode).read, ReadOptions::default());
    }
    let damaged = file(["id,name\n1,Müller Söhne\n".as_bytes(), b"2,caf\xe9\n"].concat());
    mentions(&said(&propose(damaged.path(), &ReadOptions::default()).unwrap_err()), &["line 3", "UTF-8"]);
}

#[test]
fn a_null_text_goes_to_the_columns_that_need_it() {
    let sample = proposed("id,land,name,score\n1,NA,NULL,5\n2,DE,b,NA\n");
    let nulls: Vec<_> = sample.columns.iter().map(|column| column.null.join(" ")).collect();
    assert_eq!(nulls, ["", "", "", "NA"]);
    assert_eq!(sample.read, ReadOptions::default());
}

#[test]
fn facts_get_no_key_that_is_unique_by_chance() {
    let orders =
        proposed("order id,store,day,net,currency\nA1,7,2026-03-01,1.50,EUR\nA2,7,2026-03-02,2.50,EUR\n").facts;
    assert_eq!((orders.key.len(), orders.slice), (0, vec!["store".into(), "day".into()]));
    assert_eq!((orders.amount, orders.currency), (Some("net".into()), Some("currency".into())));
    assert_eq!(proposed("id,net\n1,5\n2,6\n").facts.key, [""; 0]);
    assert_eq!(proposed("id,net\n701,5\n702,6\n").facts.key, ["id"]);
    let items = proposed("vbeln;posnr;fkdat;netwr\n90;10;01.03.2026;5\n90;20;01.03.2026;6\n");
    assert_eq!(items.facts.key, ["vbeln", "posnr", "fkdat"]);
    assert_eq!(items.repeats_of(&["vbeln".into()]), 1);
}

#[test]
fn a_key_may_stand_anywhere_and_holds_no_amount() {
    assert_eq!(proposed("name,a,b,c,d,e,f,sku\nx,1,1,1,1,1,1,K1\ny,1,1,1,1,1,1,K2\n").key, ["sku"]);
    assert_eq!(proposed("city,qty\nUlm,1\nUlm,2\n").key, [""; 0]);
}

#[test]
fn periods_and_cost_centres_are_text_and_zeros_decimal() {
    let sample = proposed("Period;Cost Center;Wrap;Цена\n10.2020;4100;0;1,5\n11.2020;4200;0;2\n");
    assert_eq!(columns(&sample), "period:text cost_center:text wrap:decimal tsena:decimal");
}

#[test]
fn ids_with_a_point_stay_ids() {
    let from_floats = proposed("name,id,posnr,stock\nA,10.0,1.0,5.0\nB,20.0,2.0,6.0\n");
    assert_eq!(columns(&from_floats), "name:text id:integer posnr:integer stock:decimal");
    assert_eq!(from_floats.key, ["id"]);
    let codes = proposed("name,code,invoice,bid\nA,250.1,9.5,1.5\nB,250.10,7.25,2.5\n");
    assert_eq!(columns(&codes), "name:text code:text invoice:decimal bid:decimal");
    assert_eq!(codes.key, ["code"]);
}

#[test]
fn ways_of_writing_are_settled_or_left_open() {
    assert_eq!(proposed("day;net\n03/14/2026;1,5\n").read, options("decimal = ','\ndates = 'mdy'"));
    let open = proposed("day;net\n03/04/2026;1,364\n");
    assert_eq!((open.unclear_date, open.unclear_number), (Some("03/04/2026".into()), Some("1,364".into())));
}

#[test]
fn a_change_log_is_recognised() {
    let log =
        proposed("lifnr,name,op,recordstamp\n7,a,I,2026-03-01 10:00\n7,b,U,2026-03-01 11:00\n").change_log.unwrap();
    assert_eq!((log.key, log.delete, log.stamp), (vec!["lifnr".into()], "D".into(), Some("recordstamp".into())));
}

#[test]
fn a_preamble_may_outnumber_the_rows() {
    let sample = proposed(format!("{}day,item,net\n2026-03-01,Mug,1.5\n", "Filter,none\n".repeat(80)));
    assert_eq!(columns(&sample), "day:date item:text net:decimal");
}

#[test]
fn one_bad_cell_does_not_make_an_amount_text() {
    let rows: String = (1..9).map(|row| format!("{row}.50,{row}\n")).collect();
    let sample = proposed(format!("amount,shelf\n{rows}#REF!,top\n{rows}"));
    assert_eq!(Vec::from_iter(sample.columns.iter().map(|column| column.kind.into_str())), ["decimal", "text"]);
}
