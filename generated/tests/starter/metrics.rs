//! The starter project's metrics as Rust.

use rocsmith_generated::metrics::gfx950::l2_cache::traffic::{hit_rate, misses};
use rocsmith_generated::metrics::gfx950::{Counter, Workload};
use rocsmith_generated::metrics::{Normalisation, Value};

#[test]
fn a_guard_skips_its_dispatch_and_a_blank_names_its_counter() {
    let mut workload = Workload::new(Normalisation::PerWave);
    workload.set(Counter::TCC_HIT_sum, [3.0, 0.0, 1.0]).set(Counter::TCC_MISS_sum, [1.0, 0.0, 3.0]);
    assert_eq!(hit_rate::avg(&workload), Value::Scalar(50.0));
    assert_eq!(misses::max(&workload), Value::Missing("SQ_WAVES".to_owned()));
    assert_eq!(hit_rate::METRIC.id, "17.1.0");
}
