//! LLVM's tables of CPUs and features.

use inkwell::targets::{InitializationConfig, Target};
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_uint};
use std::sync::Once;

/// Registers the X86 and AArch64 back ends.
pub fn initialize() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let config = InitializationConfig { disassembler: false, ..Default::default() };
        Target::initialize_x86(&config);
        Target::initialize_aarch64(&config);
    });
}

/// What one back end knows. Each list holds direct relations, not their closure.
#[derive(Debug, Default)]
pub struct Tables {
    /// Each feature, with those that it implies.
    pub features: BTreeMap<String, Vec<String>>,
    /// Each CPU, with its features.
    pub cpus: BTreeMap<String, Vec<String>>,
    /// Each CPU, with its tuning flags.
    pub tunings: BTreeMap<String, Vec<String>>,
}

type Fact = unsafe extern "C" fn(&mut Tables, c_uint, *const c_char, *const c_char);

// The shim only hands `tables` back to `fact`.
#[allow(improper_ctypes)]
unsafe extern "C" {
    fn llspec_subtarget_facts(triple: *const c_char, fact: Fact, tables: &mut Tables);
}

unsafe extern "C" fn record(
    tables: &mut Tables,
    relation: c_uint,
    subject: *const c_char,
    object: *const c_char,
) {
    // SAFETY: the shim passes two C strings that outlive this call.
    let [subject, object] = [subject, object].map(|name| unsafe { CStr::from_ptr(name) }.to_string_lossy());
    let table = match relation {
        0 => &mut tables.features,
        1 => &mut tables.cpus,
        _ => &mut tables.tunings,
    };
    table.entry(subject.into()).or_default().extend((!object.is_empty()).then(|| object.into()));
}

impl Tables {
    /// The tables of the X86 back end.
    pub fn x86_64() -> Self {
        Self::read(c"x86_64")
    }

    /// The tables of the AArch64 back end.
    pub fn aarch64() -> Self {
        Self::read(c"aarch64")
    }

    fn read(triple: &CStr) -> Self {
        initialize();
        let mut tables = Self::default();
        // SAFETY: the triple names a back end that is now registered.
        unsafe { llspec_subtarget_facts(triple.as_ptr(), record, &mut tables) };
        tables
    }
}
