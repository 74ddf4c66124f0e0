//! Tells a URL or a connection string, which may hold a password, from a file's path.

use std::path::Path;

const KEYS: [&str; 10] = ["pwd", "password", "secret", "token", "uid", "dsn", "driver", "server", "host", "dbname"];

/// Whether text has a connection string's setting for a password.
pub fn holds_a_password(text: &str) -> bool {
    let compact = text.to_lowercase().replace(char::is_whitespace, "");
    compact.contains("pwd=") || compact.contains("password=")
}

/// A relative path starts in `folder`.
pub fn is_connection_string(text: &str, folder: &Path) -> bool {
    // One letter before the colon is a drive.
    let is_scheme = |start: &str| start.len() > 1 && start.chars().all(|c| c.is_ascii_alphanumeric() || c == '+');
    let has_scheme = text.contains("://") || text.split_once(':').is_some_and(|(start, _)| is_scheme(start));
    let compact = text.to_lowercase().replace(char::is_whitespace, "");
    let has_settings =
        KEYS.iter().any(|key| compact.contains(&format!("{key}="))) || (compact.contains(';') && compact.contains('='));
    // Only the missing folder tells user/password@host from a path.
    let has_login = text.contains('@')
        && (text.split_once(':').is_some_and(|(user, _)| user.len() > 1 && !user.contains(std::path::is_separator))
            || folder.join(text).parent().is_some_and(|parent| !parent.as_os_str().is_empty() && !parent.is_dir()));
    has_scheme || has_settings || has_login
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn connection_strings_differ_from_paths() {
        let strings = "odbc:DSN=erp|mysql://me:pw@host/db|jdbc:oracle:thin:me/pw@host|Data Source=x;User Id=me|\
            host=db user=me|Password = pw|me/pw@orcl|etl_user:pw@host|w.db?password=pw";
        for text in strings.split('|') {
            assert!(is_connection_string(text, Path::new("")), "{text}");
        }
        for text in r"w.db|./odbc:w.db|C:\data\w.db|C:/data/w.db|year=2026/w.db|w-10:30.db|me@work.db|a;b.db".split('|')
        {
            assert!(!is_connection_string(text, Path::new("")), "{text}");
        }
    }
}
