//! `shaderlens filter`.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> crate::Result {
    Err("not built yet".into())
}
