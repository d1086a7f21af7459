fn main() -> std::process::ExitCode {
    llspec::cli::main()
}
