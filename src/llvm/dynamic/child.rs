//! A child process that runs the user's code under limits. It never calls LLVM, whose locks another thread
//! may have held at the fork.

use crate::llvm::process;
use std::ffi::c_int;
use std::io::{self, PipeWriter, Read, Write};
use std::sync::OnceLock;
use std::thread;

/// The size of a child's stack, in MiB.
pub const STACK: usize = 256;

/// In a child, the way to its parent.
static PIPE: OnceLock<PipeWriter> = OnceLock::new();

/// What one child may use.
#[derive(Clone, Copy)]
pub struct Limits {
    /// CPU time.
    pub seconds: u32,
    /// Memory, in MiB, on top of the stack.
    pub memory: u32,
}

/// Runs `work` in a child, and returns its answer or the reason that there is none.
pub fn run(limits: Limits, work: impl FnOnce() -> Vec<u8> + Send) -> io::Result<Result<Vec<u8>, String>> {
    let fork = move || {
        let mut child = process::fork(|pipe| {
            PIPE.get_or_init(|| pipe);
            restrict(limits);
            finish(&work())
        })?;
        let mut answer = Vec::new();
        child.pipe.read_to_end(&mut answer)?;
        Ok(match child.wait()? {
            Some(crash) => Err(crash.reason),
            None if answer.is_empty() => Err("it ended the process".into()),
            None => Ok(answer),
        })
    };
    // A child runs on the stack of the thread that forks it.
    thread::scope(|scope| {
        let forker = thread::Builder::new().stack_size(STACK << 20).spawn_scoped(scope, fork)?;
        forker.join().expect("forking does not panic")
    })
}

/// Whether this process is such a child.
pub(super) fn is_inside() -> bool {
    PIPE.get().is_some()
}

/// In a child: answers at once, from any depth.
pub fn finish(answer: &[u8]) -> ! {
    let failed = PIPE.get().expect("only a child answers").write_all(answer).is_err();
    // SAFETY: a null stream flushes all of C's, and `_exit` runs none of the parent's exit handlers.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::_exit(failed.into())
    }
}

fn restrict(limits: Limits) {
    extern "C" fn out_of_time(_: c_int) {
        // SAFETY: it is async-signal-safe.
        unsafe { libc::raise(libc::SIGALRM) };
    }
    // The limit is on address space, much of which is the parent's. Only Linux says how much, or enforces it.
    let statm = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
    let pages = statm.split(' ').next().and_then(|pages| pages.parse::<u64>().ok());
    // SAFETY: these change only this process, and the handler is async-signal-safe.
    unsafe {
        let lower = |resource, soft: u64| {
            let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            libc::getrlimit(resource, &mut limit);
            limit.rlim_cur = limit.rlim_cur.min(soft);
            libc::setrlimit(resource, &limit);
        };
        if let Some(pages) = pages {
            lower(
                libc::RLIMIT_AS,
                pages * libc::sysconf(libc::_SC_PAGESIZE) as u64 + (u64::from(limits.memory) << 20),
            );
        }
        lower(libc::RLIMIT_CPU, limits.seconds.into());
        libc::signal(libc::SIGXCPU, out_of_time as *const () as usize);
        // A plugin that waits for ever uses no CPU time.
        libc::alarm(limits.seconds.saturating_mul(6).saturating_add(120));
        // What a plugin prints must not mix with llspec's own output.
        libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO);
    }
}

/// The `errno` that `work` leaves, which is neither `EDOM` nor `ERANGE` unless it set that.
pub fn errno_after(work: impl FnOnce()) -> io::Error {
    if matches!(io::Error::last_os_error().raw_os_error(), Some(libc::EDOM | libc::ERANGE)) {
        // SAFETY: no descriptor is negative, so this only sets another error.
        unsafe { libc::close(-1) };
    }
    work();
    io::Error::last_os_error()
}
