use std::collections::BTreeMap;

use rocsmith_base::files::Files;

use super::*;

fn tree_and_edits() -> (tempfile::TempDir, Vec<Planned>) {
    let root = tempfile::tempdir().unwrap();
    for name in ["changed", "deleted", "untouched"] {
        fs::write(root.path().join(name), "old").unwrap();
    }
    let mut files = Files::new(root.path());
    files.write("changed", "new");
    files.write("fresh/folder/created", "new");
    files.remove("deleted");
    let edits = files.edits().unwrap().into_iter().map(Planned::from).collect();
    (root, edits)
}

fn content(root: &Path) -> BTreeMap<PathBuf, Option<String>> {
    let paths = walkdir::WalkDir::new(root).into_iter().map(|entry| entry.unwrap().into_path());
    paths.map(|path| (path.clone(), fs::read_to_string(path).ok())).collect()
}

/// A write that has taken its first `count` steps.
fn after_steps<'a>(root: &Path, edits: &'a [Planned], count: usize) -> Write<'a> {
    let write = Write::prepare(root, edits, Some(".backups/now".into())).unwrap();
    for &step in &write.steps()[..count] {
        write.take(step).unwrap();
    }
    write
}

const STAGED: usize = 4;
const REPLACED: usize = 7;

#[test]
fn a_kill_after_any_step_is_undone() {
    for taken in 1..=REPLACED {
        let (root, edits) = tree_and_edits();
        let old = content(root.path());
        assert_eq!(after_steps(root.path(), &edits, taken).steps().len(), REPLACED);
        recovery::recover(root.path()).unwrap();
        assert_eq!(content(root.path()), old, "after {taken} steps");
    }
}

#[test]
fn a_kill_after_the_commit_is_completed() {
    let (root, edits) = tree_and_edits();
    let mut write = after_steps(root.path(), &edits, REPLACED);
    write.journal.committed = true;
    write.journal.store(false).unwrap();
    recovery::recover(root.path()).unwrap();
    fs::remove_dir_all(root.path().join(".backups")).unwrap();
    let texts: Vec<_> = content(root.path()).into_values().flatten().collect();
    assert_eq!(texts, ["new", "new", "old"]);
}

#[test]
fn failed_verification_restores_everything() {
    let (root, edits) = tree_and_edits();
    let old = content(root.path());
    let verify = || anyhow::bail!("saw {}", fs::read_to_string(root.path().join("changed"))?);
    let error = after_steps(root.path(), &edits, 0).commit(verify).unwrap_err();
    assert_eq!(error.to_string(), "saw new");
    assert_eq!(content(root.path()), old);
}

#[test]
fn an_edit_after_a_kill_is_never_overwritten() {
    let (root, edits) = tree_and_edits();
    after_steps(root.path(), &edits, REPLACED);
    fs::write(root.path().join("changed"), "by hand").unwrap();
    recovery::recover(root.path()).unwrap();
    assert_eq!(fs::read_to_string(root.path().join("changed")).unwrap(), "by hand");
    assert!(Write::prepare(root.path(), &edits, None).is_err());
}

#[test]
fn a_save_between_staging_and_replacing_stops_the_write_and_is_kept() {
    let in_place: fn(&Path) = |path| fs::write(path, "by hand").unwrap();
    let by_rename: fn(&Path) = |path| atomic::write(path, "by hand").unwrap();
    for save in [in_place, by_rename] {
        for name in ["changed", "deleted", "fresh/folder/created"] {
            let (root, edits) = tree_and_edits();
            let write = after_steps(root.path(), &edits, STAGED);
            save(&root.path().join(name));
            let mut rest = write.steps().into_iter().skip(STAGED);
            let error = rest.try_for_each(|step| write.take(step)).unwrap_err();
            assert!(error.to_string().starts_with(&format!("{name} changed while")), "{error}");
            recovery::recover(root.path()).unwrap();
            assert_eq!(fs::read_to_string(root.path().join(name)).unwrap(), "by hand");
        }
    }
}

#[test]
fn a_save_through_a_handle_on_the_old_file_is_kept() {
    let (root, edits) = tree_and_edits();
    let editor = fs::File::options().append(true).open(root.path().join("changed")).unwrap();
    let save = || Ok(io::Write::write_all(&mut &editor, b" by hand")?);
    after_steps(root.path(), &edits, 0).commit(save).unwrap();
    assert_eq!(fs::read_to_string(root.path().join("changed.edited")).unwrap(), "old by hand");
}

#[test]
fn the_backup_stands_in_for_saved_files_that_were_removed() {
    let (root, edits) = tree_and_edits();
    let old = content(root.path());
    after_steps(root.path(), &edits, REPLACED);
    for name in [".changed.rocsmith-old", ".changed.rocsmith-new", ".deleted.rocsmith-old"] {
        remove(&root.path().join(name)).unwrap();
    }
    recovery::recover(root.path()).unwrap();
    assert_eq!(content(root.path()), old);
}
