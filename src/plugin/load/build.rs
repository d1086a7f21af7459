//! Compiles a plugin against the copy of the plugin crate that llspec carries.

use super::refusal;
use crate::diagnostic::{Diagnostic, Result};
use fs_err as fs;
use serde::{Deserialize, Serialize};
use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

macro_rules! sources {
    ($($path:literal)*) => { &[$(($path, include_str!(concat!("../sdk/", $path)))),*] };
}

/// `sdk` has links to the crates' sources, because `cargo package` leaves out the crates themselves.
const SDK: &[(&str, &str)] = sources!(
    "crate/lib.rs" "crate/abi.rs" "crate/builder.rs" "crate/embed.rs" "crate/host.rs" "crate/registry.rs"
    "macros/lib.rs" "macros/signature.rs"
);

/// What a build read.
#[derive(Serialize, Deserialize)]
pub struct Inputs {
    /// From the plugin's folder, where they are inside it.
    pub files: Vec<PathBuf>,
    /// Environment variables.
    pub variables: Vec<String>,
}

/// A hash of llspec's part in any plugin. The compiler is not in it: a C ABI does not depend on that.
pub fn fingerprint() -> blake3::Hasher {
    let mut hasher = blake3::Hasher::new();
    for text in SDK.iter().map(|(_, text)| text).chain(&[env!("CARGO_PKG_VERSION"), ARCH]) {
        hasher.update(text.as_bytes());
    }
    hasher
}

/// Builds a Rust file or a crate's folder, and returns the library.
pub fn plugin(name: &Path, source: &Path, cache: &Path, scratch: &Path) -> Result<(PathBuf, Inputs)> {
    let sdk = cache.join(format!("sdk-{:.16}", fingerprint().finalize().to_hex()));
    if !sdk.exists() {
        unpack(&scratch.join("sdk"))?;
        fs::rename(scratch.join("sdk"), &sdk)?;
    }
    let builder = Builder { name, sdk, scratch };
    if source.is_dir() { builder.package(source, cache) } else { builder.file(source) }
}

fn unpack(folder: &Path) -> Result<()> {
    let dependency = "[dependencies]\nllspec-plugin-macros.path = '../macros'";
    for (part, name, rest) in
        [("crate", "llspec-plugin", dependency), ("macros", "llspec-plugin-macros", "proc-macro = true")]
    {
        let version = env!("CARGO_PKG_VERSION");
        let manifest = format!(
            "[package]\nname = '{name}'\nversion = '{version}'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n{rest}\n"
        );
        fs::create_dir_all(folder.join(part))?;
        fs::write(folder.join(part).join("Cargo.toml"), manifest)?;
    }
    fs::write(folder.join("Cargo.toml"), "[workspace]\nmembers = ['crate', 'macros']\nresolver = '3'\n")?;
    Ok(SDK.iter().try_for_each(|(path, text)| fs::write(folder.join(path), text))?)
}

struct Builder<'a> {
    name: &'a Path,
    sdk: PathBuf,
    scratch: &'a Path,
}

impl Builder<'_> {
    /// Runs rustc or cargo, and returns what it prints.
    fn run(&self, command: &mut Command) -> Result<Vec<u8>> {
        // llspec may itself be a part of a cargo build, whose flags, linker and target are not the plugin's.
        for (key, _) in std::env::vars_os() {
            let outer = [
                "RUSTFLAGS",
                "CARGO_ENCODED_RUSTFLAGS",
                "CARGO_BUILD_",
                "CARGO_TARGET_",
                "CARGO_PROFILE_",
                "CARGO_MAKEFLAGS",
                "RUSTC_WRAPPER",
                "RUSTC_WORKSPACE_WRAPPER",
            ];
            if outer.iter().any(|prefix| key.to_string_lossy().starts_with(prefix)) {
                command.env_remove(key);
            }
        }
        let output = command.output().map_err(|error| {
            let message =
                format!("needs `{}` to build, which cannot be run: {error}", command.get_program().display());
            refusal(self.name, &message)
                .help("install Rust, or load a plugin that is already built")
                .refused()
        })?;
        if !output.status.success() {
            let messages = String::from_utf8_lossy(&output.stderr);
            return Err(refusal(self.name, &format!("does not compile:\n{}", messages.trim_end())).refused());
        }
        Ok(output.stdout)
    }

    fn file(&self, source: &Path) -> Result<(PathBuf, Inputs)> {
        let folder = source.parent().expect("a file has a folder");
        let rustc = |name: &str, kind: &str| {
            let mut command = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
            command.current_dir(folder).args(["--edition=2024", "--crate-name", name, "--crate-type", kind]);
            command
        };
        let prefixed = |prefix: &str, path: &Path| OsString::from_iter([prefix.as_ref(), path.as_os_str()]);
        // Compiled crates work only with the compiler that made them.
        let compiled =
            self.sdk.join(&blake3::hash(&self.run(rustc("version", "lib").arg("-vV"))?).to_hex()[..16]);
        if !compiled.exists() {
            let new = self.scratch.join("compiled");
            let macros = new.join(format!("{DLL_PREFIX}llspec_plugin_macros{DLL_SUFFIX}"));
            let part = |name, kind, part: &str, flags: &[OsString]| {
                self.run(
                    rustc(name, kind)
                        .arg(self.sdk.join(part).join("lib.rs"))
                        .arg("--out-dir")
                        .arg(&new)
                        .args(flags),
                )
            };
            part("llspec_plugin_macros", "proc-macro", "macros", &["--extern=proc_macro".into()])?;
            part(
                "llspec_plugin",
                "rlib",
                "crate",
                &["-Copt-level=1".into(), prefixed("--extern=llspec_plugin_macros=", &macros)],
            )?;
            fs::rename(new, &compiled)?;
        }
        let mut command = rustc("plugin", "cdylib");
        command.args(["-Copt-level=2", "-Coverflow-checks", "-Cstrip=debuginfo", "--emit=link,dep-info"]);
        command.arg(prefixed("--extern=llspec_plugin=", &compiled.join("libllspec_plugin.rlib")));
        command.arg(prefixed("-Ldependency=", &compiled)).arg("--out-dir").arg(self.scratch);
        self.run(command.arg("--").arg(source.file_name().expect("a file")))?;
        Ok((
            self.scratch.join(format!("{DLL_PREFIX}plugin{DLL_SUFFIX}")),
            inputs(&self.scratch.join("plugin.d"), folder)?,
        ))
    }

    fn package(&self, folder: &Path, cache: &Path) -> Result<(PathBuf, Inputs)> {
        // Cargo goes by file times, so a target folder that it has used before may hold other contents.
        let target = self.scratch.join("target");
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        command.current_dir(folder).args(["rustc", "--quiet"]);
        command
            .args([
                "--lib",
                "--release",
                "--crate-type=cdylib",
                "--message-format=json-render-diagnostics",
                "--target-dir",
            ])
            .arg(target);
        let manifest =
            fs::read_to_string(folder.join("Cargo.toml"))?.parse::<toml::Table>().unwrap_or_default();
        let wanted = manifest.get("dependencies").and_then(|all| all.get("llspec-plugin"));
        if wanted.is_none_or(|wanted| wanted.get("path").or(wanted.get("git")).is_none()) {
            let path = toml::Value::from(self.sdk.join("crate").to_string_lossy().as_ref());
            command.arg(format!("--config=patch.crates-io.llspec-plugin.path={path}"));
        }
        let messages = self.run(&mut command)?;
        // The crate itself is the last to be built.
        let messages =
            serde_json::Deserializer::from_slice(&messages).into_iter::<serde_json::Value>().flatten();
        let library =
            messages.filter_map(|message| Some(PathBuf::from(message["filenames"][0].as_str()?))).last();
        let library = library.ok_or_else(|| Diagnostic::new("cargo built no library").bug())?;
        let mut inputs = inputs(&library.with_extension("d"), folder)?;
        // Cargo's list has sources alone. Each crate's manifest and its workspace's lock file are above them.
        let folders: std::collections::BTreeSet<_> = inputs
            .files
            .iter()
            .flat_map(|file| folder.join(file).ancestors().map(PathBuf::from).collect::<Vec<_>>())
            .collect();
        let manifests =
            folders.iter().flat_map(|above| ["Cargo.toml", "Cargo.lock"].map(|name| above.join(name)));
        inputs.files.extend(
            manifests
                .filter(|file| file.is_file())
                .map(|file| file.strip_prefix(folder).unwrap_or(&file).into()),
        );
        inputs.files.retain(|file| !file.starts_with(cache));
        // Cargo would find one that is added later.
        inputs.files.push("build.rs".into());
        Ok((library, inputs))
    }
}

/// Reads a makefile that rustc or cargo wrote.
fn inputs(makefile: &Path, folder: &Path) -> Result<Inputs> {
    let text = fs::read_to_string(makefile)?;
    let (_, files) = text.lines().find_map(|line| line.split_once(": ")).unwrap_or_default();
    let files = files.replace("\\ ", "\0");
    let files = files.split_whitespace().map(|file| PathBuf::from(file.replace('\0', " ")));
    let variables = text.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
    Ok(Inputs {
        files: files.map(|file| file.strip_prefix(folder).unwrap_or(&file).into()).collect(),
        variables: variables.map(Into::into).collect(),
    })
}
