//! The engine and the atlas, against closed-form answers.
#![cfg(feature = "vision")]

#[path = "../common/mod.rs"]
mod common;

mod engine;
