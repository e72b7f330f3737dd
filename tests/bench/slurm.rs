//! The documented job array, under a real Slurm.

use rocsmith_tests::{checkout, program};

use super::hip::with_gpu;
use super::*;

#[test]
#[ignore = "needs --full, Slurm, root, clang and g++"]
fn a_job_array_with_a_killed_task_gives_what_one_run_gives() {
    let depths = "DepthU: [4, 8, 12, 32, 16, 20, 24, 28]";
    let folder = sgemm("CSVExportWinner: 1", depths);
    folder.copy_in(&folder.path("c.yaml"), "big.yaml");
    let manual = std::fs::read_to_string(checkout().join("docs/bench.md")).unwrap();
    let commands = manual.lines().filter(|line| line.starts_with("sbatch "));
    let commands: Vec<_> = commands.map(|line| line.replace("/shared/out", "out")).collect();
    assert_eq!(commands.len(), 2);

    let mut whole = with_gpu(&folder, "bench run c.yaml whole");
    let mut cluster = folder.command("unshare");
    cluster.args(["--net", "--uts", "--pid", "--fork", "--mount-proc", "sh"]);
    cluster.arg(checkout().join("tests/bench/slurm.sh")).args(commands);
    cluster.envs(whole.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let programs = std::path::Path::new(program()).parent().unwrap();
    cluster.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
    Run::of(cluster.env_remove("ROCM_PATH")).exits(0);

    Run::of(&mut whole).exits(0);
    let results = |out: &str| folder.read(file(&folder, &format!("{out}/2_BenchmarkData"), ".csv"));
    assert_eq!(results("out"), results("whole"));
}
