//! A kernel's name and code, and choosing one kernel from a file.

use std::path::Path;

use anyhow::{Result, bail};
use rocsmith_base::suggest::nearest;
use rocsmith_base::text::listed;

use super::machine::{Body, Machine};
use crate::code_object::Kernel;
use crate::container::{self, Found, Selection};
use crate::deadline::Deadline;
use crate::decode::{Instruction, decode};
use crate::objdump::disassemble;

const CANDIDATES_SHOWN: usize = 8;
/// Demangling can expand a name exponentially.
const MAX_NAME_BYTES: usize = 16 << 10;

impl Machine {
    /// Each kernel's instructions: decoded here where we know the encodings, and by LLVM if not.
    pub fn instructions(
        &self,
        bodies: &[Body],
        deadline: &Deadline,
    ) -> Result<Vec<Vec<Instruction>>> {
        let native = |body: &Body| {
            let mut instructions = decode(self.processor, &body.code)?;
            instructions.truncate(body.unpadded(instructions.iter().copied()));
            Some(instructions)
        };
        match bodies.iter().map(native).collect() {
            Some(decoded) => Ok(decoded),
            None => Ok(disassemble(self, bodies, deadline)?
                .into_iter()
                .map(|lines| lines.iter().map(|line| line.instruction).collect())
                .collect()),
        }
    }
}

/// The name itself if it is not a mangled one.
pub fn demangle(name: &str) -> String {
    struct Bounded(String);
    impl std::fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.push_str(text);
            if self.0.len() <= MAX_NAME_BYTES { Ok(()) } else { Err(std::fmt::Error) }
        }
    }
    let mut text = Bounded(String::new());
    let symbol = name.starts_with("_Z").then(|| cpp_demangle::Symbol::new(name).ok()).flatten();
    symbol
        .and_then(|symbol| symbol.structured_demangle(&mut text, &Default::default()).ok())
        .map_or_else(|| name.to_owned(), |()| text.0)
}

/// Whether `wanted` is, or is a glob of, the mangled name or the demangled one, with or without its
/// result, scope, template arguments and parameters.
pub fn is_named(wanted: &str, name: &str, demangled: &str) -> bool {
    let shown = demangled.trim_start_matches("void ");
    let public = shown.replace("(anonymous namespace)::", "");
    let instance = public.rfind(">(").map_or(&*public, |end| &public[..=end]);
    let qualified = public.split(['<', '(']).next().unwrap_or_default();
    let scope = qualified.rfind("::").map_or(0, |at| at + 2);
    let names = [
        name,
        demangled,
        shown,
        instance,
        qualified,
        &instance[scope.min(instance.len())..],
        &qualified[scope..],
    ];
    names.contains(&wanted)
        || glob::Pattern::new(wanted)
            .is_ok_and(|pattern| names.iter().any(|name| pattern.matches(name)))
}

/// The one kernel that a command is about.
#[derive(Debug)]
pub struct Chosen {
    pub name: String,
    pub machine: Machine,
    pub body: Body<'static>,
    member: Option<String>,
}

/// The one kernel of a file that is wanted, or an error that lists the candidates.
pub fn choose(
    path: &Path,
    max_bytes: u64,
    selection: &Selection,
    wanted: Option<&str>,
) -> Result<Chosen> {
    let visit = |found: Found| {
        let kernels = &found.object.kernels;
        let names: Vec<String> = kernels.iter().map(|kernel| kernel.name().to_owned()).collect();
        let is_wanted = |kernel: &&Kernel| {
            wanted.is_none_or(|wanted| is_named(wanted, kernel.name(), &demangle(kernel.name())))
        };
        let chosen = |kernel: &Kernel| {
            let body = Body::of(kernel)?;
            let body = Body { code: body.code.into_owned().into(), ..body };
            Some(Chosen {
                name: kernel.name().to_owned(),
                machine: Machine::of(&found),
                body,
                member: found.member.map(str::to_owned),
            })
        };
        // A few are enough to show that the choice is ambiguous.
        Ok((
            names,
            kernels
                .iter()
                .filter(is_wanted)
                .filter_map(chosen)
                .take(CANDIDATES_SHOWN + 1)
                .collect::<Vec<_>>(),
        ))
    };
    let (names, matches): (Vec<_>, Vec<_>) = container::scan(path, max_bytes, selection, &visit)?
        .require_some(path)?
        .into_iter()
        .unzip();
    let mut matches: Vec<Chosen> = matches.into_iter().flatten().collect();
    if matches.iter().any(|kernel| Some(&*kernel.name) == wanted) {
        matches.retain(|kernel| Some(&*kernel.name) == wanted);
    }
    let path = path.display();
    let Some(first) = matches.first() else {
        let all = || names.iter().flatten().map(String::as_str);
        match (wanted, wanted.and_then(|wanted| nearest(wanted, all()))) {
            (Some(wanted), Some(near)) => {
                bail!("{path} has no kernel `{wanted}`; did you mean `{near}`?")
            }
            (Some(wanted), None) => bail!(
                "{path} has no kernel `{wanted}`; `*` matches any text, and it has {}",
                some_of(all())
            ),
            (None, _) => bail!("{path} has no kernel with code"),
        }
    };
    if matches.iter().any(|other| other.machine.target != first.machine.target) {
        bail!(
            "{path} has several targets; choose with `--target` from {}",
            some_of(matches.iter().map(|kernel| &*kernel.machine.target))
        );
    } else if matches.iter().any(|other| other.name != first.name) {
        bail!(
            "{path} has several such kernels; choose with `--kernel` from {}",
            some_of(matches.iter().map(|kernel| &*kernel.name))
        );
    } else if matches.iter().any(|other| other.body.code != first.body.code) {
        bail!(
            "{path} has several builds of that kernel; choose with `--member` from {}",
            some_of(matches.iter().filter_map(|kernel| kernel.member.as_deref()))
        );
    }
    Ok(matches.swap_remove(0))
}

fn some_of<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: std::collections::BTreeSet<&str> =
        names.map(|name| &name[..name.floor_char_boundary(400)]).collect();
    listed(names.iter().take(CANDIDATES_SHOWN))
        + if names.len() > CANDIDATES_SHOWN { " and more" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kernel_answers_to_each_form_of_its_name() {
        let name = "_ZN2ns1tILi64EEEvPfi";
        let demangled = demangle(name);
        for wanted in
            [name, &demangled, "ns::t<64>(float*, int)", "ns::t<64>", "ns::t", "t<64>", "t<*", "t"]
        {
            assert!(is_named(wanted, name, &demangled), "{wanted}");
        }
        assert!(!is_named("t<32>", name, &demangled) && !is_named("ns", name, &demangled));
    }
}
