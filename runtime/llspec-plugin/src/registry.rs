//! Steps by name.

use crate::{Builder, Term, abi, host};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Mutex;

/// A step's result.
pub type Result<T> = std::result::Result<T, Stop>;

/// Why a step has no result.
#[derive(Clone, Debug)]
pub enum Stop {
    /// The call stays as it is.
    Decline,
    /// A term is not what the step takes. The text says what it does take.
    Mismatch(Term, String),
    /// llspec stops with this message.
    Fail(String),
}

impl Stop {
    /// Ends the step with an error, from where it cannot return one.
    pub fn exit(self) -> ! {
        match self {
            Self::Decline => host::fail(None, "needs a constant where it got a value that is not one"),
            Self::Mismatch(term, expected) => host::fail(Some(term), &expected),
            Self::Fail(message) => host::fail(None, &format!("failed: {message}")),
        }
    }
}

type Register = fn(&mut Registry);

/// What the attributes asked to have run, and whether the user wrote it.
static ENLISTED: Mutex<Vec<(bool, Register)>> = Mutex::new(Vec::new());

#[doc(hidden)]
pub fn enlist(by_hand: bool, register: Register) {
    ENLISTED.lock().expect("nothing panics while loading").push((by_hand, register));
}

/// Where a plugin adds steps that take and return terms. A [`register`](crate::register) function gets it.
pub struct Registry(HashMap<String, PrimStep>);

/// The code of a primitive step.
pub type PrimStep = Rc<dyn Fn(&[Term]) -> Result<Term>>;

impl Registry {
    pub(crate) fn fill() {
        let (mut registry, mut enlisted) =
            (Self(HashMap::new()), ENLISTED.lock().expect("nothing panics while loading"));
        enlisted.sort_by_key(|&(by_hand, _)| by_hand);
        enlisted.iter().for_each(|(_, register)| register(&mut registry));
    }

    /// A primitive step of this plugin: one with the attribute, or one that is already registered by hand.
    pub fn find(&self, name: &str) -> Option<PrimStep> {
        self.0.get(name).cloned()
    }

    /// Adds a step that turns the arguments of a call to `name` into a constant.
    pub fn register_prim_step(
        &mut self,
        name: &str,
        arity: u32,
        f: impl Fn(&[Term]) -> Result<Term> + 'static,
    ) {
        let f = Rc::new(f);
        self.0.insert(name.into(), f.clone());
        host::add(abi::PRIM_STEP, name, arity, move |_, arguments| f(arguments));
    }

    /// Adds a step that sees the variant, and builds IR in place of a call to `name`.
    pub fn register_tactic(
        &mut self,
        name: &str,
        arity: u32,
        f: impl Fn(&mut Builder, &[Term]) -> Result<Term> + 'static,
    ) {
        host::add(abi::TACTIC, name, arity, move |variant, arguments| {
            f(&mut Builder::new(variant), arguments)
        });
    }
}
