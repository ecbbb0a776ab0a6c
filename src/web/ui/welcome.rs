//! The start screen.

use yew::prelude::*;

use super::action::{Action, Dispatch};
use super::input::Examples;
use super::overlay::Sheet;
use super::widgets::{quiet_button, snippet};
use crate::rules::PAGES;

/// What each input is for, and the command that gives it.
const COMMANDS: [(&str, &str); 4] = [
    ("A JSON plan hides no value", "terraform plan -out=plan.tfplan\nterraform show -json plan.tfplan > plan.json"),
    ("The CRDs say what the server accepts", "kubectl get crd -o yaml > crds.yaml"),
    ("A live object says who changed it", "kubectl get KIND NAME -o yaml --show-managed-fields"),
    ("The versions make the advice exact", "terraform version"),
];

pub fn screen(dispatch: &Dispatch, on_chosen: Callback<()>) -> Html {
    let command = |(purpose, command): &(&str, &str)| html! { <li><p>{*purpose}</p>{snippet(command, "command")}</li> };
    html! {
        <div class="welcome">
            <h2>{"Why does Terraform want to do that?"}</h2>
            <p class="lead">
                {"Paste a plan or an error, and get the cause, the evidence and a fix for your Kubernetes resources. \
                  Paste or drop CRDs, .tf files or a folder anywhere, too."}
            </p>
            <Examples compact=false {on_chosen} />
            <h3 class="caption">{"For a surer answer"}</h3>
            <ul class="commands">{for COMMANDS.iter().map(command)}</ul>
            {quiet_button(&format!("Browse the {} rules", PAGES.len()), dispatch.on_click(Action::Open(Sheet::Rules)))}
        </div>
    }
}
