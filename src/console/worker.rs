//! Runs LLVM in a child process, which reports its stages and then its result.

use super::stages::{Event, Reporter, Stages};
use super::{Console, crash};
use crate::diagnostic::Result;
use crate::llvm::process::{self, Crash};
use crate::options::Options;
use crate::output::File;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::io::{self, BufReader, Read, Write};
use std::sync::{Arc, Mutex};
use tracing_subscriber::layer::SubscriberExt;

/// What a child can return.
pub trait Reply: Serialize + DeserializeOwned {}

impl<T: Serialize + DeserializeOwned> Reply for T {}

#[derive(Serialize, Deserialize)]
enum Message<T> {
    Stage(Event),
    Done(Result<T>),
}

impl Console {
    /// Runs `work` in a child process. A crash becomes an error, and saves `inputs` and `options`.
    ///
    /// The caller must have no other threads.
    pub fn contain<T: Reply>(
        self,
        inputs: &[File],
        options: &Options,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let mut child = process::fork(|pipe| {
            let pipe = Arc::new(Mutex::new(pipe));
            let events = Arc::clone(&pipe);
            let reporter = Reporter(move |event| send(&events, &Message::<()>::Stage(event)));
            let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(reporter));
            send(&pipe, &Message::Done(work()));
        })?;
        let mut stages = Stages::new(&options.name);
        let mut pipe = BufReader::new(&mut child.pipe);
        let result = loop {
            stages.show_progress();
            if pipe.buffer().is_empty() && !process::is_ready(pipe.get_ref(), 200) {
                continue;
            }
            match receive(&mut pipe) {
                Some(Message::Stage(event)) => stages.record(event),
                Some(Message::Done(result)) => break Some(result),
                None => break None,
            }
        };
        let crash = child.wait()?;
        if self.timings {
            stages.print_timings();
        }
        match (result, crash) {
            (Some(result), _) => result,
            (None, crash) => {
                let crash =
                    crash.unwrap_or(Crash { reason: "the process exited early".into(), thread: None });
                Err(crash::report(&crash, stages.current(crash.thread), inputs, options))
            }
        }
    }
}

fn send<T: Serialize>(pipe: &Mutex<io::PipeWriter>, message: &Message<T>) {
    let bytes = postcard::to_stdvec(message).expect("a reply is plain data");
    let mut pipe = pipe.lock().expect("a panic ends the child");
    // With the parent gone, there is nobody to tell.
    let _ = pipe.write_all(&bytes.len().to_ne_bytes()).and_then(|()| pipe.write_all(&bytes));
}

fn receive<T: Reply>(pipe: &mut impl Read) -> Option<Message<T>> {
    let mut length = [0; size_of::<usize>()];
    pipe.read_exact(&mut length).ok()?;
    let mut bytes = Vec::new();
    pipe.take(usize::from_ne_bytes(length) as u64).read_to_end(&mut bytes).ok()?;
    postcard::from_bytes(&bytes).ok()
}
