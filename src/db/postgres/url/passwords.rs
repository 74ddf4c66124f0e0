//! PostgreSQL's password file: lines of `host:port:database:user:password`.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::settings::SOCKET_FOLDERS;

pub fn find(host: &str, port: u16, database: &str, user: &str) -> Option<String> {
    let named = std::env::var_os("PGPASSFILE").map(PathBuf::from);
    let usual = std::env::home_dir().map(|home| home.join(".pgpass"));
    let mut files = named.into_iter().chain(usual);
    files.find_map(|path| first_match(&read_if_private(&path)?, host, port, database, user))
}

fn read_if_private(path: &Path) -> Option<String> {
    if path.metadata().ok()?.permissions().mode() & 0o077 != 0 {
        return None;
    }
    Some(String::from_utf8_lossy(&std::fs::read(path).ok()?).into_owned())
}

fn first_match(file: &str, host: &str, port: u16, database: &str, user: &str) -> Option<String> {
    let fits = |field: &str, value: &str| field == "*" || field == value;
    for line in file.lines().filter(|line| !line.starts_with('#')) {
        if let [its_host, its_port, its_database, its_user, password, ..] = fields(line).as_slice()
            && (fits(its_host, host) || (its_host == "localhost" && SOCKET_FOLDERS.contains(&host)))
            && fits(its_port, &port.to_string())
            && fits(its_database, database)
            && fits(its_user, user)
        {
            return Some(password.clone());
        }
    }
    None
}

/// A backslash takes the meaning from the sign after it.
fn fields(line: &str) -> Vec<String> {
    let mut fields = Vec::new();
    let mut field = String::new();
    let mut signs = line.chars();
    while let Some(sign) = signs.next() {
        match sign {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.push(signs.next().unwrap_or('\\')),
            _ => field.push(sign),
        }
    }
    fields.push(field);
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_that_fits_gives_the_password() {
        let file =
            "#*:*:*:*:comment\nshort:line\n\\:\\:1:5432:*:anna:a\\:b\\\\c\r\nlocalhost:*:dwh:*:local\n*:*:*:anna:any\n";
        let password = |host, user| first_match(file, host, 5432, "dwh", user);
        assert_eq!(password("::1", "anna").unwrap(), "a:b\\c");
        assert_eq!(password("/var/run/postgresql", "bea").unwrap(), "local");
        assert_eq!(password("erp", "anna").unwrap(), "any");
        assert_eq!(password("erp", "bea"), None);
    }
}
