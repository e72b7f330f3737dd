//! Plays TensileLite's part as a kernel writer, with each way in which that fails.
//!
//! It takes `CONFIG OUT`, and then `--prebuilt-client CLIENT` as version 4 or `--build-only` as
//! version 5. STAND_IN_LOG names a file that gets a line for each kernel. DepthU decides a
//! solution's fate, as the constants below say.

use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio, exit};
use std::{env, fs};

use serde_json::{Value, json};

const INVALID: u64 = 24;
const DOES_NOT_ASSEMBLE: u64 = 40;
const CRASHES: u64 = 48;
const WRONG: u64 = 56;
const WRITER_GIVES_UP: u64 = 128;
/// And all above it.
const BREAKS_A_RULE: u64 = 256;

const TAG: &str = "WorkGroupMappingXCCGroup";
const KERNEL: &str = include_str!("kernel.s");

fn main() {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let (config, out, client) = match &arguments[..] {
        [config, out, flag, client] if flag == "--prebuilt-client" => (config, out, Some(client)),
        [config, out, flag] if flag == "--build-only" => (config, out, None),
        _ => fatal("unknown arguments"),
    };
    note("run");
    let config = rocsmith_tests::yaml(&fs::read_to_string(config).unwrap());
    let target = match client {
        Some(_) => probe_rocm(),
        None if config["GlobalParameters"]["ISA"] == json!([[9, 4, 2]]) => "gfx942".to_owned(),
        None => fatal("there is no GPU, and no ISA"),
    };
    let [problem_type, group] = [0, 1].map(|at| &config["BenchmarkProblems"][0][at]);
    if problem_type["DataType"] != "S" {
        fatal("This typed-GEMM is not supported yet.");
    }
    let requests = group["ForkParameters"][0]["Groups"][0].as_array().unwrap();
    for request in requests {
        if depth(request) == INVALID {
            fatal(&format!(
                "Invalid parameter value: DepthU = {INVALID}\nValid values are others."
            ));
        } else if client.is_some() && request.get("UsePLRPack").is_some() {
            fatal("Invalid parameter name: UsePLRPack\nValid parameters are others.");
        }
    }

    let mut records = judge(requests, problem_type, client.is_some());
    let step = Path::new(out).join("1_BenchmarkProblems/Cijk_00");
    let source =
        step.join(if client.is_some() { "00_Final/source" } else { "00_Final/caches/0/source" });
    write_kernels(&mut records, &source, &target);
    let version = if client.is_some() { "4.33.0" } else { "5.0.0" };
    let heading = [json!({ "MinimumRequiredVersion": version }), json!({ "ProblemSizes": [] })];
    write(&step.join("Data/00_Final.yaml"), &json!([&heading[..], &records].concat()).to_string());
    if let Some(client) = client {
        let (ini, results) = (source.join("ClientParameters.ini"), step.join("Data/00_Final.csv"));
        write(&ini, &format!("device-idx=0\nresults-file={}\n", results.display()));
        Command::new(client).arg("--config-file").arg(ini).status().unwrap();
        assert!(results.exists(), "the client wrote no results");
    }
}

/// Gives the target, once the programs of ROCm have answered as they must.
fn probe_rocm() -> String {
    let output =
        |command: &mut Command| String::from_utf8(command.output().unwrap().stdout).unwrap();
    let rocm = PathBuf::from(env::var_os("ROCM_PATH").unwrap());
    let target = output(&mut Command::new(rocm.join("llvm/bin/amdgpu-arch"))).trim().to_owned();
    assert!(output(Command::new("hipcc").arg("--version")).starts_with("HIP version: 6."));
    let assembles = |target: &str, text: &str| {
        let mut assembler = Command::new(env::var_os("TENSILE_ROCM_ASSEMBLER_PATH").unwrap());
        assembler.args([
            "-x",
            "assembler",
            "-target",
            "amdgcn-amdhsa",
            &format!("-mcpu={target}"),
            "-",
        ]);
        let mut child = assembler.stdin(Stdio::piped()).spawn().unwrap();
        // It need not read a probe that it refuses.
        let _ = child.stdin.take().unwrap().write_all(text.as_bytes());
        child.wait().unwrap().success()
    };
    assert!(
        assembles(&target, "s_nop 0") && !assembles(&target, "s_none") && !assembles("gfx803", "")
    );
    target
}

/// The records of the requests that break no rule.
fn judge(requests: &[Value], problem_type: &Value, is_version_4: bool) -> Vec<Value> {
    println!("# Enumerating Solutions");
    let mut records = Vec::new();
    for request in requests {
        if depth(request) == CRASHES {
            println!("Traceback (most recent call last):\nZeroDivisionError: division by zero");
            exit(1);
        } else if depth(request) >= BREAKS_A_RULE {
            let tag = &request[TAG];
            let name = if is_version_4 {
                format!("Cijk_WGMXCCG{tag}_WGR0")
            } else {
                format!("{{'{TAG}': {tag}}}")
            };
            println!("\nreject: Kernel Uses too many bytes of LDS\nrejecting solution {name}");
            continue;
        }
        let mut record = json!({
            "ProblemType": problem_type, "ISA": [9, 4, 2], "CustomKernelName": "", "Derived": true,
            "GlobalSplitU": 1, "WorkGroupMapping": 8, "DepthU": depth(request),
        });
        record.as_object_mut().unwrap().extend(request.as_object().unwrap().clone());
        // So -1 and 1 are one solution.
        record["VectorWidthA"] = json!(request["VectorWidthA"].as_u64().unwrap_or(1));
        records.push(record);
    }
    if records.is_empty() {
        fatal("Your parameters resulted in 0 valid solutions.");
    }
    records
}

/// Drops the records whose kernels cannot be written. The names depend on the batch.
fn write_kernels(records: &mut Vec<Value>, source: &Path, target: &str) {
    let (batch, mut kernels, mut launches) = (records.len(), Vec::new(), Vec::new());
    for record in records.iter() {
        let depth = depth(record);
        let kernel = format!("Cijk_Ailk_Bljk_SB_MT8x8x{depth}_MI8x8x1_SN_K1_B{batch}");
        if !kernels.contains(&kernel) {
            kernels.push(kernel.clone());
            note(&format!("kernel {depth}"));
            let fault = match depth {
                DOES_NOT_ASSEMBLE => "v_of_another_target v3",
                WRONG => "v_add_f32 v3, 1.0, v3",
                _ => &format!("s_movk_i32 s7, {depth}"),
            };
            if depth == WRITER_GIVES_UP {
                println!("Generating asm kernel error: total vgpr: 300 not in [0, 256].");
            } else {
                let text = KERNEL.replace("NAME", &kernel).replace("FAULT", fault);
                write(&source.join(format!("build_tmp/SOURCE/assembly/{depth}.s")), &text);
            }
        }
        if depth != WRITER_GIVES_UP {
            launches.push(launch_record(record, &kernel, target));
        }
    }
    records.retain(|record| depth(record) != WRITER_GIVES_UP);
    if records.is_empty() {
        fatal("write solutions and kernels results 0 valid soultion.");
    }
    write(
        &source.join("library/TensileLibrary.yaml"),
        &json!({ "solutions": launches }).to_string(),
    );
}

fn launch_record(record: &Value, kernel: &str, target: &str) -> Value {
    let multiple = record["AssertFree0ElementMultiple"].as_u64().unwrap_or(1);
    json!({
        "name": format!("{kernel}_{}", record[TAG]),
        "kernelName": kernel,
        "hardwarePredicate": { "type": "AMDGPU", "value": { "type": "Processor", "value": target } },
        "problemPredicate": { "type": "Free0SizeMultiple", "value": multiple },
        "internalArgsSupport": { "version": 0, "wgm": true, "staggerU": true, "useUniversalArgs": true },
        "problemType": {
            "operationIdentifier": "Contraction_l_Ailk_Bljk_Cijk_Dijk",
            "aType": "Float", "bType": "Float", "dType": "Float", "computeType": "Float",
            "mxBlockA": record["ProblemType"]["MXBlockA"],
        },
        "sizeMapping": {
            "workGroup": [64, 1, 1], "macroTile": [8, 8, 1], "depthU": record["DepthU"],
            "globalSplitU": 1, "globalAccumulation": 2, "workGroupMapping": record["WorkGroupMapping"],
        },
    })
}

fn depth(solution: &Value) -> u64 {
    solution["DepthU"].as_u64().unwrap_or(16)
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn note(line: &str) {
    let path = env::var_os("STAND_IN_LOG").unwrap();
    let mut log = fs::File::options().create(true).append(true).open(path).unwrap();
    log.write_all(format!("{line}\n").as_bytes()).unwrap();
}

fn fatal(message: &str) -> ! {
    println!("Tensile::FATAL: {message}");
    exit(255)
}
