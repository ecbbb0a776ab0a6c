//! Browsers compile wasm as it is first run, which would make the first paste several times slower. So an example
//! takes the way of a paste while the user is still copying theirs.

use std::cell::Cell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;

use super::{send, view};
use crate::web::model::queue::Ticket;
use crate::web::protocol::Reply;
use crate::{Analyzer, Options};

const PLAN: &str = include_str!("../../../www/examples/replaced/plan.txt");
const CRD: &str = include_str!("../../../www/examples/replaced/crd.yaml");
/// Browsers optimise only the code that has run for a while, so the readers get about 150 kB in each round.
const ROUNDS: u32 = 10;
const CRD_COPIES: usize = 40;
const SENTENCES: usize = 12;
/// The tickets of requests start at 1.
const NO_TICKET: Ticket = 0;

/// Each round is a task of its own, so that a request waits for one at most, and then ends them.
pub fn start(was_asked: Rc<Cell<bool>>) {
    go_on(0, was_asked);
}

fn go_on(round: u32, was_asked: Rc<Cell<bool>>) {
    let work = move || {
        if round < ROUNDS && !was_asked.get() {
            explain_example(round);
            go_on(round + 1, was_asked);
        }
    };
    Timeout::new(0, work).forget();
}

fn explain_example(round: u32) {
    // Real CRDs are mostly descriptions, in both of YAML's styles.
    let prose = "    Says what this field is for, and which values the operator takes.\n".repeat(SENTENCES);
    let crds = format!("---\n{CRD}  description: |\n{prose}status:\n  description:\n{prose}").repeat(CRD_COPIES);
    let mut analyzer = Analyzer::new();
    analyzer.add_crds("", &crds);
    let explain =
        |paste| view::select(&analyzer.analyze(paste, &Options::default()).expect("it is valid"), &Default::default());
    let [_, view] = ["", PLAN].map(explain);
    if round == 0 {
        send(NO_TICKET, Reply::WarmUp(view.into()));
    }
}
