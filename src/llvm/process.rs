//! A child process, which is the only thing that contains a crash in LLVM.

use std::ffi::{CStr, c_char, c_int};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicI32, Ordering};

/// The signals that a child names itself, so that its parent learns the thread too.
const SIGNALS: [(c_int, &str); 7] = [
    (libc::SIGSEGV, "segmentation fault or stack overflow"),
    (libc::SIGBUS, "bus error"),
    (libc::SIGILL, "illegal instruction"),
    (libc::SIGFPE, "arithmetic fault"),
    (libc::SIGTRAP, "trap"),
    (libc::SIGABRT, "aborted"),
    (libc::SIGALRM, "out of time"),
];

/// In a child, the descriptor for its last words. The first thread to fail takes it.
static LAST_WORDS: AtomicI32 = AtomicI32::new(-1);

/// A running copy of this process.
pub struct Child {
    /// What it writes.
    pub pipe: PipeReader,
    last_words: PipeReader,
    id: libc::pid_t,
}

/// How a child ended, when its work did not return.
#[derive(Debug)]
pub struct Crash {
    /// The signal, LLVM's fatal error or the panic.
    pub reason: String,
    /// The [`thread`] that failed. A process that is killed cannot tell.
    pub thread: Option<usize>,
}

/// Runs `work` in a copy of this process.
///
/// Only the calling thread is copied, so `work` must need no lock that another thread may hold.
pub fn fork(work: impl FnOnce(PipeWriter)) -> io::Result<Child> {
    let (pipe, to_pipe) = io::pipe()?;
    let (last_words, to_last_words) = io::pipe()?;
    io::stdout().flush()?;
    // SAFETY: the child never returns to the caller, so nothing that the parent owns is dropped twice.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => {
            drop((pipe, last_words));
            LAST_WORDS.store(to_last_words.as_raw_fd(), Ordering::SeqCst);
            catch_failures();
            work(to_pipe);
            // SAFETY: a null stream flushes all of C's, and `_exit` runs none of the parent's exit handlers.
            unsafe {
                libc::fflush(std::ptr::null_mut());
                libc::_exit(0)
            }
        }
        id => Ok(Child { pipe, last_words, id }),
    }
}

impl Child {
    /// Waits for the end, and tells whether it was a crash. Read the pipe first.
    pub fn wait(mut self) -> io::Result<Option<Crash>> {
        drop(self.pipe);
        let mut words = Vec::new();
        self.last_words.read_to_end(&mut words)?;
        let mut status = 0;
        // SAFETY: `status` is writable, and the process is a child that nothing else waits for.
        if unsafe { libc::waitpid(self.id, &mut status, 0) } < 0 {
            return Err(io::Error::last_os_error());
        }
        let status = ExitStatus::from_raw(status);
        Ok(match words.split_first_chunk() {
            Some((thread, reason)) => Some(Crash {
                reason: String::from_utf8_lossy(reason).trim().into(),
                thread: Some(usize::from_ne_bytes(*thread)),
            }),
            None if status.success() => None,
            None if status.signal() == Some(libc::SIGKILL) => {
                Some(Crash { reason: "killed, probably for lack of memory".into(), thread: None })
            }
            None => Some(Crash { reason: status.to_string(), thread: None }),
        })
    }
}

/// Waits at most this long until a read would not block, and tells whether that is so.
pub fn is_ready(pipe: &PipeReader, milliseconds: i32) -> bool {
    let mut request = libc::pollfd { fd: pipe.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    // SAFETY: there is one request.
    unsafe { libc::poll(&mut request, 1, milliseconds) != 0 }
}

/// A number for the calling thread.
pub fn thread() -> usize {
    // SAFETY: it always succeeds, in a signal handler too.
    unsafe { libc::pthread_self() as usize }
}

/// Sends every kind of failure to [`die`].
fn catch_failures() {
    extern "C" fn on_signal(signal: c_int) {
        die(SIGNALS.iter().find(|known| known.0 == signal).map_or("signal", |known| known.1).as_bytes())
    }
    extern "C" fn on_fatal_error(reason: *const c_char) {
        // SAFETY: LLVM passes a terminated string.
        die(unsafe { CStr::from_ptr(reason) }.to_bytes())
    }
    std::panic::set_hook(Box::new(|panic| {
        if std::env::var_os("RUST_BACKTRACE").is_some() {
            eprintln!("{}", std::backtrace::Backtrace::capture());
        }
        let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
        die(format!("{}{place}", panic.payload_as_str().unwrap_or("internal error")).as_bytes())
    }));
    // SAFETY: zeros are a valid `sigaction`, and the handler makes only async-signal-safe calls. It runs
    // on the alternate stack that std gives each thread, so it survives a stack overflow.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_signal as *const () as usize;
        action.sa_flags = libc::SA_ONSTACK;
        for (signal, _) in SIGNALS {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
        llvm_sys::error_handling::LLVMInstallFatalErrorHandler(Some(on_fatal_error));
        // A build tool that kills llspec must not leave the child running.
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
    }
}

/// Tells the parent which thread failed and why, and exits.
fn die(reason: &[u8]) -> ! {
    let descriptor = LAST_WORDS.swap(-1, Ordering::SeqCst);
    // SAFETY: these calls are async-signal-safe, and each buffer goes with its own length.
    unsafe {
        if descriptor < 0 {
            // Another thread is reporting, and will end the process.
            libc::sleep(1);
        }
        // The parent reads this pipe last, so the words must fit in its buffer.
        for bytes in [&thread().to_ne_bytes(), &reason[..reason.len().min(4000)]] {
            libc::write(descriptor, bytes.as_ptr().cast(), bytes.len());
        }
        libc::_exit(1)
    }
}
