//! `metrics eval` on the starter's made-up workload, where the answers can be worked out by hand.

use super::{cache_panel, starter, write_passes};

const EVAL: &str = "metrics eval --workload configs/workloads/synthetic";
const FOLDER: &str = "configs/workloads/synthetic";
const MAIN: &str = "configs/workloads/synthetic/pmc_perf.csv";

#[test]
fn normalisations_and_filters_give_the_hand_computed_values() {
    let project = starter();
    for (flags, line) in [
        ("--block 17.1.1", "1701,Misses,Max,4000\n"),
        ("--block 17.1.1 --normal-unit per_wave", "1701,Misses,Min,0.48828125\n"),
        ("--block 17.1.1 --normal-unit per_cycle", "1701,Misses,Max,0.2\n"),
        (
            "--block 17.1.1 --normal-unit per_second --dispatch 1",
            "1701,Misses,Avg,12499999.999999998\n",
        ),
        ("--block 17 --kernel gemm", "1701,Hit Rate,Avg,92.5\n"),
        ("--block 1702", "1702,1,Q1,3350\n"),
        ("--block 10.1.2", "1001,LDS Latency,Avg,67\n"),
        ("--block 10.1.2 --dispatch 1,2", "1001,LDS Latency,Avg,64\n"),
    ] {
        project.run(&format!("{EVAL} --format csv {flags}")).exits(0).says(line);
    }
    project.run(&format!("{EVAL} -b 2")).says("missing SQ_INSTS_VALU_MFMA_MOPS_F8");
    project.run(&format!("{EVAL} --dispatch 0,77")).exits(1).says("the id 77");
    project.run(&format!("{EVAL} -b 1")).exits(1).says("no metrics in `1`");
    project.run(&format!("{EVAL} --kernel other")).exits(1).says("`copy`");
}

#[test]
fn a_ratio_of_sums_per_kernel_is_the_mean_of_the_dispatches() {
    let project = starter();
    let mean = "SUM(TCC_MISS_sum) / SUM($denom)";
    project.replace(cache_panel("gfx942"), "AVG(TCC_MISS_sum / $denom)", mean);
    project.run(&format!("{EVAL} --format csv -k gemm")).exits(0).says("1701,Misses,Avg,750\n");
}

#[test]
fn a_row_per_counter_reads_as_a_row_per_dispatch_does() {
    let project = starter();
    let flags = ["", "--kernel gemm", "--dispatch 1,2"];
    let report = |flags| project.run(&format!("{EVAL} --format json {flags}")).exits(0).json();
    let expected = flags.map(report);

    let file = |name: &str| format!("{FOLDER}/{name}");
    let level = project.read(file("SQ_INST_LEVEL_LDS.csv"));
    let level = level.replace("SQ_ACCUM_PREV_HIRES", "SQ_INST_LEVEL_LDS_ACCUM");
    let joined = project.read(MAIN);
    let joined = joined.lines().zip(level.lines()).map(|(main, level)| format!("{main},{level}\n"));
    project.write(MAIN, joined.collect::<String>());
    std::fs::remove_file(project.path(file("SQ_INST_LEVEL_LDS.csv"))).unwrap();
    write_passes(&project, FOLDER);
    assert_eq!(flags.map(report), expected);
    project.run(&format!("{EVAL} --dispatch 7")).exits(1).says("the id 7");

    let plain = project.read(file("results_pmc_perf_0.csv"));
    project.write(file("results_pmc_perf_0.csv"), plain.trim_end().rsplit_once('\n').unwrap().0);
    project.run(EVAL).exits(0).says("some dispatches lack some counters");
    let packed = std::fs::read(project.path(file("results_pmc_perf_1.csv.gz"))).unwrap();
    project.write(file("results_pmc_perf_1.csv.gz"), &packed[..packed.len() - 20]);
    project.run(EVAL).exits(1).says("results_pmc_perf_1.csv.gz, row").says("if it is cut short");
    project.write(MAIN, plain);
    project.run(&format!("{EVAL} --format json")).exits(0).says("\"dispatches\": 3");
}

#[test]
fn a_spreadsheets_copy_reads_the_same() {
    let project = starter();
    let expected = project.run(&format!("{EVAL} --format json")).exits(0).json();
    let text =
        project.read(MAIN).replace("\"gemm(half*, half*)\"", "gemm").replace(",9000,", ",9.0E+03,");
    let resaved = |line: &str| format!("\"{}\"\r\n", line.replace(',', "\";\"").replace('.', ","));
    project
        .write(MAIN, format!("\u{feff}{};;;\r\n", text.lines().map(resaved).collect::<String>()));
    assert_eq!(project.run(&format!("{EVAL} --format json")).exits(0).json(), expected);
}

#[test]
fn bad_csv_names_the_file_row_and_column() {
    let project = starter();
    let good = project.read(MAIN);
    project.write(MAIN, good.replace(",9500,", ",95OO,"));
    project
        .run(EVAL)
        .exits(1)
        .says("pmc_perf.csv, row 3, column 15 (`TCC_HIT_sum`): `95OO` is not a number");
    project.write(MAIN, good.replace("2,copy", "Total,"));
    project.run(EVAL).exits(1).says("row 4, column 1 (`Dispatch_ID`): this row is no dispatch");
    project.write(MAIN, good.replace(',', ";").replace(";9500;", ";9.500;"));
    project.run(EVAL).exits(1).says("`9.500` may be a fraction or have a thousands separator");
    project.write(MAIN, &good[..good.len() - 12]);
    project.run(EVAL).exits(1).says("pmc_perf.csv, row 4, column 18").says("cut short");
}
