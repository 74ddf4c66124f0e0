//! The real program in a real pseudo-terminal: the main job, and the terminal's state on every way out.

use std::process::Command;

use keybridge::model::steward::StewardTable::Ranges;
use vt100::{Color, MouseProtocolMode, Screen};

use crate::demo::Demo;
use crate::pty::Pty;
use crate::support::{Engine, deadline};

on_both_engines!(the_main_job_by_keys_alone);

const CTRL_A: &str = "\x01";
const CTRL_N: &str = "\x0e";
const CTRL_S: &str = "\x13";
const CTRL_Z: &str = "\x1a";
const ESC: &str = "\x1b";

/// The demo as of the real clock, which the program runs on.
fn todays_demo(engine: Engine) -> Demo {
    Demo::made(engine, |workspace| workspace)
}

fn start(demo: &Demo, variables: &[(&str, &str)]) -> Pty {
    let mut program = Pty::start(demo.workspace.folder(), demo.scratch.url(), demo.home.path(), variables);
    program.wait_for("need you").wait_until("its modes", is_taken_over);
    program
}

fn is_taken_over(screen: &Screen) -> bool {
    screen.alternate_screen() && screen.bracketed_paste() && screen.mouse_protocol_mode() != MouseProtocolMode::None
}

fn is_restored(screen: &Screen) -> bool {
    !(screen.alternate_screen() || screen.bracketed_paste() || screen.hide_cursor())
        && screen.mouse_protocol_mode() == MouseProtocolMode::None
}

fn echoes(program: &Pty) -> bool {
    format!("{:?}", program.master.get_termios().unwrap().local_flags).contains("ICANON")
}

fn signal(program: &Pty, name: &str) {
    let command = format!("kill -{name} {}", program.child.process_id().unwrap());
    assert!(deadline::output(Command::new("sh").args(["-c", &command])).status.success());
}

fn the_main_job_by_keys_alone(engine: Engine) {
    let demo = todays_demo(engine);
    let mut program = start(&demo, &[]);
    program.send("4alogistics\t\t\t\t60000\t69999").wait_for("65934  Alder Packaging");
    program
        .send("\r")
        .send(CTRL_S)
        .wait_for("Blocked by")
        .send("carriers")
        .send(CTRL_A)
        .send(CTRL_S)
        .wait_for("Errors block");
    assert!(demo.table(Ranges, "name=logistics", "from").is_empty());
    program.send(ESC).wait_for("✗ supplier").send("g\r").wait_for("65935–75934").send(CTRL_N).wait_for("No collision");
    program
        .send("\r")
        .send(CTRL_S)
        .wait_for("accepts 1 warning")
        .send("carriers")
        .send(CTRL_A)
        .send(CTRL_S)
        .wait_for("Committed");
    assert_eq!(demo.table(Ranges, "name=logistics", "from to"), ["65935|75934"]);

    program.send("5/no_country\r").wait_for(" 1 of 1 ").send("f").wait_for("New rule").send("HR\r").send(CTRL_S);
    program.wait_for("Type the reason").send("a new plant").send(CTRL_S).wait_for("Committed");
    program.send("6n\r").wait_for("Preview:").send(CTRL_S).wait_for("Loaded 9 feeds");
    assert_eq!(demo.held("feed=purchase"), [""; 0]);
    assert_eq!(demo.warehouse("purchase", "document~4500000", "document").len(), 600);
}

#[test]
fn every_way_out_restores_the_terminal_and_keeps_the_draft() {
    let demo = todays_demo(Engine::Sqlite);
    for (edits, way_out) in (1..).zip(["q", "\x03", "TERM", "HUP"]) {
        let mut program = start(&demo, &[]);
        assert!(!echoes(&program));
        program.send("3").wait_for("Austria").send(&"j".repeat(edits)).send("d").wait_for("removed in the draft");
        program.send("k").wait_for(&format!("Draft: {edits} edit"));
        if way_out.len() == 1 {
            _ = program.send(way_out)
        } else {
            signal(&program, way_out)
        }
        assert!(program.wait_until("the restored modes", is_restored).wait_for_end().success(), "{way_out}");
        assert!(echoes(&program), "{way_out}");
    }
    start(&demo, &[]).wait_for("Your draft of 4 rows is back");
}

#[test]
fn a_killed_program_leaves_its_draft() {
    let demo = todays_demo(Engine::Sqlite);
    let mut program = start(&demo, &[]);
    program.send("3").wait_for("Austria").send("d").wait_for("removed in the draft");
    let drafts = demo.home.path().join("keybridge/drafts");
    deadline::wait_until("the draft is saved", || {
        let mut files = std::fs::read_dir(&drafts).into_iter().flatten();
        files.any(|file| file.unwrap().path().extension().is_some_and(|kind| kind == "json"))
    });
    signal(&program, "KILL");
    program.wait_for_end();
    start(&demo, &[]).wait_for("Your draft of 1 row is back");
}

#[test]
fn suspending_gives_the_terminal_back_until_the_program_goes_on() {
    let demo = todays_demo(Engine::Sqlite);
    let mut program = start(&demo, &[]);
    program.send(CTRL_Z).wait_until("the restored modes", is_restored);
    // A signal to go on that comes before the stop is lost, so it is repeated.
    deadline::wait_until("the program goes on", || {
        signal(&program, "CONT");
        is_taken_over(&program.screen())
    });
    program.wait_for("need you").send("3").wait_for("Austria");
}

#[test]
fn no_color_sends_no_colour() {
    let demo = todays_demo(Engine::Sqlite);
    let has_colour = |program: Pty| {
        let screen = program.screen();
        (0..24).any(|row| (0..80).any(|column| screen.cell(row, column).unwrap().fgcolor() != Color::Default))
    };
    assert!(has_colour(start(&demo, &[])));
    assert!(!has_colour(start(&demo, &[("NO_COLOR", "1")])));
}

#[test]
fn cells_that_arrive_as_keystrokes_are_a_paste() {
    let demo = todays_demo(Engine::Sqlite);
    let mut program = start(&demo, &[]);
    let rows: String = (0..100).map(|row| format!("supplier\tDE\t\t{}\t{}\r", 720_001 + row, 1500 + row)).collect();
    program.send("2").wait_for(" 1 of ").send(&rows).wait_for("+ 100 new");
}

#[test]
fn without_a_terminal_it_names_the_commands() {
    let demo = todays_demo(Engine::Sqlite);
    let mut program = Command::new(env!("CARGO_BIN_EXE_keybridge"));
    let output = deadline::output(program.current_dir(demo.workspace.folder()).env_remove("KEYBRIDGE_DATABASE"));
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(2) && said.contains("needs a terminal") && said.contains("load, publish"),
        "{said}"
    );
}
