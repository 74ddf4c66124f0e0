//! Scratch databases on both engines, and a workspace that is driven through the real program.

// Each test binary uses its own part of this.
#![allow(dead_code, unused_imports, unused_macros)]

pub mod deadline;
mod formats;
pub mod migration;
pub mod published;
mod scratch;
mod site;

pub use formats::{fixture, restored, stored_format};
pub use scratch::{Engine, Scratch, postgres, postgres_server};
pub use site::{Answer, MAPPING, PURCHASE, RANGE, RETAIL, Site, one_feed};

/// Makes two tests of each named `fn(Engine)`: `NAME::sqlite` and `NAME::postgres`.
macro_rules! on_both_engines {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            #[test]
            fn sqlite() {
                super::$name($crate::support::Engine::Sqlite);
            }

            #[test]
            fn postgres() {
                super::$name($crate::support::Engine::Postgres);
            }
        }
    )+};
}
