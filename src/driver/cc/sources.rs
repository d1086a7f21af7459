//! Source files as input, and the depfile that says what they include.

use super::clang::{self, Clang};
use crate::diagnostic::Result;
use crate::emit::view::TYPES_ONLY;
use crate::output::File;
use itertools::Itertools;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

// A list that one flag takes whole. Under this name clap does not split it.
type Words = Vec<String>;

/// Stands for the outputs in clang's rules, which are written before the outputs are known.
const TARGET: &str = "llspec";

// How to compile the inputs that are source files.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Source files")]
pub struct Sources {
    /// Search this folder for headers
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<String>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// More flags for clang, split as a shell splits them, such as "-g -fPIC"
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, value_parser = words)]
    cflags: Vec<Words>,
    /// Compile for this target [default: clang's]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Write a Make rule that lists every file that was read
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    depfile: Option<PathBuf>,
}

fn words(text: &str) -> std::result::Result<Words, &'static str> {
    shlex::split(text).ok_or("a quote is not closed")
}

/// The inputs as IR.
pub struct Loaded {
    /// One for each input, under its name.
    pub files: Vec<File>,
    depfile: Option<PathBuf>,
    /// For each source, clang's rules from the first colon on.
    rules: Vec<Vec<u8>>,
}

impl Sources {
    /// Reads IR files and compiles source files. The command line's flags follow `cflags`, and so win.
    pub fn load(&self, paths: &[PathBuf], cflags: &[String]) -> Result<Loaded> {
        let read = |path: &PathBuf| Ok(File { name: path.display().to_string(), bytes: fs_err::read(path)? });
        let files = paths.iter().map(read).collect::<Result<_>>()?;
        let mut loaded = Loaded { files, depfile: self.depfile.clone(), rules: Vec::new() };
        let sources: Vec<usize> = paths.iter().positions(|path| clang::is_source(path)).collect();
        if sources.is_empty() {
            return Ok(loaded);
        }

        let (clang, scratch) = (Clang::readable()?, tempfile::tempdir()?);
        let flags = with_defaults(self.flags(cflags), sources.len() == paths.len());
        let made = |source: usize, extension| scratch.path().join(format!("{source}.{extension}"));
        let job = |&source: &usize| {
            let mut command = clang.front_end(&flags, &paths[source], &made(source, "bc"));
            command.args(["-MD", "-MP", "-MT", TARGET, "-MF"]).arg(made(source, "d"));
            // A preprocessed file has no use for those.
            command.arg("-Qunused-arguments");
            (paths[source].as_path(), command)
        };
        clang::compile(&mut sources.iter().map(job).collect_vec())?;
        for source in sources {
            loaded.files[source].bytes = fs_err::read(made(source, "bc"))?;
            let rules = fs_err::read(made(source, "d")).unwrap_or_default();
            loaded.rules.extend(rules.strip_prefix(TARGET.as_bytes()).map(<[u8]>::to_vec));
        }
        Ok(loaded)
    }

    fn flags(&self, cflags: &[String]) -> Vec<OsString> {
        let include = self.include.iter().flat_map(|folder| ["-I".into(), folder.clone()]);
        let define = self.define.iter().flat_map(|definition| ["-D".into(), definition.clone()]);
        let target = self.target.iter().map(|triple| format!("--target={triple}"));
        let named = cflags.iter().chain(self.cflags.iter().flatten()).cloned();
        itertools::chain!(include, named, define, target).map_into().collect()
    }
}

/// The user's flags, and those that give llspec the most to work with. `alone` says that no other input may have
/// debug info of its own.
pub fn with_defaults(flags: Vec<OsString>, alone: bool) -> Vec<OsString> {
    let last = flags.iter().rfind(|flag| flag.as_encoded_bytes().starts_with(b"-g"));
    let lines: &[&str] = match last.is_none_or(|flag| flag == "-g0") && alone {
        // The header takes its types from debug info, which then goes again.
        true => &["-g", "-fdebug-compilation-dir=.", "-Xclang", "-dwarf-debug-flags", "-Xclang", TYPES_ONLY],
        // Asking for remarks, though none match, keeps source lines for warnings.
        false => &["-Rpass=^$"],
    };
    itertools::chain!(["-O2".into(), "-fno-discard-value-names".into()], flags, lines.iter().map_into())
        .collect()
}

impl Loaded {
    /// The depfile, if one was asked for: `targets` depend on `read`, and on what the sources include.
    pub fn depfile(&self, targets: &[PathBuf], read: &[PathBuf]) -> Option<(PathBuf, Vec<u8>)> {
        let list = |paths: &[PathBuf]| paths.iter().map(|path| escape(path)).join(" ");
        let targets = list(targets);
        let mut text = format!("{targets}: {}\n", list(read)).into_bytes();
        self.rules.iter().for_each(|rules| text.extend([targets.as_bytes(), rules].concat()));
        Some((self.depfile.clone()?, text))
    }
}

/// A path as Make and Ninja read it.
fn escape(path: &Path) -> String {
    path.to_string_lossy().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")
}
