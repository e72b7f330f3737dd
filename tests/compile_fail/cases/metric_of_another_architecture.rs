use starter::metrics::{Normalisation, gfx90a, gfx950};

fn main() {
    let workload = gfx90a::Workload::new(Normalisation::PerKernel);
    gfx950::overview::against_the_peak::matrix_rate_f6f4::value(&workload);
}
