//! The `llspec` command.

use crate::config::Project;
use crate::console;
use crate::diagnostic::Result;
use crate::output::File;
use clap::{Args, CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::LazyLock;

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{} (LLVM {major}.{minor}.{patch})", env!("CARGO_PKG_VERSION"))
});

const EXAMPLES: &str = "\
Examples:
  llspec kernel.c --lanes 1,4,8 -o out   Write out/libkernel.a and out/kernel.h
  llspec explain kernel.c                Show what is kept, inlined and vectorized
  llspec cc -O2 -c kernel.c              Compile as clang does

Exit status: 0 on success, 1 for a refused input, 2 for wrong usage.";

#[derive(Parser)]
#[command(name = "llspec", about, version = VERSION.as_str(), after_help = EXAMPLES, max_term_width = 110)]
#[command(args_conflicts_with_subcommands = true, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    build: Build,
}

#[derive(Subcommand)]
enum Command {
    /// Compile C as clang does, and specialize what is marked
    Cc(Compiler),
    /// Compile C++ as clang++ does, and specialize what is marked
    #[command(name = "c++")]
    Cxx(Compiler),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Args)]
#[command(disable_help_flag = true)]
struct Compiler {
    /// llspec's long flags, and clang's arguments
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

#[derive(Args)]
struct Build {
    #[command(flatten)]
    project: Project,
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    console::exit(run(Cli::parse()))
}

fn run(cli: Cli) -> Result<ExitCode> {
    let mut text = Vec::new();
    match cli.command {
        None => cli.build.write()?,
        Some(Command::Cc(_) | Command::Cxx(_)) => unimplemented!("the compiler driver"),
        Some(Command::Completions { shell }) => {
            clap_complete::generate(shell, &mut Cli::command(), "llspec", &mut text);
        }
        Some(Command::Man) => clap_mangen::Man::new(Cli::command()).render(&mut text)?,
    }
    console::print(&String::from_utf8_lossy(&text))?;
    Ok(ExitCode::SUCCESS)
}

impl Build {
    fn write(self) -> Result<()> {
        let settings = self.project.settings()?;
        let inputs = load(&settings.inputs)?;
        let files = self.project.flags.console.specialize(&inputs, &settings.options)?;
        let files = files.iter().map(|file| (settings.output.join(&file.name), &file.bytes[..]));
        console::write(files, &settings.inputs)
    }
}

fn load(paths: &[PathBuf]) -> Result<Vec<File>> {
    paths
        .iter()
        .map(|path| Ok(File { name: path.display().to_string(), bytes: fs_err::read(path)? }))
        .collect()
}
