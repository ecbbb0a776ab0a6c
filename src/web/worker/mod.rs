//! Runs the engine off the page's thread.

mod crds;
mod session;
mod share;
mod source;
mod view;
mod warm_up;

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::model::queue::Ticket;
use super::protocol::{Reply, Request, Ticketed};
use session::Session;

/// A panic traps out of the listener, and the page sees it as the worker's `error` event.
#[cfg_attr(feature = "worker", wasm_bindgen)]
#[cfg_attr(not(feature = "worker"), expect(dead_code, reason = "the worker's module exports it"))]
pub fn start_worker() {
    let mut session = Session::default();
    let was_asked = Rc::new(Cell::new(false));
    warm_up::start(was_asked.clone());
    EventListener::new(&scope(), "message", move |event| {
        was_asked.set(true);
        let request = serde_wasm_bindgen::from_value(event.unchecked_ref::<MessageEvent>().data());
        let (ticket, request): Ticketed<Request> = request.expect("the page sends requests");
        let reply = session.answer(request, &|step| send(ticket, Reply::Progress(step)));
        send(ticket, reply.unwrap_or_else(Reply::Refused));
    })
    .forget();
}

fn send(ticket: Ticket, reply: Reply) {
    let message = serde_wasm_bindgen::to_value(&(ticket, reply)).expect("a reply is plain data");
    scope().post_message(&message).expect("a reply can be cloned");
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
