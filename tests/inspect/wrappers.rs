//! kpack archives, offload binaries, Windows hosts and bundles kept as data, and what holds no code.

use rocsmith_tests::Sandbox;
use serde_json::{Value, json};

use super::{build, build_object, list, objects, shell};

const SOURCE: &str = "extern \"C\" KERNEL void k(int* p) { *p = 1; }";

fn hashes(folder: &Sandbox, arguments: &str) -> Vec<Value> {
    objects(folder, arguments)
        .iter()
        .map(|object| object["kernels"][0]["codeHash"].clone())
        .collect()
}

/// An archive of one library with a code object for each target, laid out as ROCm's packer does.
fn kpack(objects: &[(&str, Vec<u8>)], scheme: &str) -> Vec<u8> {
    let mut file = vec![0; 64];
    let mut table = json!({ "format_version": 1, "compression_scheme": scheme, "zstd_offset": 64, "blobs": [] });
    if scheme != "none" {
        file.extend((objects.len() as u32).to_le_bytes());
    }
    for (ordinal, (target, object)) in objects.iter().enumerate() {
        table["toc"]["lib/libk.so#0"][target] =
            json!({ "type": "hsaco", "ordinal": ordinal, "original_size": object.len() });
        if scheme == "none" {
            table["blobs"]
                .as_array_mut()
                .unwrap()
                .push(json!({ "offset": file.len(), "size": object.len() }));
            file.extend(object);
        } else {
            let frame = zstd::bulk::compress(object, 3).unwrap();
            file.extend((frame.len() as u32).to_le_bytes().iter().chain(&frame));
        }
    }
    let header = [&b"KPAK\x01\0\0\0"[..], &(file.len() as u64).to_le_bytes()].concat();
    file[..16].copy_from_slice(&header);
    [file, rmp_serde::to_vec(&table).unwrap()].concat()
}

/// Writes one of each, all of which hold `k.co` for gfx942.
fn write_all(folder: &Sandbox) -> [&'static str; 8] {
    build_object(folder, SOURCE, "gfx942", "-o k.co");
    build_object(folder, SOURCE, "gfx1100", "-o navi.co");
    let read = |file: &str| std::fs::read(folder.path(file)).unwrap();
    let both = [("gfx942", read("k.co")), ("gfx1100", read("navi.co"))];
    folder.write("plain.kpack", kpack(&both, "none"));
    folder.write("zstd.kpack", kpack(&both, "zstd-per-kernel"));
    build(folder, SOURCE, "--offload-arch=gfx942 --target=x86_64-pc-windows-msvc -c -o k.obj");
    build(
        folder,
        SOURCE,
        "--offload-arch=gfx942 --offload-device-only --offload-compress -o z.hipfb",
    );
    folder.write(
        "data.s",
        ".section .rodata\n.ascii \"CCOB in a message\"\n.incbin \"z.hipfb\"\n.byte 1",
    );
    shell(
        folder,
        "PATH=/usr/lib/llvm-22/bin:$PATH
        llvm-offload-binary -o k.offload --image=file=k.co,triple=amdgcn-amd-amdhsa,arch=gfx942,kind=openmp
        llvm-offload-wrapper --kind=openmp --triple=x86_64-unknown-linux-gnu k.offload -o w.bc
        clang -fPIC -c w.bc; ld.lld -shared w.o -o omp.so
        clang -c data.s; ld.lld -shared data.o -o data.so
        lld-link /dll /noentry /nodefaultlib /force:unresolved k.obj /out:k.dll; llvm-lib k.obj /out:k.lib",
    );
    ["plain.kpack", "zstd.kpack", "k.offload", "omp.so", "data.so", "k.obj", "k.dll", "k.lib"]
}

#[test]
#[ignore = "needs LLVM 22"]
fn every_wrapper_gives_its_kernel_and_damage_gives_an_error() {
    let folder = Sandbox::empty();
    let files = write_all(&folder);
    let (expected, mut random) = (hashes(&folder, "k.co"), fastrand::Rng::with_seed(1));
    for file in files {
        assert_eq!(hashes(&folder, &format!("{file} --target gfx942 -k k")), expected, "{file}");
        let whole = std::fs::read(folder.path(file)).unwrap();
        for copy in 0..60 {
            let mut bytes = whole.clone();
            let region = [0..100, 0..bytes.len(), bytes.len() - 200..bytes.len()][copy % 3].clone();
            bytes[random.usize(region)] = [0, 0xff, random.u8(..)][random.usize(..3)];
            bytes.truncate(if copy % 10 == 0 { random.usize(..bytes.len()) } else { bytes.len() });
            folder.write(format!("damaged/{copy}.{file}"), bytes);
        }
    }
    assert_eq!(objects(&folder, "zstd.kpack --target gfx1100")[0]["member"], "lib/libk.so#0");
    let report = folder.run("inspect object damaged --format json").exits(1).json();
    assert!(list(&report["errors"]).len() > 50 && list(&report["objects"]).len() > 200);
}

#[test]
#[ignore = "needs LLVM 22"]
fn what_has_no_machine_code_says_why() {
    let folder = Sandbox::empty();
    folder.write("k.spv", b"\x03\x02\x23\x07\0\0\0\0");
    folder.write(
        "split.s",
        ".section .hip_fatbin,\"a\",@nobits\n.zero 99\n.section .rocm_kpack_ref\n.byte 0x80",
    );
    shell(
        &folder,
        "clang-22 -c split.s
        clang-offload-bundler-22 --type=o --input=/dev/null --input=k.spv --output=spirv.hipfb \
            --targets=host-x86_64-unknown-linux-gnu,hip-spirv64-amd-amdhsa--amdgcnspirv",
    );
    folder.run("inspect object spirv.hipfb").exits(1).says("only SPIR-V");
    folder.run("inspect object split.o").exits(1).says(".kpack archive");
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_target_selects_generic_code_and_prefers_its_own() {
    let folder = Sandbox::empty();
    build(
        &folder,
        SOURCE,
        "--offload-arch=gfx1100,gfx11-generic,gfx942,gfx700 --offload-device-only --offload-compress -o k.hipfb",
    );
    let targets = |wanted: &str| -> Value {
        objects(&folder, &format!("k.hipfb --target {wanted}"))
            .iter()
            .map(|object| object["target"].clone())
            .collect()
    };
    assert_eq!(targets("gfx1100"), json!(["gfx11-generic", "gfx1100"]));
    assert_eq!(targets("gfx1151,gfx942:sramecc+:xnack-"), json!(["gfx11-generic", "gfx942"]));
    assert_eq!(targets("gfx700"), json!(["gfx700"]));
    folder.run("inspect cfg k.hipfb --target gfx1100").exits(0).says("k on gfx1100");
}
