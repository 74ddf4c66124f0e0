//! The one table of commands. Keys, hints, help, the palette and `docs/keys.md` all come from it.

use std::fmt::Write;

use crate::tui::keys::Key;

/// Where a command applies. A view lists its scopes, the most particular first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

use {Command as C, Scope as S};

#[rustfmt::skip]
static TABLE: &[Binding] = &[
    reads(S::Always, C::Help, &["F1"], "", "Help"),
    reads(S::Always, C::Interrupt, &["Ctrl+C"], "", "Close the dialog, or quit"),
    reads(S::Always, C::Suspend, &["Ctrl+Z"], "", "Suspend to the shell"),

    reads(S::Screens, C::LookUp, &["w"], "what is", "Look up an ID, old or new: what is it?"),
    reads(S::Screens, C::Palette, &[":"], "commands", "Find a command by name"),
    reads(S::Screens, C::Help, &["?"], "", "Help for this screen"),
    reads(S::Screens, C::Screen(0), &["1"], "", "Go to Overview"),
    reads(S::Screens, C::Screen(1), &["2"], "", "Go to Mappings"),
    reads(S::Screens, C::Screen(2), &["3"], "", "Go to Countries"),
    reads(S::Screens, C::Screen(3), &["4"], "", "Go to Ranges"),
    reads(S::Screens, C::Screen(4), &["5"], "", "Go to Held"),
    reads(S::Screens, C::Screen(5), &["6"], "", "Go to Loads"),
    reads(S::Screens, C::Screen(6), &["7"], "", "Go to Data"),
    reads(S::Screens, C::Screen(7), &["8"], "", "Go to Log"),
    reads(S::Screens, C::Screen(8), &["9"], "", "Go to Match"),
    reads(S::Screens, C::ShowDraft, &["D"], "", "Show the draft"),
    writes(S::Screens, C::Review, &["Ctrl+S"], "", "Review the draft, to commit it"),
    reads(S::Screens, C::Undo, &["u"], "", "Undo the last edit to the draft"),
    reads(S::Screens, C::Redo, &["Ctrl+Y", "Ctrl+R"], "", "Redo the edit to the draft"),
    reads(S::Screens, C::DiscardDraft, &["X"], "", "Throw the whole draft away"),
    reads(S::Screens, C::CancelLoad, &["Ctrl+X"], "", "Cancel the running load"),
    reads(S::Screens, C::Refresh, &["F5"], "", "Read everything again"),
    reads(S::Screens, C::ChooseTheme, &["T"], "", "Choose a theme"),
    reads(S::Screens, C::Quit, &["q"], "", "Quit; the draft is kept"),

    reads(S::Grid, C::Up, &["↑", "k"], "", "Row above"),
    reads(S::Grid, C::Down, &["↓", "j"], "", "Row below"),
    reads(S::Grid, C::Left, &["←", "h"], "", "Column to the left"),
    reads(S::Grid, C::Right, &["→", "l"], "", "Column to the right"),
    reads(S::Grid, C::PageUp, &["PgUp"], "", "Page up"),
    reads(S::Grid, C::PageDown, &["PgDn"], "", "Page down"),
    reads(S::Grid, C::First, &["Home", "g"], "", "First row"),
    reads(S::Grid, C::Last, &["End", "G"], "", "Last row"),
    reads(S::Grid, C::Back, &["Esc"], "back", "Stop a search, clear the selection or the filter, or go back"),
    reads(S::Grid, C::Filter, &["/"], "filter", "Filter: plain words, or country=DE name~alder"),
    reads(S::Grid, C::Next, &["Tab"], "view", "Next view of this screen"),
    reads(S::Grid, C::Previous, &["Shift+Tab"], "", "Previous view of this screen"),
    reads(S::Grid, C::FilterByCell, &["="], "", "Filter by the current cell"),
    reads(S::Grid, C::Select, &["Space"], "select", "Select the row, or let it go"),
    reads(S::Grid, C::SelectAll, &["Ctrl+A"], "", "Select every row that the filter lets through"),
    reads(S::Grid, C::Sort, &["s"], "sort", "Sort by this column: up, down, not at all"),
    reads(S::Grid, C::ValueCounts, &["v"], "", "Count the values of this column"),
    reads(S::Grid, C::Detail, &["i"], "detail", "Show or hide the detail pane"),
    reads(S::Grid, C::Inspect, &["I"], "", "Read the whole row, with long values in full"),
    reads(S::Grid, C::Copy, &["c", "y"], "copy", "Copy the row or the selection as tab-separated text"),
    reads(S::Grid, C::Export, &["E"], "export", "Export this view to CSV or a workbook"),

    reads(S::Overview, C::Enter, &["Enter"], "go there", "Go to where this can be dealt with"),
    reads(S::Overview, C::Up, &["↑", "k"], "", "Line above"),
    reads(S::Overview, C::Down, &["↓", "j"], "", "Line below"),
    reads(S::Overview, C::PageUp, &["PgUp"], "", "Page up"),
    reads(S::Overview, C::PageDown, &["PgDn"], "", "Page down"),
    reads(S::Overview, C::First, &["Home", "g"], "", "First line"),
    reads(S::Overview, C::Last, &["End", "G"], "", "Last line"),
    reads(S::Overview, C::Back, &["Esc"], "", "Stop checking IDs and ranges"),

    writes(S::Editing, C::Add, &["a"], "add", "Add a row"),
    writes(S::Editing, C::Edit, &["Enter", "e"], "edit", "Edit the row"),
    writes(S::Editing, C::Remove, &["d", "Delete"], "remove", "Remove the row or the selection"),
    writes(S::Editing, C::Paste, &["p"], "paste", "Paste rows from a spreadsheet into the draft"),
    writes(S::Editing, C::Import, &["o"], "", "Import a file into the draft"),
    reads(S::Mappings, C::OnlyDoubtful, &["n"], "doubtful", "Show only doubtful mappings, or all again"),
    writes(S::Unmapped, C::Add, &["Enter", "a"], "map", "Map this historic ID"),
    writes(S::Unmapped, C::NoSuccessor, &["x"], "no successor", "Say that the row or the selection has no successor"),
    writes(S::Rules, C::MoveRule, &["m"], "move", "Move to another country from a date"),
    writes(S::Unruled, C::Add, &["Enter", "a"], "add its rule", "Add a rule for this value"),
    reads(S::Ranges, C::NextDomain, &["n"], "next domain", "Show the next domain's number line"),

    writes(S::Match, C::AcceptMatch, &["a"], "accept", "Accept the pair that is shown"),
    writes(S::Match, C::RejectMatch, &["r"], "reject", "Reject the pair that is shown"),
    writes(S::Match, C::NoSuccessor, &["x"], "no successor", "Say that the old record has no successor"),
    writes(S::Match, C::AcceptSure, &["A"], "all sure", "Accept all pairs that are sure"),
    reads(S::Match, C::Next, &["Tab", "→", "l"], "candidate", "Show the next candidate"),
    reads(S::Match, C::Previous, &["Shift+Tab", "←", "h"], "", "Show the previous candidate"),
    reads(S::Match, C::Inspect, &["I", "Enter"], "read", "Read both records in full"),
    reads(S::Match, C::Up, &["↑", "k"], "", "Pair above"),
    reads(S::Match, C::Down, &["↓", "j"], "", "Pair below"),
    reads(S::Match, C::PageUp, &["PgUp"], "", "Page up"),
    reads(S::Match, C::PageDown, &["PgDn"], "", "Page down"),
    reads(S::Match, C::First, &["Home", "g"], "", "First pair"),
    reads(S::Match, C::Last, &["End", "G"], "", "Last pair"),
    reads(S::Match, C::Back, &["Esc"], "", "Stop the search"),
    writes(S::Answers, C::ReviewAnswers, &["Ctrl+S"], "review", "Review the answers, to commit them"),
    reads(S::Answers, C::UndoAnswer, &["u"], "undo", "Take the last answer back"),

    writes(S::Draft, C::Edit, &["Enter", "e"], "edit", "Edit or mend the drafted row"),
    reads(S::Draft, C::Remove, &["d", "Delete"], "drop", "Drop the row or the selection from the draft"),

    reads(S::Held, C::Enter, &["Enter"], "open", "Show the group's rows, or the whole row"),
    writes(S::Held, C::Fix, &["f"], "fix", "Fix the cause of the row, the group or the selection"),
    writes(S::Held, C::Release, &["r"], "release", "Release the row, the group or the selection"),
    writes(S::Held, C::Discard, &["d", "Delete"], "discard", "Discard the row, the group or the selection"),

    writes(S::Loads, C::Load, &["n"], "load", "Preview and start a load from a feed's source"),
    writes(S::Loads, C::LoadFile, &["o"], "pick file", "Pick a file, preview its load and start it"),
    writes(S::Loads, C::ConfirmRun, &["C"], "confirm", "Confirm a run that a guard refused"),
    reads(S::Loads, C::RunChanges, &["V"], "changes", "Show what the run changed, cell by cell"),
    writes(S::Loads, C::UndoRun, &["U"], "take back", "Take the run back, through the review"),
    reads(S::Loads, C::Enter, &["Enter"], "open", "Show the run's rejects, or the whole row"),
    writes(S::Loads, C::ImportHistory, &["H"], "history", "Import a legacy file as history"),

    reads(S::Data, C::Enter, &["Enter"], "open", "Open the table, or show the whole row"),
    reads(S::Data, C::Versions, &["V"], "versions", "Show this master's versions"),

    reads(S::Log, C::Enter, &["Enter"], "open", "Show the change's rows, before and after"),
    writes(S::Log, C::UndoChange, &["U"], "undo", "Undo this change, by a new one"),
    writes(S::Log, C::Approve, &["a"], "approve", "Review this proposal, to approve it"),
    writes(S::Log, C::Reject, &["r"], "reject", "Review this proposal, to reject it"),

    reads(S::Filter, C::Enter, &["Enter"], "keep", "Keep the filter"),
    reads(S::Filter, C::Back, &["Esc"], "clear", "Clear the filter"),
    reads(S::Filter, C::Up, &["↑"], "", "Row above"),
    reads(S::Filter, C::Down, &["↓"], "", "Row below"),

    reads(S::List, C::Enter, &["Enter"], "choose", "Choose; typing narrows the list"),
    reads(S::List, C::Up, &["↑"], "", "Line above"),
    reads(S::List, C::Down, &["↓"], "", "Line below"),
    reads(S::List, C::PageUp, &["PgUp"], "", "Page up"),
    reads(S::List, C::PageDown, &["PgDn"], "", "Page down"),
    reads(S::List, C::Back, &["Esc"], "close", "Close"),

    reads(S::Reader, C::Up, &["↑", "k"], "", "Scroll up"),
    reads(S::Reader, C::Down, &["↓", "j"], "scroll", "Scroll down"),
    reads(S::Reader, C::PageUp, &["PgUp"], "", "Page up"),
    reads(S::Reader, C::PageDown, &["PgDn", "Space"], "", "Page down"),
    reads(S::Reader, C::Back, &["Esc", "Enter", "q", "?"], "close", "Close"),

    reads(S::Form, C::Next, &["Tab"], "next field", "Next field, completing this one"),
    reads(S::Form, C::Previous, &["Shift+Tab"], "", "Previous field"),
    reads(S::Form, C::Down, &["↓"], "choices", "Next choice, or next field"),
    reads(S::Form, C::Up, &["↑"], "", "Previous choice, or previous field"),
    reads(S::Form, C::Enter, &["Enter"], "done", "Done: a row goes into the draft"),
    reads(S::Form, C::Back, &["Esc"], "cancel", "Cancel"),
    reads(S::RangeForm, C::UseSuggestion, &["Ctrl+N"], "", "Use the nearest free block"),

    reads(S::Paste, C::Commit, &["Ctrl+S"], "add to draft", "Add the pasted rows to the draft"),
    reads(S::Paste, C::Back, &["Esc"], "cancel", "Cancel"),

    writes(S::Collision, C::Enter, &["Enter"], "as answered", "Settle each ID as its answer says"),
    reads(S::Collision, C::Select, &["Space"], "change answer", "Change this ID's answer"),
    writes(S::Collision, C::SameThing, &["s"], "all same", "All are the same thing: map them"),
    writes(S::Collision, C::DifferentThing, &["d"], "all different", "All are different things: store them under free IDs"),
    reads(S::Collision, C::Up, &["↑", "k"], "", "ID above"),
    reads(S::Collision, C::Down, &["↓", "j"], "", "ID below"),
    reads(S::Collision, C::PageUp, &["PgUp"], "", "Page up"),
    reads(S::Collision, C::PageDown, &["PgDn"], "", "Page down"),
    reads(S::Collision, C::Back, &["Esc"], "cancel", "Cancel"),

    writes(S::LoadPreview, C::Commit, &["Ctrl+S"], "start the load", "Start the load"),
    reads(S::LoadPreview, C::Up, &["↑", "k"], "", "Scroll up"),
    reads(S::LoadPreview, C::Down, &["↓", "j"], "", "Scroll down"),
    reads(S::LoadPreview, C::PageUp, &["PgUp"], "", "Page up"),
    reads(S::LoadPreview, C::PageDown, &["PgDn"], "", "Page down"),
    reads(S::LoadPreview, C::Back, &["Esc"], "cancel", "Cancel"),

    writes(S::Review, C::Commit, &["Ctrl+S"], "commit", "Commit, with the reason as typed"),
    reads(S::Review, C::AcceptWarnings, &["Ctrl+A"], "accept warnings", "Accept the warnings, or take that back"),
    reads(S::Review, C::PageUp, &["PgUp"], "", "Page up"),
    reads(S::Review, C::PageDown, &["PgDn"], "", "Page down"),
    reads(S::Review, C::Up, &["↑"], "", "Scroll up"),
    reads(S::Review, C::Down, &["↓"], "", "Scroll down"),
    reads(S::Review, C::Back, &["Esc"], "back", "Go back, or stop waiting for another writer"),

    reads(S::Waiting, C::Back, &["Esc"], "cancel", "Cancel"),
];

/// The commands of these scopes, in their order.
pub fn in_scopes(scopes: &[Scope]) -> impl Iterator<Item = &'static Binding> {
    scopes.iter().flat_map(|scope| TABLE.iter().filter(move |binding| binding.scope == *scope))
}

pub fn bound_to(key: Key, scopes: &[Scope]) -> Option<&'static Binding> {
    let name = key.name();
    in_scopes(scopes).find(|binding| binding.keys.contains(&name.as_str()))
}

/// The key to name in a sentence about a command.
pub fn key_for(command: Command) -> &'static str {
    TABLE.iter().find(|binding| binding.command == command).map_or("", |binding| binding.keys[0])
}

/// The text of `docs/keys.md`.
pub fn key_table() -> String {
    let mut page = String::from(
        "# Keys\n\nIn the interface, `?` shows the keys of the current screen and `:` finds a command by name.\n\
         This page is generated from the table in `src/tui/commands.rs`: `UPDATE_DOCS=1 cargo test --test tui key_table`.\n",
    );
    for bindings in TABLE.chunk_by(|left, right| left.scope == right.scope) {
        let _ = write!(page, "\n## {}\n\n| Key | What it does |\n|---|---|\n", bindings[0].scope.title());
        for binding in bindings {
            let _ = writeln!(page, "| `{}` | {} |", binding.keys.join("` `"), binding.title);
        }
    }
    page
}

#[cfg(test)]
mod tests {
    use super::*;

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
        let commits = TABLE.iter().filter(|binding| matches!(binding.command, C::Commit | C::AcceptWarnings));
        assert!(commits.flat_map(|binding| binding.keys).all(|key| key.starts_with("Ctrl+")));
    }
}
