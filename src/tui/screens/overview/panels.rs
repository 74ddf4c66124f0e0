//! The lines of the overview's panels, for the room that each has.

use rust_decimal::prelude::ToPrimitive;

use super::Overview;
use super::needs::{FAILED, NOTED, WAITS};
use crate::backend::{Coverage, Figure, HeldMoney, PastRun, Share};
use crate::model::status::RunStatus;
use crate::model::words::{counted, grouped, money_in};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::chart;
use crate::tui::widgets::grid::GridRow;
use crate::tui::widgets::table::{self, Column, Overflow};

/// A panel that is narrower leaves out its less needed columns.
const ROOMY: usize = 56;

fn muted(text: &str) -> Vec<StyledLine> {
    vec![StyledLine::of(Slot::Muted, text)]
}

fn widest<T: AsRef<str>>(texts: impl Iterator<Item = T>) -> usize {
    texts.map(|text| text::width(text.as_ref())).max().unwrap_or(0)
}

fn percent(share: Share) -> String {
    format!("{}.{}%", share.per_mille() / 10, share.per_mille() % 10)
}

impl Overview {
    /// A line for each feed: its last run, and the rows that its recent runs read.
    pub(super) fn feed_lines(&self, room: usize, cx: &Context) -> Vec<StyledLine> {
        let trends = self.trends.value().map(|(trends, _)| &trends.feeds);
        let names = widest(cx.catalog.feeds.iter().map(|feed| feed.name.as_str())).min(room * 2 / 5);
        let counts = widest(trends.into_iter().flatten().filter_map(|trend| Some(grouped(trend.runs.last()?.read))));
        let today = cx.workspace.now().date().to_string();
        let line = |name: &str| {
            let runs =
                trends.and_then(|trends| trends.iter().find(|trend| trend.feed == name)).map(|trend| &trend.runs);
            let start =
                |(sign, slot)| StyledLine::of(slot, format!("{sign} ")).and(Slot::Text, text::padded(name, names));
            let Some((runs, last)) = runs.and_then(|runs| Some((runs, runs.last()?))) else {
                return start(NOTED).and(Slot::Muted, if runs.is_some() { " never loaded" } else { "" });
            };
            let is_late = self
                .items
                .iter()
                .filter_map(|item| item.late.as_ref())
                .any(|late| late.split('/').next() == Some(name));
            let mark = match last.status {
                RunStatus::Refused | RunStatus::Failed | RunStatus::Interrupted => FAILED,
                _ if is_late || last.rejected > 0 => WAITS,
                RunStatus::Loaded => ('✓', Slot::Good),
                RunStatus::Running | RunStatus::Cancelled | RunStatus::Undone => NOTED,
            };
            let when = if room >= ROOMY {
                0..16
            } else if last.as_of.starts_with(&today) {
                11..16
            } else {
                5..10
            };
            let gap = if room >= ROOMY { "  " } else { " " };
            let line = start(mark)
                .and(Slot::Muted, format!("{gap}{}{gap}", last.as_of.get(when).unwrap_or_default()))
                .and(Slot::Text, text::right_aligned(&grouped(last.read), counts))
                .and(Slot::Muted, if room >= ROOMY { " rows  " } else { " " });
            let bar = |run: &PastRun| {
                let slot = match run.status {
                    RunStatus::Loaded => Slot::History,
                    RunStatus::Refused | RunStatus::Failed | RunStatus::Interrupted => Slot::Error,
                    _ => Slot::Muted,
                };
                (run.read as f64, slot)
            };
            let first = runs.len().saturating_sub(room.saturating_sub(line.width()));
            line.then(chart::columns(&runs[first..].iter().map(bar).collect::<Vec<_>>(), 1, 1).remove(0))
        };
        cx.catalog.feeds.iter().map(|feed| line(&feed.name)).collect()
    }

    /// Where not all fit, the least mapped of those with money come first.
    pub(super) fn mapped_lines(&self, room: usize, height: usize) -> Vec<StyledLine> {
        let mut shown: Vec<&Coverage> = match (self.coverage.error(), self.coverage.value()) {
            (Some(error), _) => return vec![StyledLine::error(error)],
            (_, None) => return muted(if self.coverage.is_working() { "counting…" } else { "" }),
            (_, Some(all)) if all.is_empty() => return muted("No history of masters is imported yet."),
            (_, Some(all)) => all.iter().collect(),
        };
        if shown.len() > height {
            shown.sort_by_key(|coverage| (coverage.money.is_empty(), coverage.ids.per_mille()));
        }
        let domains = widest(shown.iter().take(height).map(|coverage| coverage.domain.as_str())).min(room / 3);
        let rest = |Coverage { ids, money, .. }: &Coverage| {
            let line = StyledLine::plain(format!(" {:>6}", percent(*ids)));
            let money: Vec<_> =
                money.iter().map(|(currency, share)| format!("{:>6} {currency}", percent(*share))).collect();
            if room < ROOMY {
                return line
                    .and(Slot::Muted, if money.is_empty() { "" } else { " " })
                    .and(Slot::Muted, money.join(","));
            }
            line.and(Slot::Muted, format!(" of {:<5}", grouped(ids.whole)))
                .and(Slot::Muted, if money.is_empty() { "" } else { " money " })
                .and(Slot::Text, money.join(","))
        };
        let bar =
            room.saturating_sub(domains + 4 + shown.iter().map(|it| rest(it).width()).max().unwrap_or(0)).clamp(6, 40);
        let line = |coverage: &&Coverage| {
            StyledLine::plain(text::padded(&coverage.domain, domains))
                .and(Slot::Heading, format!(" {} ", coverage.country))
                .then(chart::bar(coverage.ids.per_mille(), bar))
                .then(rest(coverage))
        };
        shown.iter().map(line).collect()
    }

    /// A chart for each feed and currency, as high as the room allows.
    pub(super) fn held_lines(&self, room: usize, height: usize) -> Vec<StyledLine> {
        let held = match (self.trends.error(), self.trends.value()) {
            (Some(error), _) => return vec![StyledLine::error(error)],
            (_, None) => return Vec::new(),
            (_, Some((trends, _))) if trends.held.is_empty() => {
                return vec![StyledLine::signed(Slot::Good, '✓', "No money is held")];
            }
            (_, Some((trends, _))) => &trends.held,
        };
        let total =
            |money: &HeldMoney| format!("{} {}", money_in(money.total, &money.currency), text::cell(&money.currency));
        let (names, totals) =
            (widest(held.iter().map(|money| money.feed.as_str())).min(14), widest(held.iter().map(total)));
        let (before, days) = (names + totals + 4, held[0].by_day.len());
        let (width, high) =
            ((room.saturating_sub(before) / days).max(1), (height.saturating_sub(1) / held.len()).clamp(1, 4));
        let mut lines = Vec::new();
        for money in held {
            // A free line parts high charts.
            lines.extend((high > 1).then(StyledLine::default));
            let high = (high - 1).max(1);
            let by_day = money.by_day.map(|amount| (amount.to_f64().unwrap_or(0.0), Slot::Warning));
            let label = StyledLine::plain(text::padded(&money.feed, names + 2))
                .and(Slot::Heading, text::right_aligned(&total(money), totals));
            for (level, bars) in chart::columns(&by_day, width, high).into_iter().enumerate() {
                let start = if level + 1 == high { label.clone() } else { StyledLine::default() };
                lines.push(start.fitted(before).then(bars));
            }
        }
        if lines.len() < height {
            let axis = format!("{:before$}{:span$}today", "", "30 days or more", span = days * width - "today".len());
            lines.push(StyledLine::of(Slot::Muted, axis));
        }
        lines
    }

    /// What is known of last month's totals; nothing until they are added up.
    pub(super) fn month_line(&self) -> StyledLine {
        let Some(month_end) = self.month_end.current() else {
            return self.month_end.error().map(StyledLine::error).unwrap_or_default();
        };
        let (month, proofs) = (&month_end.month, &month_end.proofs);
        let with_rows = proofs.iter().filter(|proof| !proof.groups.is_empty()).count() as u64;
        let rejected: u64 = proofs.iter().map(|proof| proof.rejected).sum();
        let line = match with_rows {
            _ if proofs.iter().any(|proof| !proof.is_proven()) => {
                return StyledLine::signed(Slot::Error, '✗', format!("{month}: totals differ; 0 shows where"));
            }
            0 if proofs.is_empty() => StyledLine::default(),
            0 => {
                StyledLine::of(Slot::Muted, format!("{month}: no amounts in {}", counted(proofs.len() as u64, "feed")))
            }
            feeds => StyledLine::signed(
                Slot::Good,
                '✓',
                format!("{month}: all that was sent is accounted for in {}", counted(feeds, "feed")),
            ),
        };
        let rest = match &month_end.too_large[..] {
            [] if rejected > 0 => format!("{} rejected", grouped(rejected)),
            [] => return line,
            [feed] => format!("0 adds up {feed}"),
            feeds => format!("0 adds up {} large feeds", feeds.len()),
        };
        let gap = if line.width() > 0 { "; " } else { "" };
        line.and(Slot::Muted, format!("{gap}{rest}"))
    }

    /// Last month's totals, a line for each feed and currency.
    pub(super) fn total_lines(&self, room: usize) -> Vec<StyledLine> {
        let proofs = self.month_end.current().into_iter().flat_map(|month_end| &month_end.proofs);
        let totals: Vec<_> =
            proofs.flat_map(|proof| proof.per_currency().into_iter().map(move |total| (proof, total))).collect();
        if totals.is_empty() {
            return muted(if self.month_end.is_working() {
                "adding up…"
            } else {
                "Totals (0) proves any month of a feed."
            });
        }
        let names = totals.iter().map(|(proof, _)| {
            let (sign, slot) = if proof.is_proven() { ('✓', Slot::Good) } else { FAILED };
            StyledLine::of(slot, format!("{sign} ")).and(Slot::Text, &proof.feed)
        });
        let currencies = totals.iter().map(|(_, total)| StyledLine::plain(&total.key.currency));
        let mut columns = vec![Column::kept("", names), Column::kept("", currencies)];
        for figure in [Figure::Source, Figure::Mended, Figure::Placed, Figure::Held, Figure::Discarded] {
            if figure == Figure::Source || totals.iter().any(|(_, total)| !total.get(figure).is_zero()) {
                let amounts = totals.iter().map(|(_, total)| money_in(total.get(figure), &total.key.currency));
                columns.push(Column { is_kept: false, ..Column::of_numbers(figure.into_str(), amounts) });
            }
        }
        table::lines(columns, room, Overflow::Wrap)
    }

    /// What a small screen has no room for.
    pub(super) fn in_full(&self) -> Vec<StyledLine> {
        let room = 76;
        let held = self.trends.value().map_or(0, |(trends, _)| trends.held.len());
        let sections = [
            ("Historic IDs and money that are mapped", self.mapped_lines(room, usize::MAX)),
            ("Held money, by the day since which it waits", self.held_lines(room, held + 1)),
            ("Last month's totals", [vec![self.month_line()], self.total_lines(room)].concat()),
        ];
        sections
            .map(|(title, lines)| [vec![StyledLine::of(Slot::Heading, title)], lines].concat())
            .join(&StyledLine::default())
    }

    pub(super) fn change_lines(&self, room: usize) -> Vec<StyledLine> {
        let Some((_, page)) = self.trends.value() else { return Vec::new() };
        if page.rows.is_empty() {
            return muted("Nothing is committed yet.");
        }
        let column = |name: &str, slot, most: usize| {
            let cells = page.rows.iter().map(|cells| GridRow { columns: &page.columns, cells }.get(name));
            Column::kept("", cells.map(|cell| StyledLine::of(slot, cell.chars().take(most).collect::<String>())))
        };
        let columns = vec![
            column("at", Slot::Muted, 10),
            column("status", Slot::Muted, 9),
            column("author", Slot::Muted, 200),
            column("summary", Slot::Text, 200),
        ];
        table::lines(columns, room, Overflow::Cut).split_off(1)
    }
}
