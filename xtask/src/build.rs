//! Compiles the crate to wasm, and packs it as one HTML file or as a JavaScript package.

use std::io::{Read, Write};
use std::num::NonZeroU64;

use anyhow::{Context, Result, ensure};
use base64::{Engine, engine::general_purpose::STANDARD as BASE64};
use flate2::{Compression, read::ZlibDecoder, write::GzEncoder};
use lzma_rust2::{LzmaOptions, LzmaWriter};
use sha2::{Digest, Sha256};
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

use crate::function_order;
use crate::tools::{self, WASM_TARGET};

pub const PAGE: &str = "dist/index.html";
const PACKAGE: &str = "dist/npm";
const STYLES: [&str; 6] = ["base", "inputs", "report", "overview", "card", "sheet"];
const FOLDERS_IMPORT: &str = r#"import { filesOf } from "./folders.js";"#;

struct Module {
    package: &'static str,
    profile: &'static str,
    features: &'static str,
    /// The builds of whyplan have the same file name, so in one folder each would make the others stale.
    folder: &'static str,
}

const PAGE_MODULE: Module =
    Module { package: "whyplan", profile: "wasm-small", features: "page", folder: "target/page" };
const ENGINE_MODULE: Module = Module { profile: "wasm", features: "worker", folder: "target/worker", ..PAGE_MODULE };
const CEL_MODULE: Module = Module { package: "cel-module", features: "", ..PAGE_MODULE };
const PACKAGE_MODULE: Module = Module { features: "", folder: "target/npm", ..ENGINE_MODULE };

/// Fills in `index.html`.
pub fn page(shell: &Shell) -> Result<()> {
    let mut main = compile(shell, &PAGE_MODULE)?.no_modules(true)?.generate_output()?;
    let mut engine =
        compile(shell, &ENGINE_MODULE)?.no_modules(true)?.no_modules_global("engine")?.generate_output()?;
    let mut cel = compile(shell, &CEL_MODULE)?.no_modules(true)?.no_modules_global("cel")?.generate_output()?;

    let bindings = [main.js(), engine.js(), cel.js()].concat();
    // The page is one file, so the module takes the place of its import.
    let boot = shell.read_file("www/boot.js")?.replace(FOLDERS_IMPORT, &shell.read_file("www/folders.js")?);
    let styles = STYLES.map(|name| shell.read_file(format!("www/styles/{name}.css")));
    let styles = styles.into_iter().collect::<Result<String, _>>()?;

    let mut catalogue = Vec::new();
    ZlibDecoder::new(&shell.read_binary_file("src/schema/bundled/catalogue.bin")?[..]).read_to_end(&mut catalogue)?;

    let engine = function_order::sorted(&engine.wasm_mut().emit_wasm())?;
    let cel = function_order::sorted(&cel.wasm_mut().emit_wasm())?;

    let mut html = shell.read_file("index.html")?;
    for (placeholder, content) in [
        ("{{script-hashes}}", format!("{} {}", policy_hash(&bindings), policy_hash(&boot))),
        ("{{style-hash}}", policy_hash(&styles)),
        ("/*styles*/", styles),
        ("/*bindings*/", bindings),
        ("/*worker*/", shell.read_file("www/worker.js")?),
        ("/*boot*/", boot),
        ("/*engine*/", BASE64.encode(lzma(&engine, &[])?)),
        // Both hold much of the same libraries.
        ("/*cel*/", BASE64.encode(lzma(&cel, &engine)?)),
        ("/*catalogue*/", BASE64.encode(lzma(&catalogue, &[])?)),
        ("/*wasm*/", BASE64.encode(zlib(&function_order::sorted(&main.wasm_mut().emit_wasm())?)?)),
    ] {
        ensure!(html.contains(placeholder), "index.html lacks {placeholder}");
        html = html.replacen(placeholder, &content, 1);
    }
    shell.write_file(PAGE, &html)?;
    eprintln!("Wrote {PAGE}: {} kB, {} kB gzipped", html.len() / 1000, gzip(html.as_bytes())?.len() / 1000);
    Ok(())
}

/// Writes the engine without the page, with the files of `www/npm` around it.
pub fn package(shell: &Shell) -> Result<()> {
    let mut bindings = compile(shell, &PACKAGE_MODULE)?;
    shell.remove_path(PACKAGE)?;
    let folder = shell.create_dir(PACKAGE)?;
    bindings.out_name("engine").omit_default_module_path(false).web(true)?.generate(&folder)?;

    for file in shell.read_dir("www/npm")?.into_iter().chain(["LICENSE-MIT".into(), "LICENSE-APACHE".into()]) {
        shell.copy_file(file, &folder)?;
    }
    let mut manifest: serde_json::Value = serde_json::from_str(&shell.read_file("www/npm/package.json")?)?;
    manifest["version"] = env!("CARGO_PKG_VERSION").into();
    shell.write_file(folder.join("package.json"), format!("{manifest:#}\n"))?;
    eprintln!("Wrote {PACKAGE}");
    Ok(())
}

pub fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// Zopfli packs a twentieth tighter than zlib itself.
pub fn zlib(bytes: &[u8]) -> Result<Vec<u8>> {
    // Code changes its kind often, so it gains from more blocks than the 15 that suit text.
    const MAX_BLOCKS: u16 = 150;
    const ROUNDS: NonZeroU64 = NonZeroU64::new(5).unwrap();
    let options = zopfli::Options { iteration_count: ROUNDS, maximum_block_splits: MAX_BLOCKS, ..Default::default() };
    let mut packed = Vec::new();
    zopfli::compress(options, zopfli::Format::Zlib, bytes, &mut packed)?;
    Ok(packed)
}

/// A fifth tighter still, but no browser unpacks it. That suits what only the worker needs.
/// The result refers to `known`, and cannot be unpacked without it.
fn lzma(bytes: &[u8], known: &[u8]) -> Result<Vec<u8>> {
    let dict_size = (known.len() + bytes.len()).next_power_of_two() as u32;
    let options = LzmaOptions { dict_size, pb: 0, preset_dict: Some(known.into()), ..LzmaOptions::with_preset(9) };
    // The crate reads a header beside a preset dictionary, but does not write one.
    let header = [&[options.get_props()][..], &dict_size.to_le_bytes(), &(bytes.len() as u64).to_le_bytes()].concat();
    let mut writer = LzmaWriter::new_no_header(header, &options, false)?;
    writer.write_all(bytes)?;
    Ok(writer.finish()?)
}

fn compile(shell: &Shell, &Module { package, profile, features, folder }: &Module) -> Result<Bindgen> {
    tools::wasm_target(shell)?;
    let options = ["--profile", profile, "--features", features, "--target", WASM_TARGET, "--target-dir", folder];
    cmd!(shell, "cargo rustc --package {package} --lib --crate-type cdylib {options...}")
        .run()
        .context("could not compile to wasm")?;
    let file = format!("{folder}/{WASM_TARGET}/{profile}/{}.wasm", package.replace('-', "_"));
    let mut bindings = Bindgen::new();
    bindings.input_path(shell.current_dir().join(file));
    bindings.remove_name_section(true).remove_producers_section(true);
    Ok(bindings)
}

/// Browsers hash an element's text after turning CRLF into LF.
fn policy_hash(source: &str) -> String {
    format!("'sha256-{}'", BASE64.encode(Sha256::digest(source.replace("\r\n", "\n"))))
}
