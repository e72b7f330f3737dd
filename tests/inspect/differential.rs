//! Every fact against LLVM's own account of it.

use std::collections::BTreeMap;

use rocsmith_base::source::Source;
use rocsmith_base::yaml;
use rocsmith_tests::{Sandbox, is_full};
use serde_json::{Value, json};

use super::{ROCRAND, assemble, compile, list, objects, shell, workshop};

/// The categories as docs/inspect.md defines them, written apart from the program's table.
fn category(mnemonic: &str) -> &'static str {
    let controls = "s_nop s_endpgm s_code_end s_delay_alu s_clause s_sleep s_monitor s_wakeup s_trap s_setprio s_sethalt s_setkill s_sendmsg \
        s_icache s_ttrace s_incperf s_decperf s_inst_prefetch s_set_inst s_round_mode s_denorm_mode s_set_gpr_idx_off s_set_gpr_idx_mode s_set_vgpr";
    let rules = [
        ("matrix", "v_mfma v_smfmac v_wmma v_swmmac"),
        ("valu", "v_"),
        ("lds", "ds_"),
        ("vmem", "buffer_ global_ flat_ tensor_ cluster_"),
        ("scratch", "scratch_"),
        ("wait", "s_wait s_barrier"),
        ("branch", "s_branch s_cbranch s_setpc s_swappc s_set_pc s_swap_pc s_add_pc s_call"),
        (
            "smem",
            "s_load s_store s_buffer s_scratch s_dcache s_atomic s_mem s_atc s_prefetch s_gl1 s_get_waveid",
        ),
        ("salu", "s_sendmsg_rtn s_sleep_var"),
        ("other", controls),
        ("salu", "s_"),
    ];
    rules
        .into_iter()
        .find(|(_, prefixes)| {
            prefixes.split_whitespace().any(|prefix| mnemonic.starts_with(prefix))
        })
        .map_or("other", |(name, _)| name)
}

/// Each instruction's address, mnemonic and words, up to any word on which LLVM crashes.
fn disassembly(folder: &Sandbox, file: &str) -> Vec<(u64, String, Vec<String>)> {
    let parse = |line: &str| {
        let (text, comment) = line.strip_prefix('\t')?.split_once("// ")?;
        let (address, words) = comment.split_once(": ")?;
        let words = words
            .split(' ')
            .take_while(|word| word.len() == 8 && !word.starts_with('<'))
            .map(str::to_owned)
            .collect();
        Some((u64::from_str_radix(address, 16).ok()?, text.split(' ').next()?.to_owned(), words))
    };
    shell(folder, &format!("llvm-objdump-22 -d -z {file} || test $? -gt 128"))
        .stdout
        .lines()
        .filter_map(parse)
        .collect()
}

fn tally<'a>(mnemonics: impl Iterator<Item = &'a String>) -> Value {
    let names =
        ["matrix", "valu", "salu", "smem", "vmem", "lds", "scratch", "branch", "wait", "other"];
    let mut counts = BTreeMap::from(names.map(|name| (name, 0)));
    for mnemonic in mnemonics {
        *counts.get_mut(category(mnemonic)).unwrap() += 1;
    }
    json!({ "total": counts.values().sum::<u32>(), "exact": true, "categories": counts })
}

/// Gives the object's facts, once each kernel's agree with llvm-readelf and llvm-objdump.
fn agree_with_llvm(folder: &Sandbox, file: &str) -> Value {
    let object = objects(folder, file).remove(0);
    let notes = shell(folder, &format!("llvm-readelf-22 --notes {file}")).stdout;
    let notes = yaml::parse(&Source::new(
        file,
        &notes[notes.find("---").unwrap()..notes.rfind("...").unwrap()],
    ))
    .unwrap()
    .root;
    let symbols = shell(folder, &format!("llvm-readelf-22 --symbols --wide {file}")).stdout;
    let lines = disassembly(folder, file);
    let claimed = notes.get("amdhsa.kernels").unwrap().items();
    assert_eq!(claimed.len(), list(&object["kernels"]).len());
    for (ours, theirs) in list(&object["kernels"]).iter().zip(claimed) {
        let name = theirs.get(".name").unwrap().text().unwrap();
        let keys = "vgprs .vgpr_count agprs .agpr_count sgprs .sgpr_count vgprSpills .vgpr_spill_count sgprSpills .sgpr_spill_count waveSize .wavefront_size \
            ldsBytes .group_segment_fixed_size scratchBytes .private_segment_fixed_size kernargBytes .kernarg_segment_size";
        for [field, key] in keys.split_whitespace().collect::<Vec<_>>().as_chunks().0 {
            assert_eq!(
                ours[field].as_i64(),
                theirs.get(key).and_then(yaml::Node::as_int),
                "{file} {name} {field}"
            );
        }
        let offsets = theirs
            .get(".args")
            .unwrap()
            .items()
            .iter()
            .map(|argument| argument.get(".offset").unwrap().as_int());
        assert!(
            offsets.eq(list(&ours["arguments"]).iter().map(|argument| argument["offset"].as_i64()))
        );

        let symbol: Vec<&str> = symbols
            .lines()
            .find(|line| line.ends_with(&format!(" {name}")))
            .unwrap()
            .split_whitespace()
            .collect();
        let start = u64::from_str_radix(symbol[1], 16).unwrap();
        let range = start..start + symbol[2].parse::<u64>().unwrap();
        // These kernels use buffers for nothing but scratch memory.
        let mnemonics = lines.iter().filter(|line| range.contains(&line.0)).map(|line| match line
            .1
            .strip_prefix("buffer_")
        {
            Some(rest) if rest.starts_with("load") || rest.starts_with("store") => {
                format!("scratch_{rest}")
            }
            _ => line.1.clone(),
        });
        let mnemonics: Vec<String> = mnemonics.collect();
        assert_eq!(ours["instructions"], tally(mnemonics.iter()), "{file} {name}");
    }
    object
}

#[test]
#[ignore = "needs LLVM 22"]
fn compiled_kernels_agree_with_llvm_on_every_family() {
    let folder = workshop();
    let plain =
        "gfx803 gfx906 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1151 gfx1200 gfx1250"
            .split(' ')
            .map(|target| (target, ""));
    let varied = [
        ("gfx942", "-mcode-object-version=4"),
        ("gfx942", "-mcode-object-version=5"),
        ("gfx942", "-mllvm -amdgpu-kernarg-preload-count=4"),
        ("gfx1100", "-mwavefrontsize64 -DWIDE"),
    ];
    for (target, flags) in plain.chain(varied) {
        let remarks = compile(
            &folder,
            &format!(
                "--offload-arch={target} {flags} -DLIVE=80 -Rpass-analysis=kernel-resource-usage"
            ),
            "k.co",
        )
        .stderr;
        let object = agree_with_llvm(&folder, "k.co");
        assert_eq!(object["target"], target);
        assert_eq!(
            object["codeObjectVersion"],
            flags
                .strip_prefix("-mcode-object-version=")
                .map_or(6, |version| version.parse().unwrap())
        );
        for kernel in list(&object["kernels"]) {
            let remark = remarks
                .split_once(&format!("Function Name: {} ", kernel["name"].as_str().unwrap()))
                .unwrap()
                .1;
            let waves = remark.split_once("[waves/SIMD]: ").unwrap().1.split(' ').next().unwrap();
            assert_eq!(
                kernel["occupancy"].to_string(),
                waves,
                "{target} {flags} {}",
                kernel["name"]
            );
        }
    }
}

#[test]
#[ignore = "needs rocRAND and LLVM 22"]
fn rocrands_kernels_agree_with_llvm() {
    let folder = Sandbox::empty();
    let files = folder.run(&format!("inspect extract {ROCRAND} --output out")).exits(0).stdout;
    assert_eq!(files.lines().count(), 7);
    for file in files.lines().step_by(if is_full() { 1 } else { 6 }) {
        assert_eq!(list(&agree_with_llvm(&folder, file)["kernels"]).len(), 80, "{file}");
    }
}

/// Compilers use few of the encodings, so this draws words at random and keeps those that LLVM
/// can decode. Each lies in a slot of four words, in which `s_nop`s bring both decoders back in step.
#[test]
#[ignore = "needs LLVM 22"]
fn random_valid_encodings_have_llvms_lengths_and_categories() {
    let folder = Sandbox::empty();
    let build = |target: &str, lines: Vec<String>| {
        folder.write("k.s", lines.join("\n"));
        shell(
            &folder,
            &format!("clang-22 --target=amdgcn-amd-amdhsa -mcpu={target} -c k.s -o k.o"),
        );
        disassembly(&folder, "k.o")
    };
    let (batches, mut misread) = (if is_full() { 12 } else { 4 }, Vec::new());
    for target in ["gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1200"] {
        let mut random = fastrand::Rng::with_seed(1);
        let mut slot = || {
            let source = [0, 255, 250, 233, 257][random.usize(..5)];
            let first = random.u32(..)
                & [0xffff_0000, 0xffff_c000, 0xffff_ff00, 0xff80_ff00][random.usize(..4)];
            let first = [
                first,
                first | 0x8000_0000,
                first & 0x7f_ffff | 0xbf80_0000,
                first & 0x7f_ffff | 0xd380_0000,
                first & 0x7f_ffff | 0xcc00_0000,
                first & 0xffff | 0xbe80_0000,
            ][random.usize(..6)];
            let (first, second) =
                if first >> 30 == 3 { (first, source) } else { (first | source & 0xff, 0) };
            // gfx9 has no literals in its long encodings, and LLVM crashes on them.
            let second = if target.starts_with("gfx9") && second == 255 { 0 } else { second };
            format!(".long {first}, {second}, 0, 0xbf800000, 0xbf800000")
        };
        let mut valid: Vec<_> =
            (0..batches).flat_map(|_| build(target, (0..700).map(|_| slot()).collect())).collect();
        valid.retain(|(address, mnemonic, _)| {
            address % 20 == 0 && !mnemonic.starts_with('.') && mnemonic != "v_mfma_ld_scale_b32"
        });
        // LLVM also accepts gfx9's encoding of v_fma_mix on RDNA, and literals where none can be.
        valid.retain(|(_, mnemonic, words)| {
            (target.starts_with("gfx9") || !words[0].starts_with("D3A"))
                && !(mnemonic.starts_with("v_interp") && words.len() == 3)
        });
        assert!(12 * valid.len() > 1000 * batches, "{target}");
        let kernel = |(index, (.., words)): (usize, &(_, _, Vec<String>))| {
            format!(
                ".text\nk{index}: .long 0x{}\n.size k{index}, .-k{index}\n.rodata\nk{index}.kd: .zero 64",
                words.join(", 0x")
            )
        };
        build(target, valid.iter().enumerate().map(kernel).collect());
        let object = objects(&folder, "k.o").remove(0);
        assert_eq!(list(&object["kernels"]).len(), valid.len());
        let pairs = list(&object["kernels"]).iter().zip(&valid);
        let wrong =
            pairs.filter(|(ours, theirs)| ours["instructions"] != tally([&theirs.1].into_iter()));
        misread.extend(
            wrong.map(|(_, (_, mnemonic, words))| {
                format!("{target} {mnemonic} {}", words.join(" "))
            }),
        );
    }
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}

#[test]
#[ignore = "needs LLVM 22"]
fn hand_written_kernels_have_their_true_extent_and_unknowns() {
    let folder = workshop();
    assemble(&folder, "", "k.co");
    let lines = disassembly(&folder, "k.co");
    let first_end = lines.iter().position(|line| line.1 == "s_endpgm").unwrap();
    for file in ["k.co", "hand.o"] {
        let object = objects(&folder, file).remove(0);
        let [first, second] = list(&object["kernels"]) else { panic!("{object}") };
        assert_eq!(first["instructions"], tally(lines[..=first_end].iter().map(|line| &line.1)));
        assert_eq!(
            json!([
                first["vgprs"],
                first["allocatedVgprs"],
                first["agprs"],
                first["vgprSpills"],
                first["occupancy"],
                first["preloadsArguments"]
            ]),
            json!([8, 200, null, null, 2, true])
        );
        assert_eq!(json!([second["vgprs"], second["instructions"]["total"]]), json!([null, 2]));
    }
    folder
        .run("inspect object hand.o --symbols")
        .says("R_AMDGPU_REL64  second+16")
        .says("label     again");

    assemble(&folder, "-DUNKNOWN_WORD", "k.co");
    assert_eq!(objects(&folder, "k.co")[0]["kernels"][1]["instructions"]["exact"], false);
    folder.run("inspect isa k.co --kernel second").exits(0).says("could not decode");
}
