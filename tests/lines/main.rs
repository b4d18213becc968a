//! Lines in pictures whose truth is known in closed form.
#![cfg(all(feature = "lines", feature = "cli"))]

mod command;
#[path = "../common/mod.rs"]
mod common;
mod drawing;
mod finding;
mod methods;
