//! Draft: the uncommitted edits, a grid per steward table, with the faulty rows first.

use std::num::NonZeroUsize;
use std::sync::Arc;

use ratatui::layout::Rect;
use strum::VariantArray;

use super::grid_screen::GridScreen;
use crate::backend::{Dataset, GridColumn, Page};
use crate::error::Result;
use crate::model::steward::StewardTable;
use crate::model::value::{Row, Text, Type};
use crate::model::words::{counted, grouped, heading};
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::dialogs::{self, EditedRow, SetColumn};
use crate::tui::draft::{DraftedEdit, DraftedEdits, EditState, Faults};
use crate::tui::jobs::Fetch;
use crate::tui::render::canvas::{Canvas, padded, split_top};
use crate::tui::render::hints::for_the_screen;
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Action, Context};
use crate::tui::widgets::browser::Browser;
use crate::tui::widgets::grid::{Grid, GridRow, GridSpec, UNREADABLE};

const ROWS: GridSpec = GridSpec {
    scopes: &[Scope::Draft],
    empty: "Nothing is drafted for this table. Edits, pastes and imports collect here until you commit them.",
    mark: |row| Some(row.parsed("state").map_or(UNREADABLE, EditState::mark)),
    note: Some(|row| {
        Ok(match (row.get("problem"), row.get("before")) {
            ("", "") => StyledLine::default(),
            ("", before) => StyledLine::of(Slot::Muted, "Before: ").and(Slot::Text, before),
            (problem, _) => StyledLine::signed(Slot::Error, '✗', problem),
        })
    }),
    ..GridSpec::PLAIN
};

/// A page per steward table, and how many rows are in each state.
struct Listing {
    pages: Vec<Arc<Page>>,
    counts: Vec<(EditState, usize)>,
}

#[derive(Default)]
pub struct DraftRows {
    listing: Fetch<(u64, u64), Listing>,
    /// The draft's version in the grids.
    shown: Option<u64>,
}

impl GridScreen for DraftRows {
    const TITLE: &'static str = "Draft";
    const ABOUT: &'static str = "Your edits, which nobody else sees until you commit them: + new, ~ changed, - removed, = the \
        same as stored, ✗ faulty. Faulty rows stand first. The draft is saved as you work, and comes back after a crash.";
    const ESC_LEAVES: bool = true;

    fn tabs() -> Vec<Grid> {
        StewardTable::ALL
            .iter()
            .map(|table| Grid::new(table.into_str(), Dataset::Given(Arc::default()), &ROWS))
            .collect()
    }

    fn obstacle(&self, command: Command, _grid: &Grid, cx: &Context) -> Option<&'static str> {
        let outdated = self.shown != Some(cx.draft.version());
        (matches!(command, Command::Edit | Command::Remove) && outdated).then_some("The draft is still being checked")
    }

    fn is_listing(&self, cx: &Context) -> bool {
        self.shown != Some(cx.draft.version()) && (cx.draft.is_checking() || self.listing.is_working())
    }

    fn run(&mut self, command: Command, browser: &mut Browser, cx: &mut Context) {
        match (command, browser.grid().current()) {
            (Command::Back, _) => cx.actions.push(Action::LeaveDraft),
            (Command::Edit, _) if browser.grid().has_selection() => {
                let grid = browser.grid();
                let drafted = |row| Ok(EditedRow::drafted(place_in_draft(row)?, cx));
                match grid.chosen().iter().map(drafted).collect::<Result<Vec<_>>>() {
                    Ok(rows) => {
                        let column = grid.column().map_or("", |column| &column.name);
                        let form = SetColumn::new(StewardTable::ALL[browser.active()], rows, column, cx);
                        cx.open(form);
                    }
                    Err(error) => cx.fail(&error),
                }
            }
            (Command::Edit, Some(row)) => match place_in_draft(&row) {
                Ok(place) => dialogs::edit_row(EditedRow::drafted(place, cx), cx),
                Err(error) => cx.fail(&error),
            },
            (Command::Remove, _) => {
                let places: Vec<usize> = match browser.grid().chosen().iter().map(place_in_draft).collect() {
                    Ok(places) => places,
                    Err(error) => return cx.fail(&error),
                };
                cx.draft.replace(&places, Vec::<DraftedEdit>::new());
                cx.tell(format!(
                    "{} dropped. {} undoes it",
                    counted(places.len() as u64, "row"),
                    key_for(Command::Undo)
                ));
            }
            _ => {}
        }
    }

    /// An old filter would hide rows that are about to be committed.
    fn opened(&mut self, browser: &mut Browser) {
        browser.tabs_mut().iter_mut().for_each(|grid| grid.set_filter(""));
    }

    fn sync(&mut self, browser: &mut Browser, cx: &mut Context) {
        // Rows would jump twice if they were listed before it is known which are faulty.
        if cx.draft.is_checking() {
            return;
        }
        let entries = cx.draft.entries().clone();
        let faults = cx.draft.faults();
        let arrived = self.listing.want(&mut cx.jobs, cx.draft.stamp(), move |_, _| Ok(list(&entries, &faults)));
        let Some(((version, _), listing)) = self.listing.last().filter(|_| arrived) else { return };
        for ((grid, page), table) in browser.tabs_mut().iter_mut().zip(&listing.pages).zip(StewardTable::ALL) {
            grid.set_dataset(Dataset::Given(page.clone()));
            grid.title = if page.rows.is_empty() {
                table.into_str().into()
            } else {
                format!("{} {}", table.into_str(), grouped(page.rows.len()))
            };
        }
        let newest = cx
            .draft
            .entries()
            .last()
            .map(|entry| &entry.edit)
            .filter(|edit| edit.line.is_some() || listing.pages[browser.active()].rows.is_empty());
        if let Some(edit) = newest.filter(|_| self.shown != Some(*version)) {
            browser.switch_to(edit.table as usize);
        }
        self.shown = Some(*version);
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, browser: &mut Browser, cx: &Context) {
        let (summary, rest) = split_top(area, 1);
        let mut line = StyledLine::of(Slot::Active, "[Draft]");
        match self.listing.value().filter(|_| self.shown == Some(cx.draft.version())) {
            Some(listing) => {
                for (state, count) in listing.counts.iter().filter(|(_, count)| *count > 0) {
                    let (sign, slot) = state.mark();
                    line = line.and(slot, format!("  {sign} {} {state}", grouped(count)));
                }
            }
            None => line = line.and(Slot::Muted, "  checking…"),
        }
        let advice = StyledLine::of(Slot::Muted, "Select rows, and e mends them all");
        if cx.draft.faulty() > 1 && line.width() + advice.width() < padded(summary).width.into() {
            canvas.line_right(padded(summary), &advice);
        }
        canvas.line(padded(summary), &line);
        browser.draw(canvas, rest, cx);
    }
}

/// The column `edit` counts from 1.
fn place_in_draft(row: &GridRow) -> Result<usize> {
    Ok(row.parsed::<NonZeroUsize>("edit")?.get() - 1)
}

fn list(entries: &DraftedEdits, faults: &Faults) -> Listing {
    let states: Vec<EditState> = entries
        .iter()
        .enumerate()
        .map(|(place, entry)| EditState::of(&entry.edit, faults.contains_key(&place)))
        .collect();
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by_key(|place| states[*place]);
    let row = |place: &usize| -> Row {
        let edit = &entries[*place].edit;
        let problem = faults.get(place).map(|fault| match fault.hint.as_deref().map(for_the_screen) {
            Some(hint) if !hint.is_empty() => format!("{} ({hint})", fault.message),
            _ => fault.message.clone(),
        });
        let changed = edit.before.iter().flatten().zip(edit.after.iter().flatten()).zip(edit.table.columns());
        let before = changed.filter(|((old, new), _)| old != new).map(|((old, _), column)| {
            format!("{} {}", heading(column, std::iter::empty()), if old.is_empty() { "(empty)" } else { old })
        });
        let mut row = vec![
            Text::const_new(states[*place].into()),
            edit.line.map(|line| line.to_string()).unwrap_or_default().into(),
        ];
        row.extend(edit.after.as_ref().or(edit.before.as_ref()).into_iter().flatten().cloned());
        row.extend(
            [problem.unwrap_or_default(), before.collect::<Vec<_>>().join(", "), (place + 1).to_string()]
                .map(Text::from),
        );
        row
    };
    let page = |table: StewardTable| {
        let names = ["state", "line"].iter().chain(table.columns()).chain(&["problem", "before", "edit"]);
        let column = |name: &&str| GridColumn {
            kind: if matches!(*name, "line" | "edit") { Type::Integer } else { Type::Text },
            key: matches!(*name, "state" | "line"),
            ..GridColumn::text(name)
        };
        let rows = order.iter().filter(|place| entries[**place].edit.table == table).map(row).collect();
        Arc::new(Page { columns: names.map(column).collect(), rows })
    };
    let counts = EditState::VARIANTS
        .iter()
        .map(|wanted| (*wanted, states.iter().filter(|state| *state == wanted).count()))
        .collect();
    Listing { pages: StewardTable::ALL.iter().copied().map(page).collect(), counts }
}
