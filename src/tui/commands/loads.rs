//! The keys for loads, and for setting feeds up.

use super::{Binding, Command as C, Scope as S, reads, writes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeedCommand {
    SetUp,
    AddFeed,
    EditFeed,
    Countries,
    AdoptHistory,
    Rules,
    Mappings,
    Apply,
    /// Go on with the feed or the columns as they stand.
    Done,
}

impl FeedCommand {
    pub fn needs_row(self) -> bool {
        false
    }
}

#[rustfmt::skip]
pub const TABLE: &[Binding] = &[
    writes(S::Loads, C::Load, &["n"], "load", "Preview and start a load from a feed's source"),
    writes(S::Loads, C::Feed(FeedCommand::SetUp), &["F"], "set up", "Set up feeds, countries, legacy history, rules and mappings"),
    writes(S::Loads, C::LoadFile, &["o"], "pick file", "Pick a file, preview its load and start it"),
    writes(S::Loads, C::ConfirmRun, &["C"], "confirm", "Confirm a run that a guard refused"),
    reads(S::Loads, C::RunChanges, &["V"], "changes", "Show what the run changed, cell by cell"),
    writes(S::Loads, C::UndoRun, &["U"], "take back", "Take the run back, through the review"),
    reads(S::Loads, C::Publish, &["P"], "publish", "Publish the warehouse to every target"),
    reads(S::Loads, C::Enter, &["Enter"], "open", "Show the run's rejects, or the whole row"),
    reads(S::SetUp, C::Enter, &["Enter"], "do this", "Take the step at the cursor"),
    writes(S::SetUp, C::Feed(FeedCommand::AddFeed), &["a"], "", "Add a feed from a file"),
    writes(S::SetUp, C::Feed(FeedCommand::EditFeed), &["e"], "", "Edit a feed"),
    writes(S::SetUp, C::Feed(FeedCommand::Countries), &["c"], "", "Add countries"),
    writes(S::SetUp, C::ImportHistory, &["h"], "", "Import a legacy file as history"),
    writes(S::SetUp, C::Feed(FeedCommand::AdoptHistory), &["t"], "", "Adopt a table of the database as history"),
    writes(S::SetUp, C::Feed(FeedCommand::Rules), &["R"], "", "Import country rules"),
    writes(S::SetUp, C::Feed(FeedCommand::Mappings), &["m"], "", "Import a list of mappings"),
    writes(S::SetUp, C::Load, &["n"], "", "Preview and start a load of all feeds"),
    writes(S::SetUp, C::Feed(FeedCommand::Apply), &["A"], "", "Apply edits that were made to keybridge.toml"),
    reads(S::SetUp, C::Up, &["↑", "k"], "", "Line above"),
    reads(S::SetUp, C::Down, &["↓", "j"], "", "Line below"),
    reads(S::SetUp, C::First, &["Home", "g"], "", "First line"),
    reads(S::SetUp, C::Last, &["End", "G"], "", "Last line"),
    reads(S::SetUp, C::Back, &["Esc"], "close", "Close"),
    reads(S::FeedEditor, C::Edit, &["Enter", "e"], "change", "Change this line, from a list"),
    writes(S::FeedEditor, C::Feed(FeedCommand::Done), &["Ctrl+S"], "review", "Review the feed, to apply it"),
    reads(S::FeedEditor, C::Up, &["↑", "k"], "", "Line above"),
    reads(S::FeedEditor, C::Down, &["↓", "j"], "", "Line below"),
    reads(S::FeedEditor, C::First, &["Home", "g"], "", "First line"),
    reads(S::FeedEditor, C::Last, &["End", "G"], "", "Last line"),
    reads(S::FeedEditor, C::Back, &["Esc"], "close", "Close"),
    reads(S::ColumnPicker, C::Edit, &["Enter", "e"], "change", "Change this line, from a list"),
    writes(S::ColumnPicker, C::Feed(FeedCommand::Done), &["Ctrl+S"], "go on", "Read the rows with these columns"),
    reads(S::ColumnPicker, C::Up, &["↑", "k"], "", "Line above"),
    reads(S::ColumnPicker, C::Down, &["↓", "j"], "", "Line below"),
    reads(S::ColumnPicker, C::First, &["Home", "g"], "", "First line"),
    reads(S::ColumnPicker, C::Last, &["End", "G"], "", "Last line"),
    reads(S::ColumnPicker, C::Back, &["Esc"], "close", "Close"),
    writes(S::LoadPreview, C::Commit, &["Ctrl+S"], "start the load", "Start the load"),
    reads(S::LoadPreview, C::Up, &["↑", "k"], "", "Scroll up"),
    reads(S::LoadPreview, C::Down, &["↓", "j"], "", "Scroll down"),
    reads(S::LoadPreview, C::PageUp, &["PgUp"], "", "Page up"),
    reads(S::LoadPreview, C::PageDown, &["PgDn"], "", "Page down"),
    reads(S::LoadPreview, C::Back, &["Esc"], "cancel", "Cancel"),
];
