//! A workspace that several people use: logins with the printed grants on PostgreSQL, named users on SQLite.

use std::ops::Deref;

use keybridge::backend::{Backend, Intent, Workspace};

use crate::support::{Answer, Engine, Site, postgres};

const LOGINS: [(&str, &str); 4] = [("anna", "steward"), ("bea", "steward"), ("cron", "loader"), ("bi", "reader")];

pub struct Team {
    site: Site,
    /// The login that runs the grants.
    administrator: String,
    /// Dropped after the database, in which they own things.
    _roles: Option<Roles>,
}

struct Roles(Vec<String>);

impl Drop for Roles {
    fn drop(&mut self) {
        let server = std::env::var("KEYBRIDGE_TEST_POSTGRES").unwrap_or_default();
        let _ = postgres(&server, &format!("DROP ROLE IF EXISTS {}", self.0.join(", ")));
    }
}

impl Deref for Team {
    type Target = Site;

    fn deref(&self) -> &Site {
        &self.site
    }
}

impl Team {
    pub fn of(site: Site) -> Self {
        Self::without_logins(site).with_logins()
    }

    /// As on a managed service: the login `owner`, which is no superuser, sets the empty database up.
    pub fn owned_by_a_login(site: Site) -> Self {
        let mut team = Self::without_logins(site);
        let (owner, database) = (team.role("owner"), &team.db.sql("SELECT current_database()")[0]);
        team.db.sql(&format!(
            "CREATE ROLE {owner} LOGIN CREATEROLE PASSWORD 'test'; ALTER DATABASE {database} OWNER TO {owner}"
        ));
        team.administrator = team.url("owner");
        team.run_as("owner", &format!("import countries {} -m first", team.write("de.csv", "country\nDE\n"))).ok();
        team.with_logins()
    }

    fn without_logins(site: Site) -> Self {
        let mut team = Self { administrator: site.db.url().unwrap().to_owned(), site, _roles: None };
        if team.db.engine == Engine::Postgres {
            let names = ["reader", "loader", "steward", "owner"].into_iter().chain(LOGINS.map(|(login, _)| login));
            team._roles = Some(Roles(names.map(|name| team.role(name)).collect()));
        }
        team
    }

    fn with_logins(self) -> Self {
        if self.db.engine == Engine::Postgres {
            self.grant();
            for (login, role) in LOGINS.map(|(login, role)| (self.role(login), self.role(role))) {
                postgres(&self.administrator, &format!("CREATE ROLE {login} LOGIN PASSWORD 'test' IN ROLE {role}"))
                    .unwrap();
            }
        }
        self
    }

    pub fn grant(&self) {
        let options = ["reader", "loader", "steward"].map(|role| format!("--{role} {}", self.role(role)));
        let script = self.run(&format!("grants {}", options.join(" "))).ok().json["text"].as_str().unwrap().to_owned();
        postgres(&self.administrator, &script).unwrap();
    }

    /// Roles are cluster-wide, so each bears its database's name.
    pub fn role(&self, name: &str) -> String {
        format!("{}_{name}", &url::Url::parse(self.db.url().unwrap()).unwrap().path()[1..])
    }

    pub fn url(&self, who: &str) -> String {
        if self.db.engine == Engine::Sqlite {
            return self.db.url().unwrap().to_owned();
        }
        let mut url = url::Url::parse(self.db.url().unwrap()).unwrap();
        url.set_username(&self.role(who)).and_then(|()| url.set_password(Some("test"))).unwrap();
        url.into()
    }

    #[track_caller]
    pub fn run_as(&self, who: &str, arguments: &str) -> Answer {
        self.run(&format!("{arguments} --database {}", self.url(who)))
    }

    pub fn sql_as(&self, who: &str, statement: &str) -> Result<Vec<String>, String> {
        Ok(postgres(&self.url(who), statement)?.iter().map(|row| row.join("|")).collect())
    }

    /// With the URL alone, and no definition file.
    pub fn backend(&self, who: &str) -> Backend {
        Workspace::open(&self.path().join("elsewhere"), Some(&self.url(who))).unwrap().as_user(who).connect().unwrap()
    }
}

pub fn because(reason: &str) -> Intent {
    Intent { reason: reason.into(), ..Intent::default() }
}

/// A table of the user's own in a schema, which on SQLite is a prefix.
pub fn own_table(site: &Site, name: &str) -> String {
    if site.db.engine == Engine::Sqlite {
        return format!("\"Old_{name}\"");
    }
    site.db.sql("CREATE SCHEMA IF NOT EXISTS \"Old\"");
    format!("\"Old\".\"{name}\"")
}
