//! Seeded random keys, clicks, pastes and sizes find no panic. `KEYBRIDGE_RANDOM_SEEDS` makes the run longer.

use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use crate::demo::Demo;
use crate::driver::events;
use crate::support::Engine;

on_both_engines!(nothing_panics);

const STEPS: usize = 600;

fn nothing_panics(engine: Engine) {
    let letters = events("123456789Dw:?uXThjklgGsviI=c aedpnmfrxAVU0bB!]MKé東");
    let named = events(
        "{Enter}{Enter}{Enter}{Esc}{Esc}{Esc}{Esc}{Tab}{Shift+Tab}{Up}{Down}{Down}{Left}{Right}{Home}{End}{PgUp}{PgDn}\
         {Backspace}{F1}{F5}{Ctrl+S}{Ctrl+A}{Ctrl+N}{Ctrl+Y}{Ctrl+X}{Ctrl+U}{Ctrl+M}{Ctrl+W}/",
    );
    let pastes = [
        "supplier\tDE\t\t9\t1001\r\n",
        "65934",
        "\x1b[2J\u{202e}\0",
        "",
        "👩‍👩‍👧e\u{301}",
        "\"",
        "99999999999999999999999999999999999999",
    ];
    let seeds = std::env::var("KEYBRIDGE_RANDOM_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let (demo, mut random) =
            (Demo::new(engine), fastrand::Rng::with_seed(seed * 2 + u64::from(engine == Engine::Sqlite)));
        let mut tui = demo.open();
        for step in 0..STEPS {
            match random.u8(..100) {
                0..2 => {
                    _ = tui
                        .resize(random.u16(1..70), random.u16(1..20))
                        .settle()
                        .resize(random.u16(60..130), random.u16(16..36))
                }
                2..5 => tui.session.input(Event::Paste(random.choice(pastes).unwrap().into())),
                5..10 => {
                    let kind =
                        random.choice([MouseEventKind::Down(MouseButton::Left), MouseEventKind::ScrollDown]).unwrap();
                    let (column, row) = (random.u16(..100), random.u16(..30));
                    tui.session.input(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
                }
                10..55 => tui.session.input(random.choice(&named).unwrap().clone()),
                _ => tui.session.input(random.choice(&letters).unwrap().clone()),
            }
            // Some keys come before the answers to the last ones, yet the same ones in every run.
            if random.u8(..4) > 0 {
                tui.settle();
            }
            tui.draw();
            let screen = tui.screen();
            assert!(!screen.contains("keybridge has a fault"), "seed {seed}, step {step}:\n{screen}");
            assert!(!screen.contains(|letter: char| letter.is_control() && letter != '\n'), "seed {seed}, step {step}");
            // Random paths could lead out of the scratch folder.
            if screen.contains("A name that ends in .xlsx") || screen.contains("type a name or a path") {
                tui.keys("{Esc}");
            }
        }
    }
}
