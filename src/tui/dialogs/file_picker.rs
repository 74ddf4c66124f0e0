//! Picks a file by browsing, or by typing or pasting its path.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};

use ratatui::layout::Rect;

use crate::error::{Error, Result};
use crate::model::words::grouped;
use crate::tui::commands::{Command, Scope};
use crate::tui::jobs::Fetch;
use crate::tui::keys::Key;
use crate::tui::render::canvas::{Canvas, split_top};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::input::TextInput;
use crate::tui::widgets::list::draw_prompt;
use crate::tui::widgets::scroll::Cursor;

type Picked = Box<dyn FnOnce(PathBuf, &mut Context)>;

struct FolderItem {
    name: String,
    /// None for a folder.
    bytes: Option<u64>,
}

pub struct FilePicker {
    title: String,
    /// Relative to the workspace's folder, or whole.
    path: TextInput,
    listing: Fetch<PathBuf, Vec<FolderItem>>,
    cursor: Cursor,
    picked: Option<Picked>,
}

impl FilePicker {
    pub fn new(title: String, picked: impl FnOnce(PathBuf, &mut Context) + 'static) -> Self {
        Self {
            title,
            path: TextInput::default(),
            listing: Fetch::default(),
            cursor: Cursor::default(),
            picked: Some(Box::new(picked)),
        }
    }

    /// The folder as typed, with its last separator, and the start of a name in it.
    fn typed(&self) -> (&str, &str) {
        // Windows' "Copy as path" adds the quotes.
        let path = self.path.text().trim_matches('"');
        path.split_at(path.rfind(is_separator).map_or(0, |separator| separator + 1))
    }

    fn matches(&self) -> Vec<&FolderItem> {
        let part = self.typed().1.to_lowercase();
        let is_shown = |found: &&FolderItem| {
            found.name.to_lowercase().contains(&part)
                && (!is_database_file(found) || found.name.to_lowercase() == part)
                && (!found.name.starts_with('.') || part.starts_with('.') || found.name == "..")
        };
        let mut matches: Vec<&FolderItem> = self.listing.current().into_iter().flatten().filter(is_shown).collect();
        matches.sort_by_key(|found| (found.name.to_lowercase() != part, !found.name.to_lowercase().starts_with(&part)));
        matches
    }

    fn enter(&mut self, cx: &mut Context) {
        let (folder, typed) = self.typed();
        let matches = self.matches();
        // A folder that cannot be listed may still give a file by its name.
        let name = matches.get(self.cursor.at).map_or(typed, |found| &found.name);
        let path = format!("{folder}{name}");
        let file = cx.workspace.folder().join(folder).join(name);
        if file.is_dir() {
            let up = Path::new(folder).file_name().and(Path::new(folder).parent()).filter(|_| name == "..");
            let folder = up.map_or(path, |parent| parent.display().to_string());
            let separator =
                if folder.is_empty() || folder.ends_with(is_separator) { String::new() } else { MAIN_SEPARATOR.into() };
            self.path = TextInput::holding(&(folder + separator.as_str()));
            self.cursor = Cursor::default();
        } else if let Some(picked) = self.picked.take_if(|_| file.exists()) {
            cx.close();
            picked(file, cx);
        } else {
            cx.warn("There is no such file");
        }
    }
}

/// No import reads these, so they are listed only when named in full.
fn is_database_file(item: &FolderItem) -> bool {
    item.bytes.is_some() && [".db", "-shm", "-wal", "-journal", ".lock"].iter().any(|end| item.name.ends_with(end))
}

fn list(folder: &Path) -> Result<Vec<FolderItem>> {
    let entries =
        fs::read_dir(folder).map_err(|error| Error::environment(format!("cannot read this folder: {error}")))?;
    let found = |entry: fs::DirEntry| FolderItem {
        name: entry.file_name().to_string_lossy().into_owned(),
        bytes: fs::metadata(entry.path()).ok().filter(|file| !file.is_dir()).map(|file| file.len()),
    };
    let mut found: Vec<FolderItem> = entries.flatten().map(found).collect();
    found.sort_by_cached_key(|found| (found.bytes.is_some(), found.name.to_lowercase()));
    found.push(FolderItem { name: "..".into(), bytes: None });
    Ok(found)
}

impl View for FilePicker {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::List]
    }

    fn must_wait(&self, command: Option<Command>, _cx: &Context) -> bool {
        command.is_some_and(Command::needs_list) && self.listing.is_pending()
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        match command {
            Command::Back => cx.close(),
            Command::Enter => self.enter(cx),
            _ => self.cursor.run(command, self.matches().len()),
        }
    }

    fn type_key(&mut self, key: Key) {
        if self.path.type_key(key) {
            self.cursor.at = 0;
        }
    }

    fn paste(&mut self, text: &str, _cx: &mut Context) {
        self.path.paste(text);
        self.cursor.at = 0;
    }

    fn sync(&mut self, cx: &mut Context) {
        let folder = cx.workspace.folder().join(self.typed().0).join(".");
        self.listing.want(&mut cx.jobs, folder, |_, folder| list(folder));
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let (prompt, rows) = split_top(canvas.dialog(area, &self.title, 16), 1);
        draw_prompt(canvas, prompt, &self.path, "the workspace's folder; type a name or a path");
        let mut cursor = std::mem::take(&mut self.cursor);
        let matches = self.matches();
        cursor.draw(canvas, rows, matches.len(), |index| match matches[index] {
            FolderItem { name, bytes: None } => StyledLine::of(Slot::Heading, format!("{name}{MAIN_SEPARATOR}")),
            FolderItem { name, bytes: Some(bytes) } => {
                StyledLine::plain(text::padded(&text::safe(name), usize::from(rows.width).saturating_sub(18)))
                    .and(Slot::Muted, text::right_aligned(&format!("{} kB", grouped(bytes.div_ceil(1000))), 16))
            }
        });
        match self.listing.error() {
            Some(error) => canvas.paragraph(rows, &[StyledLine::error(error)]),
            None if matches.is_empty() && self.listing.current().is_some() => {
                canvas.line(rows, &StyledLine::of(Slot::Muted, "  No such name here."))
            }
            None => {}
        }
        self.cursor = cursor;
    }
}
