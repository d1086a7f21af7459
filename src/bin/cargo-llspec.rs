//! `cargo llspec`.

fn main() -> std::process::ExitCode {
    llspec::console::exit(llspec::driver::cargo::run(std::env::args_os().collect()))
}
