//! The files of a plan as lines for a person.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rocsmith_base::text::counted;

use super::Action;
use crate::output;

const MOST_LINES: usize = 12;

type Entry = (Action, PathBuf);

pub fn by_file(entries: &[Entry]) -> Vec<String> {
    entries.iter().map(|(action, path)| format!("  {action} {}", path.display())).collect()
}

/// Too many files for a screen are counted, under the deepest folders that leave few lines.
pub fn by_folder(entries: &[Entry]) -> Vec<String> {
    if entries.len() <= MOST_LINES || output::is_verbose() {
        return by_file(entries);
    }
    let deepest = entries.iter().map(|(_, path)| path.iter().count()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for depth in (0..deepest).rev() {
        lines = at_depth(entries, depth);
        if lines.len() <= MOST_LINES {
            break;
        }
    }
    lines
}

fn at_depth(entries: &[Entry], depth: usize) -> Vec<String> {
    let mut folders = BTreeMap::<(PathBuf, Action), Vec<&Path>>::new();
    for (action, path) in entries {
        let folder = path.parent().unwrap_or(path).iter().take(depth).collect();
        folders.entry((folder, *action)).or_default().push(path);
    }
    let line = |((folder, action), files): ((PathBuf, Action), Vec<&Path>)| match files[..] {
        [file] => format!("  {action} {}", file.display()),
        _ => {
            let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { &folder };
            format!("  {action} {} in {}", counted(files.len(), "file"), folder.display())
        }
    };
    folders.into_iter().map(line).collect()
}
