//! Everything that can do a kernel's job on this CPU.

use crate::kernels::{Function, Kernel, Workload};
use crate::peers;
use libloading::Library;
use std::ffi::{CString, c_char, c_int};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Llspec,
    /// The twin of the contender before it.
    Twin,
    Peer,
}

pub struct Contender {
    pub name: String,
    pub role: Role,
    pub function: Function,
}

/// A file that the Makefile built.
pub fn built(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("OUT").expect("run this through scripts/bench")).join(name)
}

fn symbol(library: &str, name: &str) -> Option<Function> {
    // SAFETY: the libraries are the benchmark's own, and are never unloaded.
    unsafe {
        let library = Box::leak(Box::new(Library::new(built(library)).unwrap()));
        library.get::<Function>(name).ok().map(|symbol| *symbol)
    }
}

fn is_supported(kernel: &Kernel, library: &str, variant: &str) -> bool {
    let select = symbol(library, &format!("{}_select", kernel.file)).unwrap();
    let variant = CString::new(variant).unwrap();
    // SAFETY: this is the signature of NAME_select.
    unsafe {
        std::mem::transmute::<Function, extern "C" fn(*const c_char) -> c_int>(select)(variant.as_ptr()) == 0
    }
}

/// Each variant followed by its twin, then the peers. Panics unless all give the same results.
pub fn of(kernel: &Kernel) -> Vec<Contender> {
    let Kernel { file, entry, .. } = kernel;
    let mut all = Vec::new();
    let mut add = |name, role, function| all.push(Contender { name, role, function });
    for (folder, suffix) in [("kept", ""), ("inlined", " inlined")] {
        let (library, twins) = (format!("{folder}/{file}.so"), format!("{folder}/{file}-twin.so"));
        for variant in ["x1", "x4", "x8", "x16", "x32"] {
            if built(&library).exists() && is_supported(kernel, &library, variant) {
                let name = format!("{entry}_{variant}");
                add(format!("llspec {variant}{suffix}"), Role::Llspec, symbol(&library, &name).unwrap());
                add(
                    format!("twin {variant}{suffix}"),
                    Role::Twin,
                    symbol(&twins, &format!("twin_{name}")).unwrap(),
                );
            }
        }
    }
    let libraries = ["OpenSSL", "libsodium", "Highway", "ISPC"]
        .map(|name| Some((name, symbol("peers.so", &format!("{}_{entry}", name.to_lowercase()))?)));
    for (name, function) in libraries.into_iter().chain([peers::of(entry)]).flatten() {
        add(name.into(), Role::Peer, function);
    }

    let reference = all.last().unwrap();
    for contender in &all {
        for &size in kernel.sizes {
            let agree = Workload::agree(kernel, size, [contender.function, reference.function]);
            assert!(agree, "{entry}: {} and {} differ at {size} bytes", contender.name, reference.name);
        }
    }
    all
}
