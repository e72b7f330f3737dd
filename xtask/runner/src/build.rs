//! From chosen solutions to a library of inspected code objects.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use rocsmith_amdgpu::code_object::{self, CodeObject};
use rocsmith_base::gpu::Processor;
use rocsmith_system::Progress;
use rocsmith_tuning::arguments::{ARGUMENTS, Kind, Launch};
use rocsmith_tuning::kernel::Generator;
use rocsmith_tuning::record::Record;
use rocsmith_tuning::source::FLUSH_SOURCE;
use rocsmith_tuning::types::Dialect;

use crate::candidate::Candidate;
use crate::compiler::{Compiler, Job, flags, hip_flags};
use crate::disk;
use crate::library::{self, Artifact, Dropped, Library, Resources, Solution};
use crate::tensile::is_tensile_kernel;

/// What is needed to compile one group for one target.
pub struct Builder<'a> {
    pub generator: &'a Generator,
    pub compiler: &'a Compiler,
    /// That of the files to be written.
    pub dialect: Dialect,
    /// With its features, such as `gfx90a:xnack-`.
    pub target_id: &'a str,
    pub code_object_version: u8,
    pub prunes_spills: bool,
    pub needs_flush: bool,
    pub progress: Progress,
    /// Where to keep each kernel's assembly.
    pub build_tmp: Option<PathBuf>,
}

/// A library, and how much of it came from the cache.
pub struct Built {
    pub library: Library,
    /// Of the solutions whose kernels compile: those that the compiler ran for, and the others.
    pub compiled: usize,
    pub cached: usize,
}

/// What came of compiling one candidate.
enum Compiled {
    Fresh(Solution),
    Cached(Solution),
    Failed(String),
}

impl Builder<'_> {
    /// Fills `folder`, but leaves the library's own file to the caller.
    pub fn build(&self, candidates: &[Candidate], folder: &Path) -> Result<Built> {
        let mut kernels = BTreeMap::new();
        for candidate in candidates {
            kernels.entry(&candidate.launch.entry).or_insert(candidate);
        }
        let tick = (self.progress)("Compiling", kernels.len());
        let compile = |(name, first)| Ok((name, self.solution(first, folder)?));
        let results = Vec::from_iter(kernels).into_par_iter().with_max_len(1).map(compile);
        let mut kernels = results.inspect(|_| tick()).collect::<Result<BTreeMap<_, _>>>()?;
        let flush = self.needs_flush.then(|| self.flush(folder)).transpose()?;
        let library = Library {
            rocsmith_format: library::FORMAT,
            target: self.generator.processor.name.to_owned(),
            dialect: self.dialect,
            problem_type: self.generator.problem.clone(),
            flush,
            rejected: Default::default(),
            dropped: Vec::new(),
            solutions: Vec::new(),
            baseline: Vec::new(),
        };
        let mut built = Built { library, compiled: 0, cached: 0 };
        for candidate in candidates {
            let dropped = |reason| Dropped { name: candidate.name().to_owned(), reason };
            let kernel = kernels.get_mut(&candidate.launch.entry).expect("each was compiled above");
            let first = match kernel {
                Compiled::Fresh(first) => {
                    built.compiled += 1;
                    first.clone()
                }
                Compiled::Cached(first) => {
                    built.cached += 1;
                    first.clone()
                }
                Compiled::Failed(reason) => {
                    built.library.dropped.push(dropped(format!("it does not compile: {reason}")));
                    continue;
                }
            };
            // For the other solutions of this kernel, the compiler does not run.
            *kernel = Compiled::Cached(first.clone());
            let solution = Solution {
                name: candidate.name().to_owned(),
                launch: candidate.launch.clone(),
                launch_record: candidate.launch_record.clone(),
                parameters: candidate.parameters.clone(),
                ..first
            };
            if self.prunes_spills && solution.resources.spills() {
                built.library.dropped.push(dropped("it spills registers".to_owned()));
            } else {
                built.library.solutions.push(solution);
            }
        }
        Ok(built)
    }

    /// Compiles a kernel. The solution that it gives has only what the kernel decides.
    fn solution(&self, candidate: &Candidate, folder: &Path) -> Result<Compiled> {
        let text = candidate.text(self.generator)?;
        let mut source = None;
        match (&candidate.launch_record, &self.build_tmp) {
            (None, _) => source = Some(candidate.write_source(&text, folder)?),
            // Tensile's assembly runs to megabytes, so it is copied out of the cache only on request.
            (Some(_), Some(kept)) => drop(candidate.write_source(&text, kept)?),
            (Some(_), None) => {}
        }
        let source = source.filter(|_| candidate.is_hip());
        let version = candidate.code_object_version().unwrap_or(self.code_object_version);
        let flags = self.flags(candidate.is_hip(), candidate.wave_size, version);
        let outcome = self.compiler.compile(&Job { source: &text, flags: &flags, linked: None })?;
        let product = match outcome.result {
            Ok(product) => product,
            Err(reason) => return Ok(Compiled::Failed(reason)),
        };
        if let (Some(kept), Some(_)) = (&self.build_tmp, &source) {
            let flags = [flags, vec!["-S".to_owned()]].concat();
            let listing =
                self.compiler.compile(&Job { source: &text, flags: &flags, linked: None })?;
            disk::write(
                &kept.join(candidate.file("s")),
                listing.result.map_err(|error| anyhow!(error))?.bytes,
            )?;
        }
        let object = match CodeObject::parse(&product.bytes) {
            Ok(object) => object,
            Err(error) => return Ok(Compiled::Failed(format!("{error:#}"))),
        };
        let Some(kernel) =
            object.kernels.iter().find(|kernel| kernel.name() == candidate.launch.entry)
        else {
            return Ok(Compiled::Failed(
                "it defines no `extern \"C\"` kernel with the name of its file".to_owned(),
            ));
        };
        let takes_tensile_arguments = is_tensile_kernel(&kernel.claims.arguments);
        let solution = Solution {
            name: candidate.name().to_owned(),
            code_object: Artifact::write(folder, candidate.file("co"), &product.bytes)?,
            source,
            launch: candidate.launch.clone(),
            wave_size: candidate.wave_size,
            not_launchable: not_launchable(kernel, &candidate.launch)
                .filter(|_| !takes_tensile_arguments),
            takes_tensile_arguments,
            launch_record: None,
            helpers: None,
            resources: Resources::of(kernel),
            parameters: Record::new(),
        };
        Ok(if outcome.was_cached { Compiled::Cached(solution) } else { Compiled::Fresh(solution) })
    }

    fn flush(&self, folder: &Path) -> Result<Artifact> {
        let flags =
            self.flags(true, self.generator.processor.wave_sizes()[0], self.code_object_version);
        let outcome =
            self.compiler.compile(&Job { source: FLUSH_SOURCE, flags: &flags, linked: None })?;
        let product = outcome
            .result
            .map_err(|error| anyhow!("cannot compile ICacheFlush's kernel: {error}"))?;
        Artifact::write(folder, "flush.co", &product.bytes)
    }

    fn flags(&self, is_hip: bool, wave_size: u32, code_object_version: u8) -> Vec<String> {
        let target_id = self.target_id;
        let language = if is_hip {
            hip_flags(target_id)
        } else {
            format!("-x assembler --target=amdgcn-amd-amdhsa -mcpu={target_id}")
        };
        let wave = wave_flag(self.generator.processor, wave_size);
        flags(&format!("{language} -nogpulib -mcode-object-version={code_object_version} {wave}"))
    }
}

fn wave_flag(processor: &Processor, wave_size: u32) -> &'static str {
    if wave_size == 64 && processor.wave_sizes()[0] != 64 { "-mwavefrontsize64" } else { "" }
}

/// Launching a kernel that expects other arguments would have it write through stray pointers.
fn not_launchable(kernel: &code_object::Kernel<'_>, launch: &Launch) -> Option<String> {
    let found: Vec<_> =
        kernel.claims.arguments.iter().filter(|argument| !argument.is_hidden()).collect();
    if found.len() != ARGUMENTS.len() {
        return Some(format!(
            "it takes {} arguments, and rocsmith passes {}",
            found.len(),
            ARGUMENTS.len()
        ));
    }
    let mut offset = 0;
    for (expected, found) in ARGUMENTS.iter().zip(found) {
        let kind = if expected.kind == Kind::Pointer { "global_buffer" } else { "by_value" };
        if (found.offset, found.size, &*found.kind) != (offset, expected.kind.bytes(), kind) {
            return Some(format!(
                "its argument at byte {} is not `{}{}`",
                found.offset, expected.c_type, expected.name
            ));
        }
        offset += found.size;
    }
    let most = kernel.claims.max_work_group_size.filter(|&most| most < launch.threads);
    most.map(|most| {
        format!("it allows {most} threads, and its description asks for {}", launch.threads)
    })
}
