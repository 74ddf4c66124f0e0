//! Names key presses as the table of commands does, and recognises a paste that arrives as keystrokes.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub code: KeyCode,
    pub ctrl: bool,
    pub alt: bool,
}

impl Key {
    /// None for a release. Ctrl+Alt with a character is AltGr, and so is text.
    pub fn pressed(event: KeyEvent) -> Option<Self> {
        let ctrl = event.modifiers.contains(KeyModifiers::CONTROL);
        let alt = event.modifiers.contains(KeyModifiers::ALT);
        let plain = |code| Self { code, ctrl: false, alt: false };
        match event.code {
            _ if event.kind == KeyEventKind::Release => None,
            KeyCode::Char(_) if ctrl && alt => Some(plain(event.code)),
            // A bare line feed, as in a paste from a Unix program.
            KeyCode::Char('j') if ctrl => Some(plain(KeyCode::Enter)),
            code => Some(Self { code, ctrl, alt }),
        }
    }

    /// The character that this key types.
    pub fn typed(self) -> Option<char> {
        self.code.as_char().filter(|_| !self.ctrl && !self.alt)
    }

    /// The same, with Tab and Enter as they stand in pasted cells.
    pub fn pasted(self) -> Option<char> {
        match self.code {
            KeyCode::Tab => Some('\t'),
            KeyCode::Enter => Some('\n'),
            _ => self.typed(),
        }
    }

    pub fn name(self) -> String {
        let base = match self.code {
            KeyCode::Char(' ') => "Space".into(),
            KeyCode::Char(letter) if self.ctrl => letter.to_uppercase().to_string(),
            KeyCode::Char(letter) => letter.to_string(),
            KeyCode::F(number) => format!("F{number}"),
            KeyCode::Up => "↑".into(),
            KeyCode::Down => "↓".into(),
            KeyCode::Left => "←".into(),
            KeyCode::Right => "→".into(),
            KeyCode::PageUp => "PgUp".into(),
            KeyCode::PageDown => "PgDn".into(),
            KeyCode::BackTab => "Shift+Tab".into(),
            other => format!("{other:?}"),
        };
        format!("{}{}{base}", if self.ctrl { "Ctrl+" } else { "" }, if self.alt { "Alt+" } else { "" })
    }
}

/// The text of events that came all at once, if it is rows of cells: lines with equally many tabs.
///
/// Nobody types that, so it is a paste from a terminal that does not mark pastes, and must not run as commands.
pub fn cells_in(burst: &[Event]) -> Option<String> {
    let mut text = String::new();
    for event in burst {
        match event {
            Event::Key(key) => text.extend(Key::pressed(*key).map(|key| key.pasted().ok_or(())).transpose().ok()?),
            Event::Paste(_) => return None,
            _ => {}
        }
    }
    let mut tabs = text.lines().filter(|line| !line.is_empty()).map(|line| line.matches('\t').count());
    let first = tabs.next()?;
    (first > 0 && tabs.next() == Some(first)).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn burst(text: &str) -> Vec<Event> {
        let code = |letter| match letter {
            '\t' => KeyCode::Tab,
            '\n' => KeyCode::Enter,
            letter => KeyCode::Char(letter),
        };
        text.chars().map(|letter| Event::Key(code(letter).into())).collect()
    }

    #[test]
    fn altgr_types_and_a_release_does_nothing() {
        let at = KeyEvent::new(KeyCode::Char('@'), KeyModifiers::CONTROL | KeyModifiers::ALT);
        assert_eq!(Key::pressed(at).and_then(Key::typed), Some('@'));
        assert_eq!(Key::pressed(KeyEvent { kind: KeyEventKind::Release, ..at }), None);
    }

    #[test]
    fn rows_of_cells_are_a_paste_and_quick_typing_is_not() {
        assert_eq!(cells_in(&burst("a\tb\nc\td\n")).as_deref(), Some("a\tb\nc\td\n"));
        assert!(cells_in(&[burst("a\tb\n"), vec![Event::FocusGained], burst("c\td")].concat()).is_some());
        assert_eq!(cells_in(&burst("4alogistics\t60000\t69999\nq")), None);
    }
}
