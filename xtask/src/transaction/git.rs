//! What git knows of a tree, so that a write stays out of its way. Without git, it knows nothing.

use std::path::Path;
use std::process::Command;

use rocsmith_project::project::JOURNAL;
use rocsmith_system::atomic::{self, folder_of};

/// The commit that is checked out around `folder`.
pub fn head(folder: &Path) -> Option<String> {
    ask(folder, &["rev-parse", "--verify", "HEAD"])
}

/// The commit that a revision stands for in the repository around `folder`.
pub fn commit(folder: &Path, revision: &str) -> Option<String> {
    ask(folder, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
}

/// Whether a file is exactly as the checked-out commit has it.
pub fn is_committed(file: &Path) -> bool {
    is_as_in("HEAD", file)
}

/// Whether a file is exactly as the index has it.
pub fn is_staged(file: &Path) -> bool {
    is_as_in("", file)
}

fn is_as_in(revision: &str, file: &Path) -> bool {
    let folder = folder_of(file);
    let name = format!("./{}", file.file_name().unwrap_or_default().display());
    let stored = ask(folder, &["rev-parse", "--verify", &format!("{revision}:{name}")]);
    stored.is_some() && stored == ask(folder, &["hash-object", &name])
}

/// Keeps the files of an unfinished write out of `git status` and `git add`. It uses this clone's
/// own list, as the project's .gitignore is not ours to edit.
pub fn exclude_work_files(folder: &Path) {
    let Some(list) = ask(folder, &["rev-parse", "--git-path", "info/exclude"]) else { return };
    let list = folder.join(list);
    let mut text = std::fs::read(&list).unwrap_or_default();
    if !String::from_utf8_lossy(&text).contains(JOURNAL) {
        let patterns = format!("{JOURNAL}\n.*.rocsmith-new\n.*.rocsmith-old");
        text.extend(format!("\n# An unfinished write by rocsmith\n{patterns}\n").bytes());
        // A repository that cannot be written to is no reason to refuse the edit.
        let _ = atomic::write(&list, text);
    }
}

fn ask(folder: &Path, arguments: &[&str]) -> Option<String> {
    let folder = folder.canonicalize().ok()?;
    folder.ancestors().find(|above| above.join(".git").exists())?;
    let output = Command::new("git").current_dir(folder).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
