//! llspec's side of the plugin ABI. A plugin is only ever loaded into a [`child`].

use super::abi::{self, Bytes, Handle, Run, View};
use super::child;
use std::cell::RefCell;
use std::error::Error;
use std::ffi::c_void;
use std::path::Path;

/// What a running step can ask for: the members of [`abi::Host`], as safe methods.
pub trait Host {
    /// The kind, the type and the bytes.
    fn view(&mut self, term: Handle) -> (u32, &'static str, &'static [u8]);
    fn element(&mut self, term: Handle, index: usize) -> Handle;
    fn scalar(&mut self, ty: &str, bytes: &[u8]) -> Handle;
    fn array(&mut self, elements: &[Handle]) -> Handle;
    fn apply(&mut self, function: Handle, arguments: &[Handle]) -> Handle;
    fn fill(&mut self, pointer: Handle, constant: Handle);
    fn variable(&mut self, ty: &str) -> Handle;
    fn emit(&mut self, line: &str);
    fn fail(&mut self, term: Handle, message: &str) -> !;
    /// The step has returned this.
    fn finish(&mut self, result: Handle) -> !;
}

/// A step, as a plugin registered it.
pub struct Registered {
    pub kind: u32,
    pub name: String,
    pub arity: u32,
    run: Run,
    data: *mut c_void,
}

thread_local! {
    static HOST: RefCell<Option<Box<dyn Host>>> = const { RefCell::new(None) };
    static REGISTERED: RefCell<Vec<Registered>> = const { RefCell::new(Vec::new()) };
}

/// Loads a plugin for good, and returns its steps or what is wrong with it.
pub fn open(path: &Path) -> Result<Vec<Registered>, String> {
    assert!(child::is_inside());
    let lacks = |symbol: &str| format!("is not an llspec plugin: it does not export `{symbol}`");
    // SAFETY: the code is the user's and may do anything, but to a process that exists only to run it.
    unsafe {
        let flags = libloading::os::unix::RTLD_NOW | libloading::os::unix::RTLD_LOCAL;
        let library = libloading::os::unix::Library::open(Some(path), flags)
            .map_err(|error| format!("cannot be loaded: {}", error.source().unwrap_or(&error)))?;
        let library = Box::leak(Box::new(library));
        let version =
            **library.get::<*const u32>(c"llspec_plugin_abi").map_err(|_| lacks("llspec_plugin_abi"))?;
        if version != abi::VERSION {
            return Err(format!(
                "was built for version {version} of the plugin ABI, but this llspec has version {}",
                abi::VERSION
            ));
        }
        let register = library.get::<unsafe extern "C" fn(&abi::Host)>(c"llspec_plugin_register");
        register.map_err(|_| lacks("llspec_plugin_register"))?(&TABLE);
    }
    Ok(REGISTERED.take())
}

impl Registered {
    /// Runs the step, and hands its result to the host.
    pub fn run(&self, host: impl Host + 'static, call: &abi::Call) -> ! {
        HOST.set(Some(Box::new(host)));
        // SAFETY: as for loading it.
        let result = unsafe { (self.run)(self.data, call) };
        with(|host| host.finish(result))
    }
}

fn with<T>(ask: impl FnOnce(&mut dyn Host) -> T) -> T {
    HOST.with_borrow_mut(|host| ask(host.as_deref_mut().expect("a term is used outside of a step's thread")))
}

/// # Safety
/// There are that many items, and they outlive the use.
unsafe fn slice<'a, T>(start: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise. C may pass null with no items.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, count) } }
}

/// # Safety
/// As for [`slice`].
unsafe fn text(text: Bytes) -> String {
    // SAFETY: the caller's promise.
    String::from_utf8_lossy(unsafe { slice(text.data, text.size) }).into()
}

/// Defines the functions of the table, each of which may trust the pointers that the plugin passes.
macro_rules! table {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {
        static TABLE: abi::Host = abi::Host {$(
            $name: {
                #[allow(unused_unsafe)]
                extern "C" fn $name($($argument: $type),*) -> $result {
                    // SAFETY: the ABI says that each pointer comes with its length, and lasts for the call.
                    unsafe { $body }
                }
                $name
            },
        )*};
    };
}

table! {
    add(kind: u32, name: Bytes, arity: u32, run: Run, data: *mut c_void) -> () =
        REGISTERED.with_borrow_mut(|steps| steps.push(Registered { kind, name: text(name), arity, run, data }));
    view(term: Handle) -> View = {
        let (kind, ty, bytes) = with(|host| host.view(term));
        View { kind, ty: Bytes::new(ty), bytes: Bytes::new(bytes) }
    };
    element(term: Handle, index: usize) -> Handle = with(|host| host.element(term, index));
    scalar(ty: Bytes, bytes: Bytes) -> Handle = with(|host| host.scalar(&text(ty), slice(bytes.data, bytes.size)));
    array(elements: *const Handle, count: usize) -> Handle = with(|host| host.array(slice(elements, count)));
    apply(function: Handle, arguments: *const Handle, count: usize) -> Handle =
        with(|host| host.apply(function, slice(arguments, count)));
    fill(pointer: Handle, constant: Handle) -> () = with(|host| host.fill(pointer, constant));
    variable(ty: Bytes) -> Handle = with(|host| host.variable(&text(ty)));
    emit(line: Bytes) -> () = with(|host| host.emit(&text(line)));
    fail(term: Handle, message: Bytes) -> ! = {
        // While a plugin registers, there is no step to blame.
        HOST.with_borrow_mut(|host| host.as_mut().map(|host| host.fail(term, &text(message))));
        panic!("{}", text(message))
    };
}

/// The user that llspec runs as, who alone may write to the cache of plugins.
pub fn user() -> u32 {
    // SAFETY: it always succeeds.
    unsafe { libc::geteuid() }
}
