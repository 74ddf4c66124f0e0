//! Publishing to each kind of target.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

/// Makes four tests of each named `fn(Engine, Engine)`, which takes the warehouse's and the target's.
macro_rules! on_every_pair {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            use $crate::support::Engine::{Postgres, Sqlite};

            #[test]
            fn sqlite_to_sqlite() {
                super::$name(Sqlite, Sqlite);
            }

            #[test]
            fn sqlite_to_postgres() {
                super::$name(Sqlite, Postgres);
            }

            #[test]
            fn postgres_to_sqlite() {
                super::$name(Postgres, Sqlite);
            }

            #[test]
            fn postgres_to_postgres() {
                super::$name(Postgres, Postgres);
            }
        }
    )+};
}

mod changes;
mod checking;
mod parquet;
mod shapes;
mod shop;
mod sqlserver;
#[path = "../team/team.rs"]
#[expect(dead_code, reason = "the team's own tests use the rest")]
mod team;
mod together;
