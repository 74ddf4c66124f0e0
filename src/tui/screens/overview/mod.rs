//! Overview: what needs a steward, and the state of the mappings, the feeds and the held money.
//!
//! The status comes first and alone, so the first screen waits for nothing else. The scans follow, and last month's
//! totals come after all of them. `needs` makes the list, `panels` the other panels' lines, and `draw` lays them out.

mod draw;
mod needs;
mod panels;

use chrono::Months;
use ratatui::layout::{Position, Rect};

use self::needs::Target;
use super::screen::Screen;
use crate::backend::{
    Backend, Coverage, Dataset, Depth, Offset, Page, Query, ReconcileRequest, Reconciliation, StatusItem, Topic,
    Trends, filter_term,
};
use crate::error::{ErrorKind, Result};
use crate::model::types::FeedName;
use crate::model::value::Text;
use crate::tui::commands::{Command, Scope};
use crate::tui::dialogs::Reader;
use crate::tui::jobs::Fetch;
use crate::tui::render::canvas::Canvas;
use crate::tui::render::text::StyledLine;
use crate::tui::state::context::{Action, Context, View};
use crate::tui::widgets::scroll::moved;

/// Totals are added up unasked for so many rows of all feeds together.
const MOST_RECONCILED: u64 = 100_000;
const CHANGES_SHOWN: usize = 20;

/// Last month's totals.
#[derive(Default)]
struct MonthEnd {
    month: Text,
    proofs: Vec<Reconciliation>,
    /// The feeds that are left to the Totals screen.
    too_large: Vec<FeedName>,
}

#[derive(Default)]
pub struct Overview {
    quick: Fetch<(), Vec<StatusItem>>,
    whole: Fetch<(), Vec<StatusItem>>,
    coverage: Fetch<(), Vec<Coverage>>,
    trends: Fetch<(), (Trends, Page)>,
    month_end: Fetch<(Text, Vec<(FeedName, u64)>), MonthEnd>,
    /// The state of the database in which the steward stopped the checks.
    stopped_at: Option<u64>,
    items: Vec<StatusItem>,
    /// It runs through the needs, and on through the feeds.
    cursor: usize,
    /// Where each line was drawn, with its place for the cursor.
    lines: Vec<(Rect, usize)>,
}

impl Overview {
    fn targets(&self, cx: &Context) -> Vec<Target> {
        let runs = |feed| Target::Rows(Query { filter: filter_term("feed", feed), ..Query::of(Dataset::Runs) });
        let feeds = cx.catalog.feeds.iter().map(|feed| runs(&feed.name));
        self.needs(cx).into_iter().map(|need| need.target).chain(feeds).collect()
    }

    fn is_checking(&self) -> bool {
        self.whole.is_working() || self.coverage.is_working() || self.month_end.is_working()
    }

    fn sync_month_end(&mut self, cx: &mut Context) {
        let is_due = !self.whole.is_working() && !self.coverage.is_working() && !self.trends.is_working();
        let Some((trends, _)) = self.trends.value().filter(|_| is_due && self.stopped_at != Some(cx.jobs.epoch()))
        else {
            return;
        };
        let has_totals = |name: &FeedName| cx.catalog.feeds.iter().any(|feed| feed.name == *name && feed.has_totals);
        let feeds = trends.feeds.iter().filter(|trend| trend.size > 0 && has_totals(&trend.feed));
        let feeds = feeds.map(|trend| (trend.feed.clone(), trend.size)).collect();
        let month = (cx.workspace.now() - Months::new(1)).format("%Y-%m").to_string().into();
        self.month_end.want(&mut cx.jobs, (month, feeds), |backend, (month, feeds)| month_end(backend, month, feeds));
    }
}

fn month_end(backend: &mut Backend, month: &Text, sizes: &[(FeedName, u64)]) -> Result<MonthEnd> {
    let (mut found, mut left) = (MonthEnd { month: month.clone(), ..MonthEnd::default() }, MOST_RECONCILED);
    for (feed, size) in sizes {
        if *size > left {
            found.too_large.push(feed.clone());
            continue;
        }
        left -= size;
        match backend.reconcile(&ReconcileRequest {
            feed: feed.clone(),
            month: Some(month.clone()),
            ..Default::default()
        }) {
            Ok(proof) => found.proofs.push(proof),
            // A feed without a date has no months.
            Err(error) if error.kind == ErrorKind::Usage => {}
            Err(error) => return Err(error),
        }
    }
    Ok(found)
}

impl Screen for Overview {
    fn title(&self) -> &'static str {
        "Overview"
    }

    fn about(&self) -> &'static str {
        "What needs you stands first: runs that failed, late files, held rows, proposals, matches, and ranges that \
         collide or are nearly full. Beside each feed, a bar for each recent run shows the rows that it read. Mapped is \
         the share of each country's historic IDs and money that has a mapping. Held money is what is held now, by the \
         day since which it waits; the first bar also has all that is older."
    }

    fn click(&mut self, at: Position) {
        self.cursor = self.lines.iter().find(|(line, _)| line.contains(at)).map_or(self.cursor, |(_, place)| *place);
    }
}

impl View for Overview {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::Overview]
    }

    fn obstacle(&self, command: Command, cx: &Context) -> Option<&'static str> {
        match command {
            Command::Enter if self.items.is_empty() && cx.catalog.feeds.is_empty() => Some("There is nothing here yet"),
            Command::Back if !self.is_checking() => Some("No check is running; q quits"),
            _ => None,
        }
    }

    fn must_wait(&self, command: Option<Command>, _cx: &Context) -> bool {
        command.is_some_and(Command::needs_list) && self.quick.is_pending()
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        let targets = self.targets(cx);
        match (command, targets.get(self.cursor)) {
            (Command::Enter, Some(Target::Rows(query))) => cx.show(query.clone()),
            (Command::Enter, Some(Target::Screen(screen))) => cx.actions.push(Action::GoTo(*screen)),
            (Command::Enter, Some(Target::Late(text))) => {
                let advice = "Ask its sender for the file. On Loads, the Files view shows whether one has come that \
                    is not loaded yet.";
                let lines = vec![StyledLine::plain(text), StyledLine::default(), StyledLine::plain(advice)];
                cx.open(Reader::new("A delivery is late", lines));
            }
            (Command::Inspect, _) => cx.open(Reader::new("Overview", self.in_full())),
            (Command::Back, _) => {
                self.whole.stop();
                self.coverage.stop();
                self.month_end.stop();
                self.stopped_at = Some(cx.jobs.epoch());
            }
            _ => {
                let target = moved(self.cursor as u64, command, 10, targets.len().saturating_sub(1) as u64);
                self.cursor = target.map_or(self.cursor, |target| target as usize);
            }
        }
    }

    fn paste(&mut self, text: &str, cx: &mut Context) {
        super::editing::paste(None, text, cx);
    }

    fn sync(&mut self, cx: &mut Context) {
        let mut has_news = self.quick.want(&mut cx.jobs, (), |backend, ()| backend.status(Depth::FirstHits));
        if !self.quick.is_working() {
            self.trends.want(&mut cx.jobs, (), |backend, ()| {
                Ok((
                    backend.trends()?,
                    backend.page(&Query::of(Dataset::Changes), Offset::FromStart(0), CHANGES_SHOWN)?,
                ))
            });
            has_news |= self.whole.want(&mut cx.jobs, (), |backend, ()| backend.status(Depth::Whole));
            self.coverage.want(&mut cx.jobs, (), |backend, ()| backend.coverage());
            self.sync_month_end(cx);
        }
        if has_news {
            // What only the scan finds stays in place until the next scan has ended.
            let scanned = self.whole.value().into_iter().flatten();
            let scanned = scanned.filter(|item| matches!(item.topic, Topic::Ids | Topic::Ranges));
            self.items = self.quick.value().into_iter().flatten().chain(scanned).cloned().collect();
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, cx: &Context) {
        self.draw_all(canvas, area, cx);
    }
}
