//! The published folder, the hidden one in which its next moment is put together, and the rename that exchanges them.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use foldhash::HashSet;
use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;

use super::manifest::{MANIFEST, Manifest, file_name, path_part};
use crate::error::{Error, Result};
use crate::progress::{Progress, Watch};

const RANDOM_LETTERS: usize = 8;

pub struct Folder {
    root: PathBuf,
    published: PathBuf,
    /// How the hidden folders' names start.
    prefix: String,
    next: Option<PathBuf>,
    /// The root itself is locked, so that there is no lock file to leave behind.
    lock: Option<File>,
}

pub fn unreadable(path: &Path, why: impl Display) -> Error {
    Error::environment(format!("cannot read: {why}")).at(path.display().to_string()).hint("nothing was published")
}

pub fn unwritable(path: &Path, why: impl Display) -> Error {
    Error::environment(format!("cannot write: {why}")).at(path.display().to_string()).hint(
        "the folder must be writable, and have room for a second copy of the changed tables; nothing was published",
    )
}

pub fn not_ours(path: &Path) -> Error {
    Error::refused("keybridge did not make this, and leaves it alone")
        .at(path.display().to_string())
        .hint("move it away, or choose another `folder` or `schema`")
}

impl Folder {
    pub fn new(root: &Path, schema: &str) -> Self {
        let name = path_part(schema);
        Self {
            root: root.into(),
            published: root.join(&name),
            prefix: format!(".{name}.keybridge-"),
            next: None,
            lock: None,
        }
    }

    pub fn file_of(&self, table: &str) -> PathBuf {
        self.published.join(file_name(table))
    }

    /// Empty before the first publish.
    pub fn manifest(&self) -> Result<Manifest> {
        match self.published.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Manifest::default()),
            Ok(found) if !found.is_dir() => return Err(not_ours(&self.published)),
            _ => {}
        }
        match Manifest::read(&self.published) {
            Ok(manifest) => manifest.ok_or_else(|| not_ours(&self.published)),
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                Err(unreadable(&self.published.join(MANIFEST), error)
                    .hint("did a newer keybridge write it? Otherwise move its folder away, and publish again"))
            }
            Err(error) => Err(unreadable(&self.published.join(MANIFEST), error)),
        }
    }

    /// Waits for other publishes, and clears away what killed ones have left.
    pub fn lock(&mut self, watch: &Watch) -> Result<Manifest> {
        let failed = |error| unwritable(&self.root, error);
        let root = fs::create_dir_all(&self.root).and_then(|()| File::open(&self.root)).map_err(failed)?;
        let mut is_announced = false;
        while let Err(refusal) = root.try_lock() {
            if let TryLockError::Error(error) = refusal {
                return Err(failed(error));
            }
            if !std::mem::replace(&mut is_announced, true) {
                (watch.progress)(Progress::Waiting { holder: "another publish".into() });
            }
            watch.cancel.check()?;
            std::thread::sleep(Duration::from_millis(10));
        }
        self.lock = Some(root);
        let manifest = self.manifest()?;
        for entry in fs::read_dir(&self.root).map_err(failed)?.flatten() {
            let name = entry.file_name();
            let random = name.to_str().and_then(|name| name.strip_prefix(&self.prefix));
            if random.is_some_and(|rest| rest.len() == RANDOM_LETTERS) && entry.file_type().is_ok_and(|it| it.is_dir())
            {
                let _ = clear_away(&entry.path());
            }
        }
        Ok(manifest)
    }

    fn next(&mut self) -> Result<PathBuf> {
        if let Some(next) = &self.next {
            return Ok(next.clone());
        }
        let mut builder = tempfile::Builder::new();
        let made = builder.prefix(&self.prefix).rand_bytes(RANDOM_LETTERS).tempdir_in(&self.root);
        let next = self.next.insert(made.map_err(|error| unwritable(&self.root, error))?.keep());
        take_rights(&self.published, next).map_err(|error| unwritable(&self.root, error))?;
        Ok(next.clone())
    }

    /// A new file of the next moment.
    pub fn create_next(&mut self, name: &str) -> Result<(File, PathBuf)> {
        let (path, published) = (self.next()?.join(name), self.published.join(name));
        let file = File::create_new(&path).and_then(|file| take_rights(&published, &path).map(|()| file));
        Ok((file.map_err(|error| unwritable(&published, error))?, path))
    }

    /// All that the published folder holds stays in it, but for the `replaced` files.
    pub fn commit(&mut self, manifest: &Manifest, replaced: &HashSet<String>) -> Result<()> {
        let (mut file, _) = self.create_next(MANIFEST)?;
        let next = self.next()?;
        let failed = |error| unwritable(&self.published, error);
        let is_first = !self.published.join(MANIFEST).exists();
        if !is_first {
            self.link_kept_files(&next, manifest, replaced)?;
        }
        file.write_all(serde_json::json!(manifest).to_string().as_bytes()).map_err(failed)?;
        file.sync_all().and_then(|()| File::open(&next)?.sync_all()).map_err(failed)?;
        let flags = if is_first { RenameFlags::NOREPLACE } else { RenameFlags::EXCHANGE };
        renameat_with(CWD, &next, CWD, &self.published, flags).map_err(|error| match error {
            Errno::INVAL | Errno::NOSYS | Errno::NOTSUP => {
                unwritable(&self.published, "this file system cannot exchange two folders in one step")
                    .hint("publish to a local disk, and share or copy the folder from there")
            }
            error => failed(error.into()),
        })?;
        self.lock.iter().try_for_each(File::sync_all).map_err(|error| Error {
            message: format!("the folder is in place, but may not have reached the disk: {error}"),
            ..Error::in_doubt()
        })
    }

    /// A link is the same file under a second name, so nothing is read or written.
    fn link_kept_files(&self, next: &Path, manifest: &Manifest, replaced: &HashSet<String>) -> Result<()> {
        let failed = |error| unreadable(&self.published, error);
        for entry in fs::read_dir(&self.published).map_err(failed)? {
            let entry = entry.map_err(failed)?;
            let (name, path) = (entry.file_name(), entry.path());
            if entry.file_type().map_err(failed)?.is_dir() {
                return Err(not_ours(&path));
            }
            if name == MANIFEST || name.to_str().is_some_and(|name| replaced.contains(name)) {
                continue;
            }
            let kept = next.join(&name);
            match fs::hard_link(&path, &kept) {
                Ok(()) => {}
                // Another account's file may be read, but not linked.
                Err(error) if error.kind() != ErrorKind::AlreadyExists && manifest.lists(&name) => {
                    let copied = fs::copy(&path, &kept).and_then(|_| File::open(&kept)?.sync_all());
                    copied.map_err(|error| unwritable(&path, error))?;
                }
                Err(_) => return Err(not_ours(&path)),
            }
        }
        Ok(())
    }
}

impl Drop for Folder {
    /// The hidden folder holds the next moment unfinished, or after a commit the last one. The lock is still held.
    fn drop(&mut self) {
        if let Some(next) = &self.next {
            let _ = clear_away(next);
        }
    }
}

/// Whoever was let in or kept out by hand stays so.
fn take_rights(from: &Path, to: &Path) -> io::Result<()> {
    let Ok(old) = from.metadata() else { return Ok(()) };
    // Only a member of the group may hand a file to it.
    let _ = std::os::unix::fs::chown(to, None, Some(old.gid()));
    fs::set_permissions(to, old.permissions())
}

/// Removes a hidden folder, but not a file that someone put into it while it was the published one.
fn clear_away(hidden: &Path) -> io::Result<()> {
    let manifest = match Manifest::read(hidden) {
        Ok(manifest) => manifest,
        Err(error) if error.kind() == ErrorKind::InvalidData => None,
        Err(error) => return Err(error),
    };
    // Without a whole manifest, it was never published.
    let Some(manifest) = manifest else { return fs::remove_dir_all(hidden) };
    let mut holds_anothers = false;
    for entry in fs::read_dir(hidden)? {
        let entry = entry?;
        if entry.file_name() == MANIFEST {
            continue;
        }
        let has_another_name = entry.metadata().is_ok_and(|file| !file.is_dir() && file.nlink() > 1);
        if manifest.lists(&entry.file_name()) || has_another_name {
            fs::remove_file(entry.path())?;
        } else {
            holds_anothers = true;
        }
    }
    if holds_anothers { Ok(()) } else { fs::remove_dir_all(hidden) }
}
