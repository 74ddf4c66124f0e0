//! Whether a `source` finds a file, without listing its folder.

use std::path::{Path, PathBuf};

const WILDCARDS: [char; 3] = ['*', '?', '['];

pub fn is_glob(folder: &Path, pattern: &str) -> bool {
    pattern.contains(WILDCARDS) && !folder.join(pattern).exists()
}

/// The file need not be there yet, and may be named by another path than the pattern's.
pub fn finds(folder: &Path, pattern: &str, file: &Path) -> bool {
    if !is_glob(folder, pattern) {
        return resolved(&folder.join(pattern)) == resolved(file);
    }
    let (mut start, mut rest) = (folder.to_owned(), PathBuf::new());
    for part in Path::new(pattern) {
        if rest.as_os_str().is_empty() && !part.to_string_lossy().contains(WILDCARDS) {
            start.push(part);
        } else {
            rest.push(part);
        }
    }
    let Ok(glob) = glob::Pattern::new(&rest.to_string_lossy()) else { return false };
    let options =
        glob::MatchOptions { case_sensitive: true, require_literal_separator: true, require_literal_leading_dot: true };
    let matches =
        |start: &Path, file: &Path| file.strip_prefix(start).is_ok_and(|below| glob.matches_path_with(below, options));
    matches(&whole(&start), &whole(file)) || matches(&resolved(&start), &standing(file))
}

/// The path in its real folder. A file that is a link counts where it stands, since a glob meets it there.
pub fn standing(file: &Path) -> PathBuf {
    resolved(&whole(file).with_file_name("")).join(file.file_name().unwrap_or_default())
}

fn whole(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or(path.to_owned())
}

/// The whole path without links, also of a file that is not there yet.
pub fn resolved(path: &Path) -> PathBuf {
    let whole = whole(path);
    match (whole.canonicalize(), whole.parent(), whole.file_name()) {
        (Ok(real), ..) => real,
        (Err(_), Some(parent), Some(name)) => resolved(parent).join(name),
        _ => whole,
    }
}
