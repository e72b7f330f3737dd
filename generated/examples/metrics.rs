//! Computes metrics of the starter project from made-up readings, with no YAML at run time.

use rocsmith_generated::metrics::Normalisation;
use rocsmith_generated::metrics::gfx942::l2_cache::traffic;
use rocsmith_generated::metrics::gfx942::{Counter, METRICS, Workload};

fn main() {
    let mut workload = Workload::new(Normalisation::PerWave);
    workload
        .set(Counter::SQ_WAVES, [1024.0, 1024.0])
        .set(Counter::TCC_HIT_sum, [9000.0, 9500.0])
        .set(Counter::TCC_MISS_sum, [1000.0, 500.0]);

    println!("Mean hit rate: {:?}\n", traffic::hit_rate::avg(&workload));

    for metric in METRICS.iter().filter(|metric| metric.table == traffic::ID) {
        for cell in metric.cells {
            let value = cell.evaluate(metric, &workload, 0);
            println!("{} {} ({}): {value:?}", metric.id, metric.name, cell.label);
        }
    }
}
