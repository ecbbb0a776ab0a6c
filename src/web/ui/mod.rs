//! The page. `app` holds all state; the other components show it and send back an `Action`.

mod action;
mod app;
mod browser;
mod engine;
mod input;
mod layout;
mod overlay;
mod prose;
mod report;
mod share;
mod warm_up;
mod welcome;
mod widgets;
mod window_events;

use gloo::utils::document;
use js_sys::Function;

/// `spawn_worker` returns a new `Worker` that has been told to run `start_worker`. `files_of` is in `www/folders.js`.
#[cfg_attr(not(feature = "worker"), wasm_bindgen::prelude::wasm_bindgen)]
#[cfg_attr(feature = "worker", expect(dead_code, reason = "the page's module exports it"))]
pub fn start_page(spawn_worker: Function, files_of: Function) {
    let root = document().get_element_by_id("app").expect("index.html has #app");
    yew::Renderer::<app::App>::with_root_and_props(root, app::Props { spawn_worker, files_of }).render();
}
