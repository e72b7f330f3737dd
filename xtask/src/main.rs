fn main() -> std::process::ExitCode {
    rocsmith::main()
}
