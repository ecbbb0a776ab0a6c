//! In the page the CEL machine is a wasm module of its own, `xtask/cel`, which is unpacked at the first rule.

use std::sync::Once;

use wasm_bindgen::prelude::*;

use super::protocol::{Input, Read, Verdict};

#[wasm_bindgen]
extern "C" {
    /// `www/worker.js` defines these two.
    #[wasm_bindgen(js_name = startCel)]
    fn start();
    #[wasm_bindgen(js_name = askCel)]
    fn ask(rule: &str, inputs: Option<String>) -> String;
}

fn answer<T: serde::de::DeserializeOwned>(rule: &str, inputs: Option<String>) -> Option<T> {
    static STARTED: Once = Once::new();
    STARTED.call_once(start);
    serde_json::from_str(&ask(rule, inputs)).ok()
}

pub fn reads(rule: &str) -> Option<Vec<Read>> {
    answer(rule, None)
}

pub fn evaluate(rule: &str, inputs: &[Input]) -> Verdict {
    serde_json::to_string(inputs).ok().and_then(|inputs| answer(rule, Some(inputs))).unwrap_or(Verdict::Undecided)
}
