//! The `llspec` command.

use crate::config::Project;
use crate::console;
use crate::diagnostic::Result;
use crate::driver::cc;
use crate::tools;
use clap::{Args, CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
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
    /// Print each variant's call graph: what was kept, inlined, vectorized or left alone
    Explain(Box<Build>),
    /// Compile C as clang does, and specialize what is marked
    Cc,
    /// Compile C++ as clang++ does, and specialize what is marked
    #[command(name = "c++")]
    Cxx,
    /// Run a test command in each variant, and compare the runs
    Check(tools::Check),
    /// Time a command in many variants, and write the fastest to llspec.toml
    Tune(tools::Tune),
    /// Print the folder of the C headers or of the CMake package, or install them
    Runtime(cc::Runtime),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Args)]
struct Build {
    #[command(flatten)]
    project: Project,
    #[command(flatten)]
    sources: cc::Sources,
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().skip(1).collect();
    console::exit(match words.split_first() {
        // Clang gets its words untouched, `--` included, and without waiting for clap.
        Some((name, rest)) if name == "cc" || name == "c++" => cc::run(name == "c++", rest.into()),
        _ => run(Cli::parse()),
    })
}

fn run(cli: Cli) -> Result<ExitCode> {
    let mut text = Vec::new();
    match cli.command {
        None => cli.build.write()?,
        Some(Command::Explain(build)) => build.explain()?,
        Some(Command::Cc | Command::Cxx) => unreachable!("`main` runs them"),
        Some(Command::Check(check)) => return check.run(),
        Some(Command::Tune(tune)) => return tune.run(),
        Some(Command::Runtime(runtime)) => return runtime.run(),
        Some(Command::Completions { shell }) => {
            clap_complete::generate(shell, &mut Cli::command(), "llspec", &mut text);
        }
        Some(Command::Man) => clap_mangen::Man::new(Cli::command()).render(&mut text)?,
    }
    console::print(&String::from_utf8_lossy(&text))?;
    Ok(ExitCode::SUCCESS)
}

impl Build {
    fn explain(self) -> Result<()> {
        let settings = self.project.settings()?;
        let loaded = self.sources.load(&settings.inputs, &settings.cflags)?;
        self.project.flags.console.explain(&loaded.files, &settings.options)
    }

    fn write(self) -> Result<()> {
        let settings = self.project.settings()?;
        let loaded = self.sources.load(&settings.inputs, &settings.cflags)?;
        let files = self.project.flags.console.specialize(&loaded.files, &settings.options)?;
        let paths: Vec<_> = files.iter().map(|file| settings.output.join(&file.name)).collect();
        let read = [&settings.inputs, settings.file.as_slice(), &settings.options.plugins].concat();
        let depfile = loaded.depfile(&paths, &read);
        let files = paths.into_iter().zip(files.iter().map(|file| &file.bytes[..]));
        console::write(files.chain(depfile.iter().map(|(path, text)| (path.clone(), &text[..]))), &read)
    }
}
