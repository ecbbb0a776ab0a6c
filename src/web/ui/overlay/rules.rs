//! The list of rules, and the page of one.

use yew::prelude::*;

use super::Sheet;
use crate::rules::PAGES;
use crate::web::ui::action::{Action, Dispatch};
use crate::web::ui::prose;

pub fn list(dispatch: &Dispatch) -> Html {
    let entry = |id: &str, page: &str| {
        // A page opens with its title, and then says in one paragraph what the rule is about.
        let lead = page.split("\n\n").nth(1).unwrap_or_default();
        html! {
            <li>
                <button class="quiet" onclick={dispatch.on_click(Action::Open(Sheet::Rule(id.into())))}>{id}</button>
                <p>{prose::inline(lead)}</p>
            </li>
        }
    };
    html! {
        <>
            <h2>{"What whyplan can explain"}</h2>
            <ul class="rule-list">{for PAGES.iter().map(|(id, page)| entry(id, page))}</ul>
        </>
    }
}

pub fn page(id: &str) -> Html {
    html! { <div class="rule-page">{prose::page(crate::explain(id).unwrap_or_default())}</div> }
}
