//! Runs the user's code in a child process, once for each distinct question.

use super::term::Reply;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::dynamic::child::{self, Limits};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, OnceLock};

const SECONDS: &str = "LLSPEC_EVAL_SECONDS";
const MEMORY: &str = "LLSPEC_EVAL_MIB";

/// The limits on one call, from the environment.
pub fn limits() -> Result<Limits> {
    let read = |name, default| match std::env::var(name).unwrap_or_default().trim() {
        "" => Ok(default),
        text => text.parse().map(NonZeroU32::get).map_err(|_| {
            Diagnostic::new(format!("{name} is `{text}`, which is not a whole number above 0")).usage()
        }),
    };
    Ok(Limits { seconds: read(SECONDS, 10)?, memory: read(MEMORY, 2048)? })
}

/// How to raise the limit on memory.
pub fn memory_help(limits: Limits) -> String {
    format!(
        "a call gets {} MiB of memory, which {MEMORY} sets, and {} MiB of stack",
        limits.memory,
        child::STACK
    )
}

/// Runs `work` in a child. A failure is worded as for [`Reply::Refuse`].
pub fn run<T: Serialize + DeserializeOwned>(
    limits: Limits,
    work: impl FnOnce() -> T + Send,
) -> std::result::Result<T, (String, Option<String>)> {
    match child::run(limits, || encode(&work())) {
        Ok(Ok(answer)) => {
            postcard::from_bytes(&answer).map_err(|error| (format!("damaged its answer: {error}"), None))
        }
        Ok(Err(reason)) if reason == "out of time" => Err((
            format!("did not finish in {} s", limits.seconds),
            Some(format!("if it is only slow, set {SECONDS} to a higher limit")),
        )),
        Ok(Err(reason)) => {
            let exhausted = ["abort", "stack", "memory"].iter().any(|word| reason.contains(word));
            Err((format!("crashed: {reason}"), exhausted.then(|| memory_help(limits))))
        }
        Err(error) => Err((format!("could not be started: {error}"), None)),
    }
}

/// Runs `work` in a child, where [`answer`] may cut it short.
pub fn reply(limits: Limits, work: impl FnOnce() -> Reply + Send) -> Reply {
    run(limits, work).unwrap_or_else(|(message, help)| Reply::Refuse { message, help })
}

/// In a child: ends it with this reply.
pub fn answer(reply: Reply) -> ! {
    child::finish(&encode(&reply))
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data")
}

/// Values by the hash of what decides them. A thread that asks for one in the making waits for it.
pub struct Memo<T>(Mutex<HashMap<blake3::Hash, Arc<OnceLock<T>>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    pub fn get(&self, key: blake3::Hash, make: impl FnOnce() -> T) -> T {
        let cell = self.0.lock().expect("nothing panics with the lock").entry(key).or_default().clone();
        cell.get_or_init(make).clone()
    }
}
