//! Time zones: the abbreviations that follow a time, and `read.zone` for times without one.

use chrono::{Datelike, MappedLocalTime, NaiveDateTime, TimeZone};
use chrono_tz::Tz;

use super::date;
use crate::model::value::{Text, timestamp_text};

/// Minutes east of UTC. CST, CDT, IST, BST and AST are left out, since each names several zones.
pub fn offset_minutes(abbreviation: &str) -> Option<i64> {
    Some(match abbreviation.to_ascii_uppercase().as_str() {
        "HST" => -600,
        "AKST" => -540,
        "PST" | "AKDT" => -480,
        "PDT" | "MST" => -420,
        "MDT" => -360,
        "EST" => -300,
        "EDT" => -240,
        "BRT" => -180,
        "Z" | "UTC" | "GMT" | "WET" => 0,
        "CET" | "MEZ" | "MET" | "WEST" => 60,
        "CEST" | "MESZ" | "MEST" | "EET" | "SAST" => 120,
        "EEST" | "MSK" | "TRT" => 180,
        "SGT" | "HKT" | "AWST" => 480,
        "JST" | "KST" => 540,
        "ACST" => 570,
        "AEST" => 600,
        "ACDT" => 630,
        "AEDT" => 660,
        "NZST" => 720,
        "NZDT" => 780,
        _ => return None,
    })
}

/// Moves the canonical timestamp `value` from `zone` to UTC, unless its `text` has an offset of its own.
pub fn to_utc(value: Text, text: &str, zone: Option<Tz>) -> Result<Text, String> {
    let Some(zone) = zone.filter(|_| !date::has_offset(text)) else { return Ok(value) };
    // The first and last years stand for "always", and would leave the calendar.
    let local = NaiveDateTime::parse_from_str(&value, "%Y-%m-%d %H:%M:%S%.f").ok();
    let Some(local) = local.filter(|local| (2..9999).contains(&local.year())) else { return Ok(value) };
    match zone.from_local_datetime(&local) {
        MappedLocalTime::Single(time) => Ok(timestamp_text(time.naive_utc())),
        MappedLocalTime::Ambiguous(..) => {
            Err(format!("occurs twice in {zone} (read.zone), as the clocks go back; write it with its offset"))
        }
        MappedLocalTime::None => {
            Err(format!("does not exist in {zone} (read.zone), as the clocks skip it; check the time and the zone"))
        }
    }
}
