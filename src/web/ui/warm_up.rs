//! Draws the worker's example once, unseen, and sorts its plan. The browser then has compiled that code and loaded its
//! fonts before the first paste.

use std::hint::black_box;
use std::rc::Rc;

use gloo::utils::{body, document};
use yew::prelude::*;

use super::layout::{Answer, Layout, Screen};
use crate::web::model::sorting;
use crate::web::protocol::{InputFile, Inputs, Progress, View};

const PLAN: &str = include_str!("../../../www/examples/replaced/plan.txt");

#[derive(PartialEq, Properties)]
pub struct Props {
    pub view: Rc<View>,
}

#[component]
pub fn WarmUp(Props { view }: &Props) -> Html {
    let host = use_memo((), |()| document().create_element("div").expect("a valid name"));
    let is_done = use_state(|| false);
    let finish = is_done.setter();
    use_effect_with(host.clone(), move |host| {
        // It leaves the document within the same task, so nothing paints or announces it.
        body().append_child(host).expect("the body takes a div");
        host.scroll_height();
        host.remove();
        black_box(sorting::sort(PLAN));
        finish.set(true);
    });
    if *is_done {
        return Html::default();
    }
    let inputs = Inputs {
        plan: Some(InputFile::new("plan", "~ resource")),
        crds: vec![InputFile::attached("crds", "")],
        ..Inputs::default()
    };
    let screen =
        Screen { inputs, answer: Answer::Report(view.clone()), step: Some(Progress::Starting), ..Screen::default() };
    create_portal(html! { <Layout {screen} /> }, (*host).clone())
}
