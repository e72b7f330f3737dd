//! The program under test. Cargo keeps only a package's own programs fresh for its tests.

fn main() -> std::process::ExitCode {
    rocsmith::main()
}
