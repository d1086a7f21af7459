//! The unoptimized form of an optimized input, compiled on demand from the source file that it names.

use crate::llvm::{ModuleExt, Value, load};
use inkwell::context::ContextRef;
use inkwell::module::Module;
use std::cell::OnceCell;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const HEADERS: [(&str, &str); 2] = [
    ("llspec.h", include_str!("../../runtime/llspec.h")),
    ("llspec_query.h", include_str!("../../runtime/llspec_query.h")),
];

pub struct Source<'c> {
    context: ContextRef<'c>,
    /// The path is relative to where the compiler ran, which is likely here or beside the input.
    paths: [PathBuf; 2],
    triple: String,
    module: OnceCell<Option<Module<'c>>>,
}

impl<'c> Source<'c> {
    pub fn of(module: &Module<'c>) -> Self {
        let [input, source] =
            [module.get_name(), module.get_source_file_name()].map(|name| name.to_string_lossy());
        Self {
            context: module.get_context(),
            paths: [Path::new(".").join(&*source), Path::new(".").join(&*input).with_file_name(&*source)],
            triple: module.get_triple().as_str().to_string_lossy().into(),
            module: OnceCell::new(),
        }
    }

    /// The function with this symbol, if the file is there and compiles without flags.
    pub fn function(&self, symbol: &str) -> Option<Value<'c>> {
        let module = self.module.get_or_init(|| self.compile()).as_ref()?;
        module.named(symbol).filter(|function| function.is_defined_function())
    }

    fn compile(&self) -> Option<Module<'c>> {
        let path = self.paths.iter().find(|path| path.is_file())?;
        let headers = tempfile::tempdir().ok()?;
        HEADERS.iter().try_for_each(|(name, text)| fs_err::write(headers.path().join(name), text)).ok()?;
        let mut names = env::var_os("LLSPEC_CLANG").into_iter().chain(["clang-22", "clang"].map(Into::into));
        let clang = names.find_map(|name| which::which(name).ok())?;
        let output = Command::new(clang)
            .args(["-w", "-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "-o", "-"])
            .args(["-target", &self.triple, "-idirafter"])
            .args([headers.path(), path])
            .output()
            .ok()?;
        load::parse(self.context, &output.stdout).ok()
    }
}
