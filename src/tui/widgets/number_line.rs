//! A domain's IDs on a line: a lane of history per country, the ranges, and the range being typed.

use crate::backend::{Hit, NumberLine, RangeUse};
use crate::model::types::CountryCode;
use crate::model::words::{counted, grouped};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const LABEL: usize = 4;

/// The range in the form.
pub struct TypedRange<'a> {
    pub bounds: (u128, u128),
    pub label: String,
    pub hits: &'a [Hit],
}

/// How many buckets fit a line of this width.
pub fn buckets(width: u16) -> usize {
    usize::from(width).saturating_sub(LABEL).max(10)
}

/// At most `height` lines: lanes with a collision come first when not all fit.
pub fn lines(line: &NumberLine, typed: Option<&TypedRange>, height: usize) -> Vec<StyledLine> {
    let Some(width) = line.lanes.first().map(|(_, counts)| counts.len()).filter(|width| *width > 0) else {
        return vec![StyledLine::of(Slot::Muted, "No numeric IDs or ranges in this domain yet.")];
    };
    let bucket = |id: u128| {
        let share = id.saturating_sub(line.from) as f64 / (line.to.saturating_sub(line.from) as f64 + 1.0);
        ((share * width as f64) as usize).min(width - 1)
    };
    let hits = typed.map_or(&[][..], |typed| typed.hits);
    let mut lanes: Vec<_> = line.lanes.iter().collect();
    let room = height.saturating_sub(1);
    if lanes.len() > room {
        lanes.sort_by_key(|(country, _)| hits.iter().all(|hit| hit.country != *country));
        lanes.truncate(room);
    }
    let most = line.lanes.iter().flat_map(|(_, counts)| counts).max().copied().unwrap_or(0);
    let lane = |(country, counts): &&(CountryCode, Vec<u64>)| {
        let mut cells = vec![(' ', Slot::Text); width];
        let applies = |range: &&RangeUse| range.countries.is_empty() || range.countries.contains(country);
        for (from, to) in line.ranges.iter().filter(applies).filter_map(|range| range.bounds) {
            cells[bucket(from)..=bucket(to.max(from))].fill(('░', Slot::Range));
        }
        if let Some((from, to)) = typed.map(|typed| typed.bounds) {
            cells[bucket(from)..=bucket(to.max(from))].fill(('▒', Slot::Changed));
        }
        for (cell, count) in cells.iter_mut().zip(counts).filter(|(_, count)| **count > 0) {
            // By logarithm, so that one stray ID is still seen beside a thousand.
            let level = (*count as f64).ln() / (most as f64).ln().max(1.0) * (BARS.len() - 2) as f64;
            *cell = (BARS[level as usize], Slot::History);
        }
        for id in hits.iter().filter(|hit| hit.country == *country).filter_map(|hit| hit.id.parse().ok()) {
            cells[bucket(id)] = ('!', Slot::Error);
        }
        let start = StyledLine::of(Slot::Heading, text::padded(country, LABEL));
        cells.into_iter().fold(start, |line, (sign, slot)| line.and(slot, sign.to_string()))
    };
    let mut lines: Vec<StyledLine> = lanes.iter().map(lane).collect();
    lines.push(axis(line, width, typed.map(|typed| (bucket(typed.bounds.0), typed.label.as_str()))));
    let left = height.saturating_sub(lines.len());
    lines.extend(line.ranges.iter().take(left).map(legend));
    lines
}

/// Both ends of the scale, and the typed bounds under their place.
fn axis(line: &NumberLine, width: usize, typed: Option<(usize, &str)>) -> StyledLine {
    let from = line.from.to_string();
    let to = line.to.to_string();
    let label = typed.map_or_else(String::new, |(_, label)| format!("[{label}]"));
    let start = typed.map_or(width / 2, |(bucket, _)| bucket).min(width.saturating_sub(text::width(&label)));
    let after = width.saturating_sub(start + text::width(&label));
    StyledLine::plain(" ".repeat(LABEL))
        .and(Slot::Muted, text::padded(if from.len() < start { &from } else { "" }, start))
        .and(Slot::Changed, label)
        .and(Slot::Muted, text::right_aligned(if to.len() < after { &to } else { "" }, after))
}

fn legend(range: &RangeUse) -> StyledLine {
    let mut line = StyledLine::plain(" ".repeat(LABEL)).and(Slot::Range, "░ ").and(Slot::Text, &range.name);
    let share = range.bounds.map_or_else(String::new, |(from, to)| {
        let size = to.saturating_sub(from).saturating_add(1);
        format!(" of {}, {:.0}%", grouped(size), range.used as f64 / size as f64 * 100.0)
    });
    line = line.and(Slot::Muted, format!("  {}{share} used", grouped(range.used)));
    if let Some(day) = range.full_on {
        line = line.and(Slot::Muted, format!(", full by {day} at the recent rate"));
    }
    if range.collisions > 0 {
        line = line.and(Slot::Error, format!("  ✗ {}", counted(range.collisions, "collision")));
    }
    line
}
