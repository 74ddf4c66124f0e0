//! The files of a SQLite database: where they may lie, and who may open those beside it.
//!
//! Whoever opens a database in WAL mode makes its `-wal` and `-shm` files if they are missing. Those of a user who may
//! only read would lock the writers out, so writers keep theirs in place, and readers never make any.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustix::fs::Access;

use crate::error::{Error, Result};

const NETWORK_FILE_SYSTEMS: [&str; 18] = [
    "nfs",
    "nfs4",
    "cifs",
    "smb3",
    "smbfs",
    "afs",
    "ceph",
    "ceph-fuse",
    "lustre",
    "gpfs",
    "gfs2",
    "ocfs2",
    "glusterfs",
    "sshfs",
    "rclone",
    "s3fs",
    "gcsfuse",
    "gvfsd-fuse",
];

pub fn beside(database: &Path, ending: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn is_writable(path: &Path) -> bool {
    rustix::fs::access(path, Access::WRITE_OK).is_ok()
}

/// Whether this user can write neither the database nor, where they are missing, the files beside it.
pub fn is_read_only(database: &Path) -> bool {
    let can_log = beside(database, "-wal").exists() || database.parent().is_some_and(is_writable);
    database.exists() && !(is_writable(database) && can_log)
}

pub fn modified(database: &Path) -> Option<SystemTime> {
    database.metadata().and_then(|file| file.modified()).ok()
}

/// Whether the files to share it by are missing, and the database's own file holds every commit.
pub fn stands_alone(database: &Path) -> bool {
    match beside(database, "-wal").metadata() {
        Ok(log) => log.len() == 0 && !beside(database, "-shm").exists(),
        Err(_) => !beside(database, "-journal").exists(),
    }
}

/// Gives the files beside the database its group and mode, which may have changed since they were made.
pub fn share_like_the_database(database: &Path) {
    let Ok(model) = database.metadata() else { return };
    for path in ["-wal", "-shm", ".lock"].map(|ending| beside(database, ending)) {
        let Some(file) = path.symlink_metadata().ok().filter(Metadata::is_file) else { continue };
        // Only a file's owner can do this, so for others it fails.
        if file.gid() != model.gid() {
            let _ = std::os::unix::fs::lchown(&path, None, Some(model.gid()));
        }
        if file.mode() != model.mode() {
            let _ = std::fs::set_permissions(&path, model.permissions());
        }
    }
}

/// WAL mode needs memory that all users share, which two machines do not have.
pub fn refuse_network_share(database: &Path) -> Result<()> {
    // Only Linux has this list.
    let mounts = std::fs::read("/proc/self/mountinfo").unwrap_or_default();
    refuse_among(&String::from_utf8_lossy(&mounts), database)
}

fn refuse_among(mounts: &str, database: &Path) -> Result<()> {
    let Some(file) = database.ancestors().find_map(|path| path.metadata().ok()) else { return Ok(()) };
    let device = device_number(&file);
    for mount in mounts.lines().filter(|mount| mount.split(' ').nth(2) == Some(&device)) {
        let kind = mount.split(' ').skip_while(|field| *field != "-").nth(1).unwrap_or_default();
        if NETWORK_FILE_SYSTEMS.contains(&kind.trim_start_matches("fuse.")) {
            return Err(Error::environment(format!(
                "the database is on a network share ({kind}), where SQLite is not safe"
            ))
            .hint("move it to a local disk; for several machines, use PostgreSQL"));
        }
    }
    Ok(())
}

fn device_number(file: &Metadata) -> String {
    let device = file.dev() as rustix::fs::Dev;
    format!("{}:{}", rustix::fs::major(device), rustix::fs::minor(device))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_databases_own_file_system_counts() {
        let folder = tempfile::tempdir().unwrap();
        let (device, database) = (device_number(&folder.path().metadata().unwrap()), folder.path().join("new.db"));
        let on = |kind: &str| {
            let mounts =
                format!("21 1 999:9 / /other rw - nfs4 nas:/ rw\n22 1 {device} / /data rw shared:5 - {kind} x rw\n");
            refuse_among(&mounts, &database)
        };
        for kind in ["nfs4", "cifs", "fuse.sshfs"] {
            assert!(on(kind).unwrap_err().message.contains(&format!("network share ({kind})")));
        }
        for kind in ["ext4", "overlay", "fuseblk"] {
            assert_eq!(on(kind), Ok(()));
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn the_kernels_list_is_understood() {
        let mounts = std::fs::read_to_string("/proc/self/mountinfo").unwrap().replace(" - proc ", " - nfs ");
        assert!(refuse_among(&mounts, Path::new("/proc/new.db")).unwrap_err().message.contains("(nfs)"));
    }
}
