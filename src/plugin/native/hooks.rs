//! What checked code calls. A hook that objects ends the child process with its reply.

use super::window::{self, Window};
use crate::llvm::dynamic::child::Limits;
use crate::plugin::contain::{self, answer};
use crate::plugin::term::{Global, Object, Reply, TABLE_LIMIT};
use std::cell::RefCell;

/// Up to here, an address is null or stands for an empty allocation, and is the same anywhere.
pub const NOWHERE: u64 = 4096;
pub const PURE: &str =
    "code that runs at build time may use only its arguments, constants and its own memory";

/// What the hooks know of the run in progress.
pub struct State {
    /// The start of each message: the step's, or none if the function is the subject.
    subject: &'static str,
    limits: Limits,
    stops: Vec<String>,
    /// The name of each global that may not be touched.
    variables: Vec<Option<String>>,
    pub image: usize,
    pub windows: Vec<Window>,
    /// Heap blocks that are not yet freed.
    pub blocks: i64,
}

thread_local! {
    static STATE: RefCell<Option<State>> = const { RefCell::new(None) };
}

/// Gets ready for this process's runs.
pub fn begin(subject: &'static str, stops: &[String], globals: &[Global], limits: Limits) {
    let name = |global: &Global| if let Global::Variable(name) = global { Some(name.clone()) } else { None };
    STATE.with_borrow_mut(|state| {
        state.get_or_insert_with(|| {
            let (stops, variables) = (stops.to_vec(), globals.iter().map(name).collect());
            State { subject, limits, stops, variables, image: 0, windows: Vec::new(), blocks: 0 }
        });
    });
}

pub fn with<T>(hook: impl FnOnce(&mut State) -> T) -> T {
    STATE.with_borrow_mut(|state| hook(state.as_mut().expect("a run is in progress")))
}

impl State {
    pub fn refuse(&self, message: &str, help: &str) -> ! {
        answer(Reply::refuse(format!("{}{message}", self.subject), Some(help)))
    }

    /// The window that a made-up address is in, and the offset there.
    fn window(&self, address: u64) -> Option<(usize, i64)> {
        match window::decode(address, self.image)? {
            (Object::Memory(index), offset) => (index < self.windows.len()).then_some((index, offset)),
            (Object::Global(index), _) => {
                let name = self.variables.get(index)?.as_ref()?;
                self.refuse(
                    &format!("touches `{name}`, a global that is mutable or defined elsewhere"),
                    "make it a constant of this input, or pass its value as an argument",
                )
            }
        }
    }

    fn access(&mut self, address: u64, size: u64, write: bool) -> u64 {
        let Some((index, offset)) = (size > 0).then(|| self.window(address)).flatten() else {
            return address;
        };
        let window = &mut self.windows[index];
        match window.range(offset, size) {
            Some(range) if write => window.write(range) as u64,
            // A value that it has not written is an argument that is not constant.
            Some(range) => window.read(range).unwrap_or_else(|| answer(Reply::Decline)) as u64,
            None if !write => answer(Reply::Decline),
            None => self.refuse(
                &format!("writes at offset {offset} of an argument, which is out of bounds"),
                &format!("a table must fit its array, and in {} MiB", TABLE_LIMIT >> 20),
            ),
        }
    }

    /// For a use that a window cannot stand in for.
    fn expect_own(&self, address: u64) {
        if self.window(address).is_some() {
            answer(Reply::Decline);
        }
    }
}

/// The functions that `prelude.ll` declares, with their addresses.
pub fn addresses() -> [(&'static str, u64); 8] {
    extern "C" fn read(address: u64, size: u64) -> u64 {
        with(|state| state.access(address, size, false))
    }
    extern "C" fn write(address: u64, size: u64) -> u64 {
        with(|state| state.access(address, size, true))
    }
    extern "C" fn foreign(address: u64, _: u64) -> u64 {
        with(|state| state.expect_own(address));
        address
    }
    extern "C" fn compare(a: u64, b: u64) {
        if a >> 32 != b >> 32 {
            with(|state| {
                let mut windows = [a, b].into_iter().filter_map(|address| state.window(address));
                if windows.any(|(index, _)| !state.windows[index].is_variable) {
                    answer(Reply::Decline);
                }
            });
        }
    }
    extern "C" fn address(address: u64) {
        if address > NOWHERE {
            with(|state| {
                state.expect_own(address);
                state.refuse(
                    "computes with an address, which will differ at run time",
                    "use an index or a difference of pointers",
                )
            });
        }
    }
    extern "C" fn stop(index: usize) {
        with(|state| state.refuse(&state.stops[index], PURE));
    }
    extern "C" fn allocated(block: u64) {
        with(|state| match block {
            0 => state.refuse("runs out of memory", &contain::memory_help(state.limits)),
            _ => state.blocks += 1,
        });
    }
    extern "C" fn freed(block: u64) {
        with(|state| {
            state.expect_own(block);
            state.blocks -= i64::from(block != 0);
        });
    }
    macro_rules! table {
        ($($hook:ident)*) => { [$((stringify!($hook), $hook as *const () as u64)),*] };
    }
    table!(read write foreign compare address stop allocated freed)
}
