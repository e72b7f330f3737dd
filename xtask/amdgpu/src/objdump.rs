//! Instructions as text, from llvm-objdump in a child process, which may crash or hang.

use std::fs::File;
use std::io::{BufRead as _, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};
use rocsmith_base::gpu::Family;
use rocsmith_system::llvm::{self, Tool};

use super::deadline::Deadline;
use crate::disassembly::Line;
use crate::machine::{Body, Machine};

/// An ELF file has fewer than 65,280 ordinary sections.
const KERNELS_PER_RUN: usize = 4096;

/// The newest llvm-objdump that knows the processor.
pub fn find(machine: &Machine) -> Result<PathBuf> {
    let processor = machine.processor.map(|processor| (processor.name, processor.first_llvm()));
    Ok(llvm::find(Tool::Objdump, processor)?.path)
}

/// The lines of each kernel. All must have the first one's wave size to be printed rightly.
pub(crate) fn disassemble(
    machine: &Machine,
    kernels: &[Body],
    deadline: &Deadline,
) -> Result<Vec<Vec<Line>>> {
    let program = find(machine)?;
    let folder = tempfile::tempdir()?;
    let [object, out, errors] = ["kernels.o", "out", "errors"].map(|name| folder.path().join(name));
    let mut listings = Vec::new();
    for kernels in kernels.chunks(KERNELS_PER_RUN) {
        std::fs::write(&object, wrap(machine, kernels))?;
        let mut command = Command::new(&program);
        command.args(["--disassemble", "--disassemble-zeroes"]).arg(&object);
        command.args(features(machine, kernels));
        let child = command
            .stdin(Stdio::null())
            .stdout(File::create(&out)?)
            .stderr(File::create(&errors)?)
            .spawn();
        let (program, target) = (program.display(), &machine.target);
        let status = wait(child.with_context(|| format!("cannot start {program}"))?, deadline)
            .with_context(|| format!("{program} was stopped"))?;
        let complaint = String::from_utf8_lossy(&std::fs::read(&errors)?).into_owned();
        let cure = format!("set {} to the folder of a newer LLVM", llvm::OVERRIDE);
        ensure!(
            !complaint.contains("not a recognized processor") && !complaint.contains("find target"),
            "{program} is too old to know {target}; {cure}"
        );
        let first_line = complaint.lines().next().unwrap_or_default();
        ensure!(
            status.code().is_some(),
            "{program} crashed on this {target} code ({status}); {cure}"
        );
        ensure!(
            status.success(),
            "{program} failed on this {target} code ({status}): {}; {cure}",
            &first_line[..first_line.floor_char_boundary(300)]
        );
        listings.extend(
            parse(File::open(&out)?, kernels)
                .with_context(|| format!("cannot follow what {program} printed"))?,
        );
    }
    Ok(listings)
}

/// The flags for what an ELF header does not tell LLVM.
fn features(machine: &Machine, kernels: &[Body]) -> Option<String> {
    let processor = machine.processor?;
    let mut features = Vec::new();
    let wave_size = kernels.iter().find_map(|kernel| kernel.wave_size);
    if wave_size == Some(64) && processor.wave_sizes()[0] == 32 {
        features.push("+wavefrontsize64,-wavefrontsize32");
    }
    // Without it, LLVM leaves out which half of a register is meant, or prints `.long`.
    if processor.family >= Family::Gfx12 {
        features.push("+real-true16");
    }
    (!features.is_empty()).then(|| format!("--mattr={}", features.join(",")))
}

fn wait(mut child: Child, deadline: &Deadline) -> Result<ExitStatus> {
    let start = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        let is_cancelled = deadline.is_cancelled();
        if is_cancelled || start.elapsed().as_secs() >= deadline.timeout {
            child.kill().and_then(|()| child.wait())?;
            ensure!(!is_cancelled, "the call was cancelled");
            bail!("it took more than {} seconds; `--timeout` allows more", deadline.timeout);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// An ELF file of only these kernels, a section each.
///
/// The original would do for plain objects, but may lie inside a bundle, lack section headers,
/// repeat addresses, or hold labels at which llvm-objdump starts afresh.
fn wrap(machine: &Machine, kernels: &[Body]) -> Vec<u8> {
    const NAMES: &[u8] = b"\0.text\0.shstrtab\0";
    let section = |name: u64, kind: u64, flags: u64, address: u64, offset: usize, size: usize| {
        [name | kind << 32, flags, address, offset as u64, size as u64, 0, 1, 0]
            .map(u64::to_le_bytes)
            .concat()
    };
    let mut file = [&machine.header[..], NAMES].concat();
    let mut table = [vec![0; 64], section(7, 3, 0, 0, machine.header.len(), NAMES.len())].concat();
    for kernel in kernels {
        table.extend(section(1, 1, 6, 0, file.len(), kernel.code.len()));
        file.extend(&*kernel.code);
    }
    file.resize(file.len().next_multiple_of(8), 0);
    let table_offset = file.len() as u64;
    // From e_phoff to e_shoff, and from e_phnum to e_shstrndx.
    file[32..48].copy_from_slice([0, table_offset].map(u64::to_le_bytes).as_flattened());
    file[56..64]
        .copy_from_slice([0, 64, kernels.len() as u16 + 2, 1].map(u16::to_le_bytes).as_flattened());
    [file, table].concat()
}

fn parse(output: File, kernels: &[Body]) -> Result<Vec<Vec<Line>>> {
    let mut sections: Vec<Vec<Line>> = Vec::new();
    for text in BufReader::new(output).lines() {
        let text = text?;
        if text.starts_with("Disassembly of section") {
            sections.push(Vec::new());
        } else if let (Some(lines), Some(line)) = (sections.last_mut(), parse_line(&text)) {
            lines.push(line);
        }
    }
    let mut sections = sections.into_iter();
    let listing = |kernel: &Body| {
        // An empty section is not printed.
        let mut lines = if kernel.code.is_empty() {
            Vec::new()
        } else {
            sections.next().filter(|lines| !lines.is_empty()).context("a kernel is missing")?
        };
        lines.truncate(kernel.unpadded(lines.iter().map(|line| line.instruction)));
        Ok(lines)
    };
    kernels.iter().map(listing).collect()
}

/// `\topcode operands // ADDRESS: WORD WORD <symbol+0x8>`
fn parse_line(text: &str) -> Option<Line> {
    let (assembly, comment) = text.strip_prefix('\t')?.split_once("// ")?;
    let (address, encoding) = comment.split_once(':')?;
    let words = encoding
        .split_whitespace()
        .take_while(|word| word.len() == 8 && word.bytes().all(|digit| digit.is_ascii_hexdigit()))
        .count();
    Some(Line::new(u32::from_str_radix(address.trim(), 16).ok()?, words.max(1) as u8, assembly))
}
