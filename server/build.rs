//! Compiles the islands for the browser, and lists them and the style sheet for embedding.

use std::fmt::Write as _;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

const WASM_TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    for input in ["../app", "../style", "../assets/web", "../Cargo.lock", "../Cargo.toml"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let style = ["base", "parts", "pages", "map", "arena"]
        .map(|name| fs::read(format!("../style/{name}.css")));
    let mut assets = vec![
        ("style.css", "text/css", style.into_iter().collect::<Result<Vec<_>, _>>()?.concat()),
        ("icon.svg", "image/svg+xml", fs::read("../assets/web/icon.svg")?),
    ];

    let has_islands = has_wasm_target()?;
    if has_islands {
        build_islands(&out)?;
        assets.extend([
            ("boot.js", "text/javascript", fs::read("../assets/web/boot.js")?),
            ("app.js", "text/javascript", fs::read(out.join("islands/app.js"))?),
            ("app_bg.wasm", "application/wasm", fs::read(out.join("islands/app_bg.wasm"))?),
        ]);
    } else {
        println!(
            "cargo::warning=The {WASM_TARGET} target is missing, so the dashboard will have no \
             live parts. Use scripts/run, or: rustup target add {WASM_TARGET}"
        );
    }
    write_table(&out, &assets)?;

    // libtest can only report a test as skipped if that is known when it is compiled.
    set_cfg("has_islands", has_islands);
    set_cfg("has_real_data", is_set("BLOCKDECK_REAL_DATA"));
    set_cfg("has_browser", is_set("BLOCKDECK_CHROMEDRIVER") && has_islands);
    set_cfg("has_axe", is_set("BLOCKDECK_AXE"));
    set_cfg("has_promtool", is_set("BLOCKDECK_PROMTOOL"));
    set_cfg("has_ntfy", is_set("BLOCKDECK_NTFY"));
    set_cfg("has_faketime", which::which("faketime").is_ok());
    set_cfg("has_nginx", which::which("nginx").is_ok());
    set_cfg("has_programs", ["vim", "htop", "lynx"].iter().all(|it| which::which(it).is_ok()));
    Ok(())
}

fn is_set(variable: &str) -> bool {
    println!("cargo::rerun-if-env-changed={variable}");
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

fn set_cfg(name: &str, is_on: bool) {
    println!("cargo::rustc-check-cfg=cfg({name})");
    if is_on {
        println!("cargo::rustc-cfg={name}");
    }
}

fn has_wasm_target() -> Result<bool> {
    let sysroot = Command::new(env::var("RUSTC")?).args(["--print", "sysroot"]).output()?.stdout;
    let targets = Path::new(String::from_utf8(sysroot)?.trim()).join("lib/rustlib");
    let is_installed = targets.join(WASM_TARGET).is_dir();
    if !is_installed {
        println!("cargo::rerun-if-changed={}", targets.display());
    }
    Ok(is_installed)
}

fn build_islands(out: &Path) -> Result<()> {
    // A folder of its own, since this build holds the lock on the outer one. It is beside `debug`
    // and `release`, so that they and clippy share it.
    let target_dir = out.ancestors().nth(4).context("OUT_DIR is too short")?.join("islands");
    let status = Command::new(env::var("CARGO")?)
        .args(["rustc", "--package", "blockdeck-app", "--crate-type", "cdylib"])
        .args(["--profile", "wasm", "--target", WASM_TARGET, "--target-dir"])
        .arg(&target_dir)
        // These are meant for the host's build.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(status.success(), "the islands did not compile for {WASM_TARGET}");

    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(target_dir.join(WASM_TARGET).join("wasm/blockdeck_app.wasm"))
        .out_name("app")
        .web(true)?
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(out.join("islands"))
}

/// Writes `assets.rs`, which `web/assets.rs` includes.
fn write_table(out: &Path, assets: &[(&str, &str, Vec<u8>)]) -> Result<()> {
    let mut hash = Sha256::new();
    let mut rows = String::new();
    for (name, media_type, bytes) in assets {
        let (plain, gzip) = (out.join(name), out.join(format!("{name}.gz")));
        // Zopfli's gzip is 5% smaller than zlib's best. Further iterations add little.
        let options =
            zopfli::Options { iteration_count: NonZero::<u64>::MIN, ..Default::default() };
        zopfli::compress(options, zopfli::Format::Gzip, &bytes[..], fs::File::create(&gzip)?)?;
        fs::write(&plain, bytes)?;
        hash.update(bytes);
        write!(rows, "Asset {{ name: {name:?}, media_type: {media_type:?}, ")?;
        writeln!(rows, "plain: include_bytes!({plain:?}), gzip: include_bytes!({gzip:?}) }},")?;
    }
    let path = format!("/assets/{}", hex::encode(&hash.finalize()[..6]));
    let table =
        format!("pub const PATH: &str = {path:?};\nstatic ASSETS: &[Asset] = &[\n{rows}];\n");
    Ok(fs::write(out.join("assets.rs"), table)?)
}
