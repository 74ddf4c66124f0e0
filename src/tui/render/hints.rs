//! Rewords the backend's hints for the screen, where a key or a field does what a command or an option does elsewhere.

use crate::tui::commands::{Command, key_for};

/// The first that fits counts, so longer phrases stand first. `{C}` is the key that confirms a run.
const PHRASES: [(&str, &str); 33] = [
    ("pass --allow-deletes", "confirm the run with {C}"),
    ("pass --allow-rejects", "confirm the run with {C}"),
    ("pass --allow-incomplete", "confirm the run with {C}"),
    ("pass --again", "confirm the run with {C}"),
    ("with --allow-rejects", "with {C}"),
    ("with --again", "again, confirming each run with {C}"),
    (" and --again, which for a glob reads all files in name order", ", confirming each run with {C}"),
    ("--column ", "the column picker: "),
    ("--set", "a fixed value in the column picker"),
    ("--read", "the import form's Read with"),
    (": `held different`", ""),
    ("`keybridge range check` lists", "editing the range on Ranges (4) shows"),
    ("`keybridge range suggest` finds", "Ctrl+N in the range's form takes"),
    ("`keybridge log`", "Log (8)"),
    ("`keybridge proposal list`", "Log (8)"),
    ("`keybridge runs`", "Loads (6)"),
    ("`keybridge held`", "Held (5)"),
    ("`keybridge explain ID`", "w"),
    ("`keybridge undo`", "U on Log (8)"),
    ("`keybridge feed add FILE`", "F on Loads (6)"),
    ("run `keybridge apply`", "apply it with F on Loads (6)"),
    ("`keybridge apply`", "F on Loads (6)"),
    ("use `keybridge history adopt`", "adopt it with F on Loads (6)"),
    ("under Countries, or with `keybridge import countries`", "on Countries (3)"),
    ("run `keybridge rebuild`", "rebuild the tables"),
    ("`keybridge rebuild`", "a rebuild by the database's owner"),
    ("`keybridge verify` tells", "The database's owner can verify it"),
    ("`keybridge grants` prints the roles that have it", "the database's owner can grant it"),
    ("run `keybridge status`", "open the workspace"),
    (", or replace it with --force", ""),
    ("give --size 1 or more, and --from in digits", "give a Size of 1 or more, and From in digits"),
    ("with --country, or an ID with --from", "in Countries, or an ID in From"),
    (" with --layout", " in the feed's source"),
];

fn names_the_shell(clause: &str) -> bool {
    let is_option = |word: &str| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_lowercase));
    ["`keybridge ", ": keybridge ", "`held "].iter().any(|start| clause.contains(start))
        || clause.split(' ').any(is_option)
}

/// A clause that has no counterpart on the screen is left out, so the answer may be empty.
pub fn for_the_screen(hint: &str) -> String {
    let reworded = reworded(hint);
    reworded.split("; ").filter(|clause| !names_the_shell(clause)).collect::<Vec<_>>().join("; ")
}

/// For a message or a note, of which nothing may be left out.
pub fn reworded(text: &str) -> String {
    if !text.contains("--") && !text.contains('`') {
        return text.to_owned();
    }
    let confirm = format!("{} on the Loads screen", key_for(Command::ConfirmRun));
    PHRASES.iter().fold(text.to_owned(), |text, (shell, screen)| text.replace(shell, &screen.replace("{C}", &confirm)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_names_a_key_or_nothing() {
        for (hint, shown) in [
            ("`keybridge runs` lists them", "Loads (6) lists them"),
            ("if it is whole, pass --allow-incomplete", "if it is whole, confirm the run with C on the Loads screen"),
            (
                "export to another name, or replace it with --force; to read it, use `keybridge import`",
                "export to another name",
            ),
            ("use either --replace or --where", ""),
            ("did you mean \"--x\"?", "did you mean \"--x\"?"),
        ] {
            assert_eq!(for_the_screen(hint), shown);
        }
    }
}
