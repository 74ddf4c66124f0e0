//! What stands above every screen: the workspace, the database and the user, and the tabs.

use ratatui::layout::{Position, Rect};

use crate::backend::Workspace;
use crate::tui::render::canvas::{Canvas, padded, split_bottom, split_left};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;

/// The tabs in their widest form, with their counts.
const ALL_TABS: usize = 110;
const LONGEST_NAME: usize = 24;

pub struct Header {
    workspace: String,
    database: String,
    tabs: Vec<Rect>,
}

/// How much a tab that is not the active one shows. Each form has its key.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum TabForm {
    Key,
    Tight,
    Spaced,
    Counted,
}

impl Header {
    pub fn of(workspace: &Workspace) -> Self {
        let folder = std::path::absolute(workspace.folder().join(".")).unwrap_or_default();
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let short = |name: &str| text::cut(&text::safe(name), LONGEST_NAME);
        Self { workspace: short(&name), database: short(&workspace.database_in_brief()), tabs: Vec::new() }
    }

    fn names(&self, cx: &Context) -> StyledLine {
        let catalog = &cx.catalog;
        let role = [
            (catalog.read_only, " · read-only"),
            (catalog.needs_apply, " · no writes until the set-up is applied"),
            (catalog.approval, " · commits need approval"),
        ];
        StyledLine::of(Slot::Heading, &self.workspace)
            .and(Slot::Muted, format!(" ({}) · ", self.database))
            .and(Slot::Text, &catalog.user)
            .and(Slot::Warning, role.into_iter().find(|(holds, _)| *holds).map_or("", |(_, words)| words))
    }

    /// One row where the tabs fit beside the names.
    pub fn height(&self, cx: &Context, width: u16) -> usize {
        if width >= 150 && self.names(cx).width() + ALL_TABS + 2 <= width.into() { 1 } else { 2 }
    }

    /// Each tab is a title with its count.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, tabs: &[(&str, u64)], active: usize, cx: &Context) {
        let (top, mut row) = split_bottom(area, 1);
        let mut room = padded(top);
        if top.is_empty() {
            (room, row) = split_left(row, usize::from(row.width).saturating_sub(ALL_TABS));
            room = padded(room);
        }
        let mut counts = StyledLine::default();
        if self.draw_tabs(canvas, row, tabs, active) < TabForm::Counted {
            for (title, count) in tabs.iter().filter(|(_, count)| *count > 0) {
                counts = counts.and(Slot::Muted, format!("  {title} ")).and(Slot::Warning, badge(*count));
            }
        }
        let names = self.names(cx);
        let whole = StyledLine::of(Slot::Active, "keybridge").and(Slot::Muted, " · ").then(names.clone());
        let fits = |line: &StyledLine| line.width() + counts.width() <= room.width.into();
        if fits(&names) {
            canvas.line_right(room, &counts);
        }
        canvas.line(room, if fits(&whole) { &whole } else { &names });
    }

    /// In the widest form that fits, which it returns.
    fn draw_tabs(&mut self, canvas: &mut Canvas, row: Rect, tabs: &[(&str, u64)], active: usize) -> TabForm {
        let labels = |form: TabForm| -> Vec<StyledLine> {
            let label = |(index, &(title, count)): (usize, &(&str, u64))| {
                let key = ((index + 1) % 10).to_string();
                let count =
                    if count > 0 && form == TabForm::Counted { format!(" {}", badge(count)) } else { String::new() };
                match form {
                    _ if index == active => StyledLine::of(Slot::Heading, format!("[{key} {title}{count}]")),
                    TabForm::Key => StyledLine::of(Slot::Key, key),
                    TabForm::Tight => StyledLine::of(Slot::Key, key).and(Slot::Text, title),
                    _ => StyledLine::key_hint(&key, title).and(Slot::Warning, count),
                }
            };
            tabs.iter().enumerate().map(label).collect()
        };
        let gap = |form| if form >= TabForm::Spaced { 2 } else { 1 };
        let needed = |form| labels(form).iter().map(|label| label.width() + gap(form)).sum::<usize>() - gap(form);
        let forms = [TabForm::Counted, TabForm::Spaced, TabForm::Tight];
        let form = forms.into_iter().find(|form| needed(*form) <= row.width.into()).unwrap_or(TabForm::Key);
        let mut rest = split_left(row, usize::from(needed(form) < row.width.into())).1;
        self.tabs.clear();
        for (index, label) in labels(form).iter().enumerate() {
            let (tab, after) = split_left(rest, label.width());
            canvas.line(tab, label);
            if index == active {
                canvas.tint(tab, Slot::CursorRow);
            }
            self.tabs.push(tab);
            rest = split_left(after, gap(form)).1;
        }
        form
    }

    pub fn screen_at(&self, at: Position) -> Option<usize> {
        self.tabs.iter().position(|tab| tab.contains(at))
    }
}

/// A count in at most four columns.
fn badge(count: u64) -> String {
    match count {
        ..10_000 => count.to_string(),
        10_000..1_000_000 => format!("{}k", count / 1000),
        _ => format!("{}M", count / 1_000_000),
    }
}
