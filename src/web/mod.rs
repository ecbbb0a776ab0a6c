//! The engine in a browser: the page with its worker, or a JavaScript export without either.
//!
//! The page and the worker each run a wasm module of this crate, and talk through `protocol`. Inputs and the whole
//! report stay on the worker's side, so the page's work does not grow with the plan.

#[cfg(all(target_arch = "wasm32", not(feature = "page")))]
mod javascript;
#[cfg(any(feature = "page", test))]
mod model;
#[cfg(all(feature = "page", not(feature = "worker")))]
mod payload;
#[cfg(feature = "page")]
mod protocol;
#[cfg(target_arch = "wasm32")]
mod strings;
#[cfg(feature = "page")]
mod ui;
#[cfg(feature = "page")]
mod worker;
