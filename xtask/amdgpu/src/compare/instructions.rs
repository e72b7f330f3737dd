//! The instructions that differ between two builds of a kernel.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write as _;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use similar::TextDiff;

use super::pairing::Placed;
use crate::calls::visit_kernels;
use crate::container::Found;
use crate::name::demangle;
use crate::routine::{Detail, Routine};
use crate::survey::Survey;

const CONTEXT_LINES: usize = 2;
/// After this, a diff is still right but may be longer than it need be.
const PATIENCE: Duration = Duration::from_secs(5);

/// A file, a member, a target and a kernel's name.
type Key = (String, Option<String>, String, String);

fn key(Placed { object, kernel, .. }: &Placed) -> Key {
    (object.path.clone(), object.member.clone(), object.target.clone(), kernel.name.clone())
}

/// A unified diff for each pair. Each file is read once, however many of its kernels changed.
pub fn diffs(survey: &Survey, pairs: &[[Placed; 2]]) -> Result<Vec<String>> {
    let wanted: HashSet<Key> = pairs.iter().flatten().map(key).collect();
    let mut texts = HashMap::new();
    for file in wanted.iter().map(|key| &key.0).collect::<BTreeSet<_>>() {
        let (objects, omissions) =
            survey.collect(Path::new(file), &|found| texts_in(&found, survey, &wanted));
        omissions.failures.into_iter().next().map_or(Ok(()), Err)?;
        texts.extend(objects.into_iter().flatten());
    }
    let diff = |pair: &[Placed; 2]| {
        let [old, new] =
            pair.each_ref().map(|side| texts.get(&key(side)).map_or("", String::as_str));
        let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(old, new);
        diff.unified_diff().context_radius(CONTEXT_LINES).to_string()
    };
    Ok(pairs.iter().map(diff).collect())
}

fn texts_in(found: &Found, survey: &Survey, wanted: &HashSet<Key>) -> Result<Vec<(Key, String)>> {
    let key = |name: &str| {
        let path = found.path.to_string_lossy().into_owned();
        (path, found.member.map(str::to_owned), found.object.target.clone(), name.to_owned())
    };
    let kernels: Vec<_> =
        found.object.kernels.iter().filter(|kernel| wanted.contains(&key(kernel.name()))).collect();
    let mut texts = Vec::new();
    visit_kernels(found, &kernels, Detail::Text, &survey.deadline, |index, own, callees| {
        let mut text = String::new();
        write_code(&mut text, own)?;
        for callee in callees {
            writeln!(text, "{}:", demangle(&callee.body.name))?;
            write_code(&mut text, callee)?;
        }
        texts.push((key(kernels[index].name()), text));
        Ok(())
    })?;
    Ok(texts)
}

/// The distances to other functions and to data are left out, as they are from the hash.
fn write_code(text: &mut String, routine: &Routine) -> std::fmt::Result {
    let outward = routine.outward_instructions().filter(|instruction| instruction.words > 1);
    let outward: HashSet<u32> = outward.map(|instruction| instruction.offset).collect();
    for line in &routine.lines {
        match line.operands.rsplit_once(' ').filter(|_| outward.contains(&line.instruction.offset))
        {
            Some((registers, _)) => writeln!(text, "{} {registers} <distance>", line.opcode)?,
            None => writeln!(text, "{}", format!("{} {}", line.opcode, line.operands).trim_end())?,
        }
    }
    Ok(())
}
