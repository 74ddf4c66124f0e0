//! The real program in a pseudo-terminal, seen through a terminal emulator.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};

use crate::support::deadline;

pub struct Pty {
    pub child: Box<dyn Child + Send + Sync>,
    pub master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    shown: Arc<(Mutex<vt100::Parser>, Condvar)>,
}

impl Pty {
    /// Starts `keybridge` in a workspace, at 80×24, with its drafts and settings under `home`.
    pub fn start(workspace: &Path, database: Option<&str>, home: &Path, variables: &[(&str, &str)]) -> Self {
        let pair = native_pty_system().openpty(PtySize { rows: 24, cols: 80, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_keybridge"));
        command.cwd(workspace);
        command.env_remove("NO_COLOR");
        command.env_remove("KEYBRIDGE_DATABASE");
        command.env("XDG_STATE_HOME", home);
        command.env("XDG_CONFIG_HOME", home);
        for (name, value) in variables.iter().copied().chain(database.map(|url| ("KEYBRIDGE_DATABASE", url))) {
            command.env(name, value);
        }
        let child = pair.slave.spawn_command(command).unwrap();
        let shown = Arc::new((Mutex::new(vt100::Parser::default()), Condvar::new()));
        let (mut output, emulator) = (pair.master.try_clone_reader().unwrap(), shown.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 14];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                emulator.0.lock().unwrap().process(&bytes[..count]);
                emulator.1.notify_all();
            }
        });
        Self { child, keyboard: pair.master.take_writer().unwrap(), master: pair.master, shown }
    }

    pub fn send(&mut self, bytes: &str) -> &mut Self {
        self.keyboard.write_all(bytes.as_bytes()).unwrap();
        self
    }

    pub fn screen(&self) -> vt100::Screen {
        self.shown.0.lock().unwrap().screen().clone()
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let (parser, waited) = self
            .shown
            .1
            .wait_timeout_while(self.shown.0.lock().unwrap(), deadline::patience(), |parser| !holds(parser.screen()))
            .unwrap();
        let contents = parser.screen().contents();
        drop(parser);
        assert!(!waited.timed_out(), "waited in vain for {what}:\n{contents}");
        self
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |screen| screen.contents().contains(text))
    }

    #[track_caller]
    pub fn wait_for_end(&mut self) -> ExitStatus {
        deadline::wait_until("the program ends", || self.child.try_wait().unwrap().is_some());
        self.child.try_wait().unwrap().unwrap()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
            // A second panic would end the whole test program.
            if !std::thread::panicking() {
                self.wait_for_end();
            }
        }
    }
}
