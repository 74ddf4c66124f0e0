//! Takes a connection's passwords out of a driver's message.

pub fn without_passwords(message: &str, url: &str) -> String {
    let mut message = message.replace(url, "(the URL)");
    let mut passwords = passwords(url);
    passwords.sort_by_key(|password| std::cmp::Reverse(password.len()));
    for password in passwords.iter().filter(|password| !password.is_empty()) {
        message = message.replace(password, "***");
    }
    crate::model::words::printable(&message.replace('\n', " "))
}

/// As written and as decoded. The URL is cut by hand, since one that does not parse has a password too.
fn passwords(url: &str) -> Vec<String> {
    let login = url.split_once("://").and_then(|(_, rest)| rest.rsplit_once('@'));
    let mut found: Vec<&str> = Vec::new();
    if let Some((_user, password)) = login.and_then(|(login, _)| login.split_once(':')) {
        found.push(password);
    }
    let lower = url.to_ascii_lowercase();
    for key in ["password", "pwd", "secret", "token"] {
        for (at, _) in lower.match_indices(key) {
            let Some(value) = url[at + key.len()..].trim_start().strip_prefix('=').map(str::trim_start) else {
                continue;
            };
            match value.strip_prefix('{') {
                Some(braced) => found.extend(braced.split("};").next().map(|value| value.trim_end_matches('}'))),
                None => found.extend(value.split(if url.starts_with("odbc:") { ';' } else { '&' }).next()),
            }
        }
    }
    let decoded = |text: &str| {
        let escaped = text.replace('+', "%2B").replace('&', "%26").replace('=', "%3D");
        url::form_urlencoded::parse(escaped.as_bytes()).map(|(text, _)| text.into_owned()).collect()
    };
    found.into_iter().flat_map(|password| [password.to_owned(), decoded(password)]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passwords_are_hidden_wherever_they_stand() {
        for (url, password) in [
            ("postgres://me:p%40ss@host/db", "p@ss"),
            ("postgres://me:p@s/s@host/db", "p@s/s"),
            ("postgres://host/db?password=hunter2&x=1", "hunter2"),
            ("odbc:DSN=erp;PWD=a&b;UID=me", "a&b"),
            ("odbc:DSN=erp;Password = {a;b}", "a;b"),
        ] {
            assert_eq!(without_passwords(&format!("{password} is wrong in {url}"), url), "*** is wrong in (the URL)");
        }
    }
}
