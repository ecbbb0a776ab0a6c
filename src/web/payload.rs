//! Unpacks what the page carries for its worker: the engine, the catalogue, and the module for CEL.
//!
//! They are packed with LZMA, which no browser unpacks. So `www/worker.js` borrows the page's own module for it.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use lzma_rust2::LzmaReader;
use wasm_bindgen::prelude::*;

/// `known` is what the payload was packed against, or nothing.
#[wasm_bindgen]
pub fn unpack(base64: &str, known: &[u8]) -> Vec<u8> {
    let lzma = BASE64_STANDARD.decode(base64).expect("the page holds it as base64");
    let mut bytes = Vec::new();
    let reader = LzmaReader::new_mem_limit(&lzma[..], u32::MAX, Some(known));
    reader.and_then(|mut it| it.read_to_end(&mut bytes)).expect("the page holds it as LZMA");
    bytes
}
