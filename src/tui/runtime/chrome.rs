//! What surrounds every screen: the tabs above, the status and the hints below.

use ratatui::layout::{Position, Rect};

use crate::backend::Progress;
use crate::error::Error;
use crate::model::words::{counted, grouped};
use crate::tui::commands::{Command, key_for};
use crate::tui::jobs::ProgressReport;
use crate::tui::render::canvas::Canvas;
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::state::loading::Loading;
use crate::tui::widgets::progress;

#[derive(Default)]
pub struct Header {
    tabs: Vec<Rect>,
}

/// What a tab shows of its key and its title.
#[derive(Clone, Copy, PartialEq)]
enum TabForm {
    Both,
    Title,
    Key,
}

/// The header's forms, the widest first: the program's name, the active tab's form, and that of the others.
const FORMS: [(&str, TabForm, TabForm); 5] = [
    (" keybridge ", TabForm::Both, TabForm::Both),
    ("", TabForm::Both, TabForm::Both),
    ("", TabForm::Both, TabForm::Title),
    ("", TabForm::Title, TabForm::Title),
    ("", TabForm::Both, TabForm::Key),
];

impl Header {
    /// Each tab is a title with its count.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, tabs: &[(&str, u64)], active: usize) {
        for (name, own_form, other_form) in FORMS {
            let mut line = StyledLine::of(Slot::Heading, name);
            self.tabs.clear();
            for (index, &(title, count)) in tabs.iter().enumerate() {
                let title = if count > 0 { format!("{title} {}", badge(count)) } else { title.to_owned() };
                let (key, title) = match if index == active { own_form } else { other_form } {
                    TabForm::Both => (format!("{} ", (index + 1) % 10), title),
                    TabForm::Title => (String::new(), title),
                    TabForm::Key => (((index + 1) % 10).to_string(), String::new()),
                };
                let start = line.width();
                line = if index == active {
                    line.and(Slot::Active, format!("[{key}{title}]"))
                } else {
                    line.and(Slot::Text, " ").and(Slot::Key, key).and(Slot::Text, title).and(Slot::Text, " ")
                };
                self.tabs.push(Rect::new(area.x + start as u16, area.y, (line.width() - start) as u16, 1));
            }
            let needed = text::width(line.text().trim_end());
            if needed <= area.width.into() || other_form == TabForm::Key {
                return canvas.line(area, &line);
            }
        }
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

/// The lines above the hints: a lost database, a running load, and a notice or else the draft and the role.
/// `with_keys` is false where a dialog has the keyboard.
pub fn status(cx: &Context, offline: Option<&Error>, with_keys: bool, width: u16) -> Vec<StyledLine> {
    let room = usize::from(width) - 2;
    let mut lines = Vec::new();
    if let Some(error) = offline {
        lines.push(StyledLine::signed(
            Slot::Error,
            '✗',
            format!("No database; trying again. The draft is kept. {error}"),
        ));
    }
    if let Some(loading) = &cx.loading {
        lines.push(loading_line(loading, with_keys, room));
    }
    match &cx.notice {
        Some(notice) => lines.extend(notice.wrapped(room).into_iter().take(3)),
        None => lines.push(draft_and_role(cx, with_keys, room)),
    }
    lines.into_iter().map(|line| StyledLine::plain(" ").then(line)).collect()
}

fn loading_line(loading: &Loading, with_key: bool, room: usize) -> StyledLine {
    let start = StyledLine::of(Slot::Active, format!("Loading {}: ", loading.feed));
    if loading.is_cancelled() {
        return start.and(Slot::Warning, "cancelling…");
    }
    let cancel = if with_key {
        StyledLine::plain("  ").then(StyledLine::key_hint(key_for(Command::CancelLoad), "cancel"))
    } else {
        StyledLine::default()
    };
    let mut report = loading.report();
    if let Some(ProgressReport { progress: Progress::Working { step, .. }, .. }) = &mut report {
        *step = step.trim_end_matches(&format!(" {}", loading.feed)).to_owned();
    }
    let progress = progress::line(report, room.saturating_sub(start.width() + cancel.width()));
    start.then(progress).then(cancel)
}

fn draft_and_role(cx: &Context, with_keys: bool, room: usize) -> StyledLine {
    let mut line = StyledLine::default();
    if !cx.draft.is_empty() {
        line = line.and(Slot::Changed, format!("Draft: {}", counted(cx.draft.entries().len() as u64, "edit")));
        if cx.draft.faulty() > 0 {
            line = line.and(Slot::Error, format!(", {} faulty", grouped(cx.draft.faulty())));
        }
        let keys = [(Command::Review, "review"), (Command::ShowDraft, "show"), (Command::Undo, "undo")];
        if with_keys {
            for (command, word) in keys {
                line = line.and(Slot::Text, "  ").then(StyledLine::key_hint(key_for(command), word));
            }
        }
    }
    let role = match &cx.catalog {
        catalog if catalog.read_only => StyledLine::of(Slot::Warning, format!("{} · read-only", catalog.user)),
        catalog if catalog.needs_apply => StyledLine::of(Slot::Warning, "No writes until `keybridge apply`"),
        catalog if catalog.approval => StyledLine::of(Slot::Muted, format!("{} · commits need approval", catalog.user)),
        catalog => StyledLine::of(Slot::Muted, &catalog.user),
    };
    let gap = room.saturating_sub(line.width() + role.width()).max(2);
    line.and(Slot::Text, " ".repeat(gap)).then(role)
}

/// As many hints as fit, and always the one for help.
pub fn draw_hints<'a>(canvas: &mut Canvas, area: Rect, hints: impl Iterator<Item = (&'a str, &'a str)>, help: &str) {
    let help = StyledLine::key_hint(help, "help").and(Slot::Text, " ");
    let mut line = StyledLine::plain(" ");
    for (key, word) in hints {
        if line.width() + text::width(key) + text::width(word) + 3 + help.width() > usize::from(area.width) {
            break;
        }
        line = line.then(StyledLine::key_hint(key, word)).and(Slot::Text, "  ");
    }
    canvas.line(area, &line);
    canvas.line_right(area, &help);
}
