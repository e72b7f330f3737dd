//! Every way of packing code gives the same kernels, and every damaged one a quick error.

use std::io::Write as _;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use md5::{Digest as _, Md5};
use rocsmith_tests::Sandbox;
use serde_json::Value;

use super::{HIP, compile, list, objects, shell, workshop};

fn packed() -> Sandbox {
    let folder = workshop();
    compile(&folder, "--offload-arch=gfx942", "k.co");
    let both = format!("{HIP} --offload-arch=gfx942 --offload-arch=gfx1100");
    shell(
        &folder,
        &format!(
            "{both} --offload-device-only -o plain.hipfb
            {both} --offload-device-only --offload-compress -o v3.hipfb
            COMPRESSED_BUNDLE_FORMAT_VERSION=2 {both} --offload-device-only --offload-compress -o v2.hipfb
            {both} -fPIC -c -o a.o
            {both} -fPIC --offload-compress -DSUFFIX=1 -c -o b.o
            clang-22 -shared b.o a.o -o both.so
            llvm-ar-22 rc both.a a.o b.o kernels.hip
            llvm-strip-22 k.co -o stripped.co
            llvm-objcopy-22 --strip-sections k.co bare.co"
        ),
    );
    write_first_version(&folder);
    folder
}

/// What older compilers wrote and clang 22 only reads: version 1, with zlib.
fn write_first_version(folder: &Sandbox) {
    let plain = std::fs::read(folder.path("plain.hipfb")).unwrap();
    let size = u32::try_from(plain.len()).unwrap().to_le_bytes();
    let header = [&b"CCOB\x01\0\0\0"[..], &size, &Md5::digest(&plain)[..8]].concat();
    let mut packed = ZlibEncoder::new(header, Compression::fast());
    packed.write_all(&plain).unwrap();
    folder.write("v1.hipfb", packed.finish().unwrap());
}

/// Addresses differ between a relocatable and a linked object, and stripping takes functions' names.
fn kernels(object: &Value) -> Vec<Value> {
    let mut kernels = list(&object["kernels"]).to_vec();
    for kernel in kernels.iter_mut() {
        kernel["address"] = Value::Null;
        kernel["calls"] = list(&kernel["calls"]).len().into();
    }
    kernels
}

#[test]
#[ignore = "needs LLVM 22"]
fn every_container_gives_the_same_kernels() {
    let folder = packed();
    for suffix in 0..2 {
        compile(&folder, &format!("--offload-arch=gfx942 -S -DSUFFIX={suffix}"), "k.s");
        shell(
            &folder,
            &format!("clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx942 -c k.s -o rel{suffix}.o"),
        );
    }
    shell(&folder, "clang-offload-bundler-22 --type=o --list --input=v1.hipfb").says("gfx1100");
    let expected = kernels(&objects(&folder, "k.co")[0]);
    assert_eq!(expected[0]["demangledName"], "void nested<0>(float*, float const*, int, int)");
    let isa = |file: &str| {
        folder
            .run(&format!("inspect isa {file} --target gfx942 --kernel pressure --format json"))
            .exits(0)
            .json()["total"]
            .clone()
    };
    for file in [
        "stripped.co",
        "bare.co",
        "rel0.o",
        "plain.hipfb",
        "v1.hipfb",
        "v2.hipfb",
        "v3.hipfb",
        "a.o",
        "both.so --member bundle1",
        "both.a --member a.o",
    ] {
        let found = objects(&folder, &format!("{file} --target gfx942"));
        assert_eq!((found.len(), kernels(&found[0])), (1, expected.clone()), "{file}");
        assert_eq!(isa(file), expected[1]["instructions"]["total"], "{file}");
    }
    shell(
        &folder,
        "ld.lld-22 -shared rel0.o rel1.o -o notes.co; mkdir many; cp both.* kernels.hip notes.co many; ln -s both.so many/link.so",
    );
    assert_eq!(list(&objects(&folder, "notes.co")[0]["kernels"]).len(), 6);
    assert_eq!(objects(&folder, "many").len(), 9);
    folder.run("inspect object many --target gfx950").exits(1).says("it has gfx1100, gfx942");

    folder.run("inspect extract v3.hipfb --target gfx942 --output out").exits(0);
    assert_eq!(kernels(&objects(&folder, "out/v3.hipfb.gfx942.co")[0]), expected);
    folder.write("many/cut.co", &std::fs::read(folder.path("k.co")).unwrap()[..999]);
    assert_eq!(list(&folder.run("inspect object many --format json").exits(1).says("cut.co").json()["objects"]).len(), 9);
}

#[test]
#[ignore = "needs LLVM 22"]
fn objects_kept_as_data_are_found_whole() {
    let folder = packed();
    let read = |file: &str| std::fs::read(folder.path(file)).unwrap();
    let mut old = read("k.co");
    old[8] = 0;
    folder.write("old.co", old);
    folder.write("header", &read("k.co")[..64]);
    let included =
        ["header", "k.co", "old.co", "bare.co"].map(|file| format!(".incbin \"{file}\"\n"));
    folder.write("data.s", format!(".section .rodata\n{}", included.join(".byte 1\n")));
    shell(&folder, "clang-22 -shared data.s -o data.so");

    folder
        .run("inspect extract data.so --output out")
        .exits(0)
        .says("embedded1 is passed over, since it is a code object of version 2");
    assert!(read("out/data.so.embedded0.gfx942.co") == read("k.co"));
    assert!(read("out/data.so.embedded2.gfx942.co") == read("bare.co"));
}

#[test]
#[ignore = "needs LLVM 22"]
fn bitcode_is_named_as_such() {
    let folder = workshop();
    for flags in ["-c", "-c --offload-new-driver", "-c --offload-device-only"] {
        shell(&folder, &format!("{HIP} --offload-arch=gfx942 -fgpu-rdc {flags} -o rdc.o"));
        folder.run("inspect object rdc.o").exits(1).says("only LLVM bitcode");
    }
}

#[test]
fn what_is_no_regular_binary_is_refused_at_once() {
    let folder = Sandbox::empty();
    shell(&folder, "mkfifo pipe; truncate -s 5G huge; echo text > note");
    let header = |unpacked: u64| {
        [&b"CCOB\x03\x00\x01\x00"[..], &64u64.to_le_bytes(), &unpacked.to_le_bytes(), &[0; 40]]
            .concat()
    };
    folder.write("bomb", header(3 << 30));
    folder.write("garbled", header(100));
    for (file, message) in [
        ("pipe", "not a regular file"),
        ("/dev/zero", "not a regular file"),
        ("huge", "limit is 4096 MiB"),
        ("note", "holds no AMDGPU code"),
        ("bomb", "claims to unpack from 32 to 3221225472 bytes"),
        ("garbled", "truncated or damaged"),
    ] {
        folder.run(&format!("inspect object {file}")).exits(1).says(message);
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn seeded_damage_gives_facts_or_an_error_within_bounded_memory() {
    let folder = packed();
    let mut random = fastrand::Rng::with_seed(1);
    for file in
        ["k.co", "bare.co", "plain.hipfb", "v1.hipfb", "v2.hipfb", "v3.hipfb", "both.so", "both.a"]
    {
        let whole = std::fs::read(folder.path(file)).unwrap();
        for copy in 0..150 {
            let mut bytes = whole.clone();
            // Headers and tables lie at the two ends.
            let region =
                [0..200, 0..bytes.len(), bytes.len() - 1000..bytes.len()][copy % 3].clone();
            for _ in 0..random.usize(1..9) {
                bytes[random.usize(region.clone())] = [0, 0xff, random.u8(..)][random.usize(..3)]
            }
            bytes.truncate(if copy % 10 == 0 { random.usize(..bytes.len()) } else { bytes.len() });
            folder.write(format!("damaged/{file}.{copy}"), bytes);
        }
    }
    let script = format!(
        "ulimit -d 1000000; RAYON_NUM_THREADS=2 ROCSMITH_LLVM=none {} inspect object damaged --format json || test $? = 1",
        rocsmith_tests::program()
    );
    let report = shell(&folder, &script).json();
    assert!(list(&report["errors"]).len() > 300 && list(&report["objects"]).len() > 300);
}
