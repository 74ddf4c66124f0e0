//! Connects a session to the real terminal: its modes, its input and the signals. The modes are restored on every
//! exit, also after a panic.

use std::io::{self, BufWriter, stdout};
use std::mem::ManuallyDrop;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture, Event,
};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::message::Message;
use super::runner;
use super::session::Session;
use crate::error::{Error, Result};
use crate::tui::keys::cells_in;
use crate::tui::state::context::Effect;

/// How long queued messages may put off a frame.
const CATCH_UP: Duration = Duration::from_millis(8);
/// More events at once than anyone types.
const BURST: usize = 8;
/// With no time at all, crossterm does not look.
const AT_ONCE: Duration = Duration::from_millis(1);
/// A paste over SSH comes in pieces, with pauses up to this long.
const PASTE_PAUSE: Duration = Duration::from_millis(40);

pub fn run(mut session: Session) -> Result<()> {
    let failed = |error: io::Error| Error::environment(format!("the terminal failed: {error}"));
    #[cfg(unix)]
    listen_for_signals(session.sender()).map_err(failed)?;
    restore_on_panic();
    let outcome = take_over().and_then(|()| interact(&mut session));
    restore();
    outcome.map_err(failed)
}

fn interact(session: &mut Session) -> io::Result<()> {
    // Its drop prints to a terminal that may be gone, which panics; `restore` shows the cursor instead.
    let mut terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(BufWriter::new(stdout())))?);
    let sender = session.sender();
    // Nobody waits for this thread: crossterm spins in it for ever once the terminal is gone.
    thread::spawn(move || read_input(&sender));
    loop {
        for effect in std::mem::take(&mut session.for_terminal) {
            match effect {
                Effect::Quit => return Ok(()),
                Effect::Copy(text) => execute!(stdout(), CopyToClipboard::to_clipboard_from(text))?,
                Effect::Suspend => {
                    suspend()?;
                    let size = terminal.size()?;
                    terminal.resize(size.into())?;
                    session.changed = true;
                }
                Effect::SaveDraft(_) => {}
            }
        }
        if session.changed {
            terminal.draw(|frame| session.draw(frame))?;
        }
        session.step();
        let began = Instant::now();
        while began.elapsed() < CATCH_UP && !session.has_quit() && session.try_step() {}
    }
}

fn take_over() -> io::Result<()> {
    enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)?;
    // Old Windows consoles lack this mode; their pastes arrive as keystrokes.
    let _ = execute!(stdout(), EnableBracketedPaste);
    Ok(())
}

/// Each step is tried, whatever became of the one before.
fn restore() {
    let _ = execute!(stdout(), DisableBracketedPaste);
    let _ = execute!(stdout(), DisableMouseCapture);
    let _ = execute!(stdout(), LeaveAlternateScreen, cursor::Show);
    let _ = disable_raw_mode();
}

fn restore_on_panic() {
    let print = std::panic::take_hook();
    let interface = thread::current().id();
    std::panic::set_hook(Box::new(move |panic| {
        if thread::current().id() == interface {
            restore();
        }
        // A job's panic becomes an error on the screen.
        if thread::current().name() != Some(runner::THREAD_NAME) {
            print(panic);
        }
    }));
}

fn read_input(sender: &Sender<Message>) {
    while let Ok(burst) = read_burst() {
        let events = cells_in(&burst).map_or(burst, |cells| vec![Event::Paste(cells)]);
        if events.into_iter().any(|event| sender.send(Message::Input(event)).is_err()) {
            return;
        }
    }
    let _ = sender.send(Message::Signal(Effect::Quit));
}

/// The next event, and all that came with it.
fn read_burst() -> io::Result<Vec<Event>> {
    let mut burst = Vec::new();
    let mut has_tab = false;
    loop {
        let event = event::read()?;
        has_tab |= event.as_key_event().is_some_and(|key| key.code.is_tab());
        if event.as_mouse_event().is_none_or(|mouse| !mouse.kind.is_moved()) {
            burst.push(event);
        }
        if !event::poll(if has_tab && burst.len() > BURST { PASTE_PAUSE } else { AT_ONCE })? {
            return Ok(burst);
        }
    }
}

#[cfg(unix)]
fn listen_for_signals(sender: Sender<Message>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    thread::spawn(move || {
        for signal in signals.forever() {
            let _ = sender.send(Message::Signal(if signal == SIGTSTP { Effect::Suspend } else { Effect::Quit }));
        }
    });
    Ok(())
}

/// Returns when the shell has brought the program back.
fn suspend() -> io::Result<()> {
    restore();
    #[cfg(unix)]
    signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
    take_over()
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    /// Runs itself again inside a pseudo-terminal, and panics there.
    #[test]
    fn a_panic_restores_the_terminal_before_it_is_printed() {
        if std::env::var_os("PANIC_HERE").is_some() {
            restore_on_panic();
            take_over().unwrap();
            panic!("on purpose");
        }
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "--quiet", "a_panic_restores_the_terminal"]);
        command.env("PANIC_HERE", "1");
        command.env("RUST_BACKTRACE", "0");
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut printed = Vec::new();
        let mut emulator = vt100::Parser::default();
        pair.master.try_clone_reader().unwrap().read_to_end(&mut printed).unwrap();
        emulator.process(&printed);
        let screen = emulator.screen();
        assert!(!child.wait().unwrap().success() && String::from_utf8_lossy(&printed).contains("\x1b[?1049h"));
        assert!(screen.contents().contains("on purpose"), "{}", screen.contents());
        assert!(!screen.alternate_screen() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(format!("{:?}", pair.master.get_termios().unwrap().local_flags).contains("ICANON"));
    }
}
