//! An adopted table's values as canonical text, so that they hash as the target gives them back.

use chrono::NaiveTime;
use rust_decimal::Decimal;

use crate::model::id::is_digits;
use crate::model::value::{Text, Type, date_text, decimal_text, parse_date, parse_timestamp, timestamp_text};

/// None for what is no value of this type.
pub fn canonical(kind: Type, cell: &str) -> Option<Text> {
    match kind {
        _ if cell.is_empty() => Some(Text::default()),
        Type::Text => Some(cell.replace('\0', "\u{2400}").into()),
        Type::Integer | Type::Boolean => cell.parse::<i64>().ok().map(|number| number.to_string().into()),
        Type::Decimal => decimal(cell),
        Type::Date => parse_date(cell).map(date_text),
        Type::Timestamp if cell.len() == 10 => parse_date(cell).map(|day| timestamp_text(day.and_time(NaiveTime::MIN))),
        Type::Timestamp => parse_timestamp(cell.trim_end_matches('Z')).map(timestamp_text),
    }
}

/// By its digits, since PostgreSQL's numbers may have more of them than ours.
fn decimal(cell: &str) -> Option<Text> {
    if cell.contains(['e', 'E']) {
        return Decimal::from_scientific(cell).ok().map(decimal_text);
    }
    let digits = cell.strip_prefix(['-', '+']).unwrap_or(cell);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if !is_digits(&format!("{whole}{fraction}")) || whole.len() + fraction.len() == 0 {
        return None;
    }
    let (whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
    let sign = if cell.starts_with('-') && whole.len() + fraction.len() > 0 { "-" } else { "" };
    let point = if fraction.is_empty() { "" } else { "." };
    Some([sign, if whole.is_empty() { "0" } else { whole }, point, fraction].concat().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_has_one_spelling() {
        for (kind, cell, expected) in [
            (Type::Decimal, "012.50", Some("12.5")),
            (Type::Decimal, "-0.00", Some("0")),
            (Type::Decimal, "-.5", Some("-0.5")),
            (Type::Decimal, "1.0e+20", Some("100000000000000000000")),
            (Type::Decimal, "12,5", None),
            (Type::Decimal, "-", None),
            (Type::Timestamp, "2019-05-01", Some("2019-05-01 00:00:00")),
            (Type::Timestamp, "2019-05-01T10:00:00.500Z", Some("2019-05-01 10:00:00.5")),
            (Type::Date, "2019-02-30", None),
            (Type::Date, "infinity", None),
        ] {
            assert_eq!(canonical(kind, cell).as_deref(), expected, "{cell}");
        }
    }
}
