//! `sqlx::migrate!` cannot tell cargo about a migration that has just been added.

fn main() {
    println!("cargo::rerun-if-changed=../../migrations");
}
