//! Which kernel of the old build each kernel of the new one is.
//!
//! Files gain version suffixes, targets gain features, bundles change places, and several kernels can
//! have one name. So kernels are paired in rounds, from those that agree in most to those that agree
//! only in name.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher as _, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use rocsmith_base::gpu::{is_selected_by, processor_name};

use super::side::Build;
use crate::facts::{KernelFacts, ObjectFacts};
use crate::name::{demangle, without_parameters};

/// A kernel in its build.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub object: &'a ObjectFacts,
    pub kernel: &'a KernelFacts,
    /// Relative to the build's folder, and empty if the build is one file.
    pub file: &'a Path,
    /// Stands for the names of all the kernels of its object.
    neighbours: u64,
}

/// A kernel before and after. At least one is there.
pub type Pair<'a> = [Option<Placed<'a>>; 2];

/// Something that two kernels may have in common.
#[derive(Clone, Copy)]
enum Trait {
    Symbol,
    /// The name without its parameters, whose types are part of the symbol.
    Function,
    /// That name without its template arguments, and without the versions in its namespaces.
    Template,
    Processor,
    Target,
    File,
    /// The file's name without its version.
    Library,
    Member,
    Neighbours,
    Code,
    Arguments,
}

use Trait::*;

const NAMES: [Trait; 3] = [Symbol, Function, Template];
const PLACES: [&[Trait]; 5] = [&[File, Target], &[Library, Target], &[Library], &[Target], &[]];
const LIKENESSES: [&[Trait]; 8] = [
    &[Member, Neighbours, Code],
    &[Member, Neighbours, Arguments],
    &[Member, Neighbours],
    &[Member, Code],
    &[Member],
    &[Code],
    &[Arguments],
    &[],
];

impl Placed<'_> {
    fn key(&self, part: Trait) -> u64 {
        let Self { object, kernel, file, neighbours } = *self;
        match part {
            Symbol => hash(stable_symbol(&kernel.name)),
            Function => hash(without_parameters(&demangle(stable_symbol(&kernel.name)))),
            Template => hash(template(&demangle(stable_symbol(&kernel.name)))),
            Processor => hash(processor_name(&object.target)),
            Target => hash(&object.target),
            File => hash(file),
            Library => {
                hash(without_number(&file.file_name().unwrap_or_default().to_string_lossy()))
            }
            Member => hash(object.member.as_deref().map(without_number)),
            Neighbours => neighbours,
            Code => hash(&kernel.code_hash),
            Arguments => hash(&kernel.arguments),
        }
    }

    /// Whether the two are one function, though its parameters may have changed.
    pub fn is_function_of(&self, other: &Self) -> bool {
        self.kernel.name == other.kernel.name || self.key(Function) == other.key(Function)
    }

    fn size(&self) -> Option<u32> {
        self.kernel.instructions.map(|counts| counts.total)
    }
}

fn hash(value: impl std::hash::Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// With `-fgpu-rdc`, a static kernel's symbol ends in a hash of its source file's path and flags.
pub fn stable_symbol(name: &str) -> &str {
    let marks = [".static.", ".intern.", ".anon.", ".llvm.", "__static__", "__intern__"];
    &name[..marks.iter().filter_map(|mark| name.find(mark)).min().unwrap_or(name.len())]
}

/// `ROCPRIM__NS::k2` for `void ROCPRIM_400000_NS::k2<64>(int)`.
fn template(demangled: &str) -> String {
    let name = without_parameters(demangled).trim_start_matches("void ");
    let name = name.split('<').next().unwrap_or_default();
    let (scope, function) = name.split_at(name.rfind("::").unwrap_or(0));
    scope.replace(|c: char| c.is_ascii_digit(), "") + function
}

/// `libk.so` for `libk.so.1.0`, and `bundle` for `bundle3`, whose number follows the order of linking.
fn without_number(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '#')
}

pub fn pairs<'a>(builds: [&'a Build; 2]) -> Vec<Pair<'a>> {
    let all = builds.map(kernels);
    // With one processor on each side, the two are compared even if they differ.
    let has_several = |build: &&Build| {
        let processors = build.objects.iter().map(|object| processor_name(&object.target));
        processors.collect::<BTreeSet<_>>().len() > 1
    };
    let same_processor: &[Trait] = if builds.iter().any(has_several) { &[Processor] } else { &[] };

    let (mut pairs, mut left) = (Vec::new(), all.clone());
    for name in NAMES {
        for place in PLACES {
            for likeness in LIKENESSES {
                pair_by(
                    &[&[name], same_processor, place, likeness].concat(),
                    &mut left,
                    &mut pairs,
                );
            }
        }
    }
    let [old, new] = left;
    let [old_twins, new_twins] = all.each_ref().map(|side| Twins::new(side));
    let mut rest: Vec<Pair> = old.into_iter().map(|old| [Some(old), new_twins.of(&old)]).collect();
    rest.extend(new.into_iter().map(|new| [old_twins.of(&new), Some(new)]));
    // Two kernels that are each other's twins were found from both sides.
    let mut seen = HashSet::new();
    rest.retain(|pair| {
        seen.insert(pair.map(|side| side.map(|placed| std::ptr::from_ref(placed.kernel))))
    });
    pairs.extend(rest);
    pairs
}

/// In order of size, so that kernels which nothing else tells apart are paired with the most alike.
fn kernels(build: &Build) -> Vec<Placed<'_>> {
    let mut placed = Vec::new();
    for object in &build.objects {
        let file = Path::new(&object.path).strip_prefix(&build.root).unwrap_or(Path::new(""));
        let names: BTreeSet<&str> =
            object.kernels.iter().map(|kernel| stable_symbol(&kernel.name)).collect();
        let neighbours = hash(names);
        placed.extend(object.kernels.iter().map(|kernel| Placed {
            object,
            kernel,
            file,
            neighbours,
        }));
    }
    placed.sort_by_key(Placed::size);
    placed
}

/// Moves the kernels that agree in these traits from `left` to `pairs`.
fn pair_by<'a>(traits: &[Trait], left: &mut [Vec<Placed<'a>>; 2], pairs: &mut Vec<Pair<'a>>) {
    let [old, new] = left;
    if old.is_empty() || new.is_empty() {
        return;
    }
    let key =
        |placed: &Placed| -> Vec<u64> { traits.iter().map(|&part| placed.key(part)).collect() };
    let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
    for (index, placed) in old.iter().enumerate() {
        waiting.entry(key(placed)).or_default().push_back(index);
    }
    let mut is_paired = vec![false; old.len()];
    new.retain(|placed| {
        let Some(index) = waiting.get_mut(&key(placed)).and_then(VecDeque::pop_front) else {
            return true;
        };
        is_paired[index] = true;
        pairs.push([Some(old[index]), Some(*placed)]);
        false
    });
    let mut is_paired = is_paired.into_iter();
    old.retain(|_| is_paired.next() == Some(false));
}

/// Finds a build's kernel for a target that the build does not have, but whose GPUs it serves. One
/// `gfx90a` can become `gfx90a:xnack+` and `gfx90a:xnack-`, and several processors one generic target.
/// It also finds the kernel for a second version of a library, which an incremental build leaves.
struct Twins<'s, 'a> {
    targets: BTreeSet<&'a str>,
    by_symbol: HashMap<&'a str, Vec<&'s Placed<'a>>>,
}

impl<'s, 'a> Twins<'s, 'a> {
    fn new(kernels: &'s [Placed<'a>]) -> Self {
        let mut by_symbol: HashMap<_, Vec<_>> = HashMap::new();
        for placed in kernels {
            by_symbol.entry(stable_symbol(&placed.kernel.name)).or_default().push(placed);
        }
        Self { targets: kernels.iter().map(|placed| &*placed.object.target).collect(), by_symbol }
    }

    fn of(&self, other: &Placed) -> Option<Placed<'a>> {
        let target = &*other.object.target;
        let has_target = self.targets.contains(target);
        let twins = self.by_symbol.get(stable_symbol(&other.kernel.name))?.iter().filter(|twin| {
            let own = &*twin.object.target;
            if has_target {
                own == target && twin.file != other.file && twin.key(Library) == other.key(Library)
            } else {
                is_selected_by(own, target) || is_selected_by(target, own)
            }
        });
        let differences = |twin: &Placed| {
            [Library, Neighbours, Code].map(|part| twin.key(part) != other.key(part))
        };
        twins.min_by_key(|twin| differences(twin)).map(|twin| **twin)
    }
}
