//! Every test that runs llspec as its users do. One binary, so that it links once.

mod cargo;
mod cc;
mod chacha20;
mod cli;
mod docs;
mod fixtures;
mod gallery;
mod meaning;
mod platforms;
mod plugins;
mod support;
mod tools;
mod variants;
mod views;
