//! The `ductile` backend, on the stand-in GPU, for which a smaller DepthU is faster.

use super::hip::with_gpu;
use super::*;

#[test]
#[ignore = "needs clang and g++"]
fn it_finds_the_best_and_resumes_from_its_checkpoint() {
    let folder = sgemm("", "DepthU: [4, 8, 16, 32, 64, 6], StoreSyncOpt: [0, 1, 2]");
    let backend = "Backend: {Name: DUCTILE, Config: {pop_size: 6, n_gen: 4, seed: 3}}\n";
    folder.write("c.yaml", folder.read("c.yaml") + backend);
    let search =
        |flags: &str| Run::of(&mut with_gpu(&folder, &format!("bench run c.yaml out {flags}")));
    search("--max-solutions 2 --solution-pool x").exits(0).says("no solution pools");
    search("").exits(0).says("Resuming from").says("after generation 1");
    let checkpoint = "out/step-00__ductile.checkpoint";
    let state: Value = serde_json::from_str(&folder.read(checkpoint)).unwrap();
    assert_eq!(state["state"]["trials"].as_array().unwrap().len(), 5, "one trial for each kernel");
    assert!(folder.read("out/c-optimization.log").contains("best 2.4576 GFlops"));
    let results = table(&folder);
    assert!(results[0].len() == 11 && results[0][10].contains("MT32x16x4_"));

    folder.replace(checkpoint, "\"trials\": [", "\"trials\": ");
    search("").exits(1).says("step-00__ductile.checkpoint:").says("remove the file");
    assert_eq!(table(&folder), results);
}

#[test]
fn mistakes_in_the_backend_are_located() {
    for (backend, expected) in [
        ("{Name: ductil}", "did you mean `ductile`?"),
        ("{Config: {}}", "needs the key `Name`"),
        ("{Name: ductile, Config: {popsize: 9}}", "did you mean `pop_size`?"),
        (
            "{Name: ductile, Config: {selection: {common: {ratio: 2}}}}",
            "Backend.Config.selection.common.ratio",
        ),
        ("{Name: ductile, Config: {weights: [DepthU: [1]]}}", "1 weights for [2] values"),
    ] {
        let folder = sgemm("", "DepthU: [16, 32]");
        folder.write("c.yaml", format!("{}Backend: {backend}\n", folder.read("c.yaml")));
        folder.run("bench plan c.yaml").exits(1).says(expected);
    }
}

#[test]
#[ignore = "needs clang"]
fn the_logic_of_a_sharded_search_waits_for_every_group() {
    let folder = Sandbox::empty();
    let entry =
        |problem_type| problem(problem_type, "ThreadTile: [[1, 1]], DepthU: [4, 8]", ONE_SIZE);
    let stages = "LibraryLogic: {}\nBackend: {Name: ductile, Config: {pop_size: 3, n_gen: 1}}\n";
    folder.write("c.yaml", config("", &(entry(SGEMM) + &entry("DataType: D"))) + stages);
    let written = |shard: &str| {
        let run = run(&folder, &format!("--allow-host-times --max-solutions 1 --shard {shard}"));
        run.exits(0).json()["logic"].as_array().unwrap().len()
    };
    assert_eq!([written("1/2"), written("0/2")], [0, 2]);
}
