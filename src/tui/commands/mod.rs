//! The one table of commands. Keys, hints, help, the palette and `docs/keys.md` all come from it.

mod general;
mod held;
mod loads;
mod totals;

use std::fmt::Write;

pub use held::RowCommand;
pub use loads::FeedCommand;
use strum::VariantArray;

use crate::tui::keys::Key;

/// Where a command applies. A view lists its scopes, the most particular first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Scope {
    Always,
    Screens,
    Grid,
    Overview,
    Editing,
    Mappings,
    Unmapped,
    Match,
    Answers,
    Rules,
    Unruled,
    Ranges,
    Draft,
    Held,
    Loads,
    Data,
    Log,
    Totals,
    Trace,
    SetUp,
    FeedEditor,
    ColumnPicker,
    Groups,
    Filter,
    List,
    Reader,
    Form,
    RangeForm,
    Paste,
    Collision,
    LoadPreview,
    Review,
    Waiting,
}

impl Scope {
    pub fn has(self, command: Command) -> bool {
        in_scopes(&[self]).any(|binding| binding.command == command)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Always => "At any time",
            Self::Screens => "On every screen",
            Self::Grid => "In every grid",
            Self::Overview => "Overview",
            Self::Editing => "Mappings, codes, countries, rules and ranges",
            Self::Mappings => "Mappings",
            Self::Unmapped => "Historic IDs without a mapping",
            Self::Match => "Match",
            Self::Answers => "Match, with answers that are not committed",
            Self::Rules => "Country rules",
            Self::Unruled => "Values without a rule",
            Self::Ranges => "Ranges",
            Self::Draft => "The draft",
            Self::Held => "Held",
            Self::Loads => "Loads",
            Self::Data => "Data",
            Self::Log => "Log",
            Self::Totals => "Totals",
            Self::Trace => "In a look-up",
            Self::SetUp => "Setting up",
            Self::FeedEditor => "Editing a feed",
            Self::ColumnPicker => "Picking columns",
            Self::Groups => "In sums by group",
            Self::Filter => "While typing a filter",
            Self::List => "In a list",
            Self::Reader => "In help and details",
            Self::Form => "In a form",
            Self::RangeForm => "In the range form",
            Self::Paste => "In the paste box",
            Self::Collision => "Fixing a collision",
            Self::LoadPreview => "In a load's preview",
            Self::Review => "In the review",
            Self::Waiting => "While waiting",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Help,
    Suspend,
    Interrupt,
    Screen(usize),
    ShowDraft,
    Palette,
    LookUp,
    Review,
    Undo,
    Redo,
    DiscardDraft,
    CancelLoad,
    Refresh,
    ChooseTheme,
    Quit,
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    First,
    Last,
    Next,
    Previous,
    Back,
    Enter,
    Filter,
    FilterByCell,
    Sort,
    ValueCounts,
    Group,
    GroupByMonth,
    Detail,
    Inspect,
    Select,
    SelectAll,
    Copy,
    Export,
    Add,
    Edit,
    Remove,
    Paste,
    Import,
    OnlyDoubtful,
    AcceptMatch,
    RejectMatch,
    NoSuccessor,
    AcceptSure,
    UndoAnswer,
    ReviewAnswers,
    MoveRule,
    NextDomain,
    Fix,
    Release,
    Discard,
    Load,
    LoadFile,
    ConfirmRun,
    RunChanges,
    UndoRun,
    Publish,
    ImportHistory,
    Versions,
    UndoChange,
    Approve,
    Reject,
    UseSuggestion,
    SameThing,
    DifferentThing,
    AcceptWarnings,
    Commit,
    ChooseTotals,
    CompareTotals,
    SaveTotals,
    Row(RowCommand),
    Feed(FeedCommand),
}

impl Command {
    pub fn moves_the_cursor(self) -> bool {
        use Command::*;
        matches!(self, Up | Down | PageUp | PageDown | First | Last)
    }

    /// It picks a line of a list, or acts on it.
    pub fn needs_list(self) -> bool {
        self.moves_the_cursor() || self == Command::Enter
    }

    /// It acts on the row at the cursor, or on the selection.
    pub fn needs_row(self) -> bool {
        use Command::*;
        matches!(
            self,
            Enter | FilterByCell | Inspect | Select | SelectAll | Copy | Edit | Remove | NoSuccessor | MoveRule
        ) || matches!(self, Fix | Release | Discard | ConfirmRun | Versions | UndoChange | Approve | Reject)
            || matches!(self, RunChanges | UndoRun)
            || matches!(self, Row(command) if command.needs_row())
            || matches!(self, Feed(command) if command.needs_row())
    }
}

#[derive(Debug)]
pub struct Binding {
    pub scope: Scope,
    pub command: Command,
    /// The first is the one that hints show.
    pub keys: &'static [&'static str],
    /// Its word in the line of hints; empty for none.
    pub hint: &'static str,
    pub title: &'static str,
    /// It leads to a write, so a read-only role cannot use it.
    pub writes: bool,
}

type Keys = &'static [&'static str];

const fn reads(scope: Scope, command: Command, keys: Keys, hint: &'static str, title: &'static str) -> Binding {
    Binding { scope, command, keys, hint, title, writes: false }
}

const fn writes(scope: Scope, command: Command, keys: Keys, hint: &'static str, title: &'static str) -> Binding {
    Binding { scope, command, keys, hint, title, writes: true }
}

fn all() -> impl Iterator<Item = &'static Binding> {
    [general::TABLE, held::TABLE, loads::TABLE, totals::TABLE].into_iter().flatten()
}

/// The commands of these scopes, in their order.
pub fn in_scopes(scopes: &[Scope]) -> impl Iterator<Item = &'static Binding> {
    scopes.iter().flat_map(|scope| all().filter(move |binding| binding.scope == *scope))
}

pub fn bound_to(key: Key, scopes: &[Scope]) -> Option<&'static Binding> {
    let name = key.name();
    in_scopes(scopes).find(|binding| binding.keys.contains(&name.as_str()))
}

/// The key to name in a sentence about a command.
pub fn key_for(command: Command) -> &'static str {
    all().find(|binding| binding.command == command).map_or("", |binding| binding.keys[0])
}

/// The text of `docs/keys.md`.
pub fn key_table() -> String {
    let mut page = String::from(
        "# Keys\n\nIn the interface, `?` shows the keys of the current screen and `:` finds a command by name.\n\
         This page is generated from the table in `src/tui/commands`: `UPDATE_DOCS=1 cargo test --test tui key_table`.\n",
    );
    for scope in Scope::VARIANTS.chunks(1).filter(|scope| in_scopes(scope).next().is_some()) {
        let _ = write!(page, "\n## {}\n\n| Key | What it does |\n|---|---|\n", scope[0].title());
        for binding in in_scopes(scope) {
            let _ = writeln!(page, "| `{}` | {} |", binding.keys.join("` `"), binding.title);
        }
    }
    page
}

#[cfg(test)]
mod tests {
    use super::*;
    use {Command as C, Scope as S};

    #[test]
    fn no_key_of_a_grid_or_a_screen_hides_another() {
        let views: [&[Scope]; 10] = [
            &[S::Mappings, S::Editing],
            &[S::Rules, S::Editing],
            &[S::Ranges, S::Editing],
            &[S::Unmapped],
            &[S::Unruled],
            &[S::Draft],
            &[S::Held],
            &[S::Loads],
            &[S::Data],
            &[S::Log],
        ];
        for view in views {
            let scopes = [view, &[S::Grid, S::Screens, S::Always]].concat();
            let mut keys: Vec<_> = in_scopes(&scopes).flat_map(|binding| binding.keys).collect();
            keys.sort();
            assert!(keys.windows(2).all(|pair| pair[0] != pair[1]), "{view:?}");
        }
    }

    #[test]
    fn no_plain_key_commits() {
        let commits = all().filter(|binding| matches!(binding.command, C::Commit | C::AcceptWarnings));
        assert!(commits.flat_map(|binding| binding.keys).all(|key| key.starts_with("Ctrl+")));
    }
}
