// Appended to generated source by build.rs: prints every compiled formula's value on `full/`.

use metrics::{CounterSet, Metric, Normalisation, Value, Workload};

macro_rules! print_all {
    ($($arch:ident),*) => {
        fn main() {
            use Normalisation::*;
            for unit in [("wave", PerWave), ("cycle", PerCycle), ("second", PerSecond), ("kernel", PerKernel)] {
                $(print(metrics::$arch::NAME, metrics::$arch::METRICS, unit);)*
            }
        }
    };
}

fn load<C: CounterSet>(normalisation: Normalisation) -> Workload<C> {
    let mut workload = Workload::new(normalisation);
    for path in std::fs::read_dir("full").unwrap().map(|entry| entry.unwrap().path()) {
        let text = std::fs::read_to_string(&path).unwrap();
        let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
        for (index, name) in rows[0].iter().enumerate() {
            let values: Vec<f64> = rows[1..].iter().map(|row| row[index].parse().unwrap()).collect();
            match path.file_stem().unwrap().to_str().unwrap() {
                "sysinfo" => workload.set_variable(name, values[0]),
                "pmc_perf" => workload.set_column(None, name, values),
                level => workload.set_column(Some(level), name, values),
            };
        }
    }
    workload
}

fn print<C: CounterSet>(arch: &str, all: &[&Metric<C>], (unit, normalisation): (&str, Normalisation)) {
    let workload = load(normalisation);
    for (metric, cell) in all.iter().flat_map(|metric| metric.cells.iter().map(move |cell| (metric, cell))) {
        for channel in 0..if metric.is_per_channel { 2 } else { 1 } {
            let (name, value) = (metric.name.replace("::_1", &channel.to_string()), cell.evaluate(metric, &workload, channel));
            let quartiles = [("Min", 0.0), ("Q1", 0.25), ("Median", 0.5), ("Q3", 0.75), ("Max", 1.0)];
            for (label, fraction) in if cell.key == "expr" { quartiles.to_vec() } else { vec![(cell.label, 0.0)] } {
                assert!(!matches!(value, Value::Missing(_)), "{name}: {value:?}");
                let number = value.clone().quantile(Value::Scalar(fraction)).number().unwrap_or(f64::NAN);
                println!("{arch}|{unit}|{}|{name}|{label}|{number}", metric.id);
            }
        }
    }
}
