//! Joins a change to its live object.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::Object;
use crate::plan::LiveObject;
use crate::provider::{Family, Namespace};
use crate::value::{Path, Text};

/// If more objects than this share a value, it names none of them.
const MAX_CANDIDATES: usize = 50;

/// The positions of live objects, by a name or a value of theirs.
type Positions = HashMap<Text, Vec<usize>>;

pub(crate) struct LiveIndex<'a> {
    all: &'a [LiveObject],
    /// Of two copies of an object, only the later is in these.
    by_name: Positions,
    by_field: RefCell<HashMap<Path, Rc<Positions>>>,
}

impl<'a> LiveIndex<'a> {
    pub fn of(all: &'a [LiveObject]) -> Self {
        let mut by_name = Positions::new();
        for (position, live) in all.iter().enumerate() {
            let namesakes = by_name.entry(live.name().into()).or_default();
            namesakes.retain(|other| (all[*other].kind(), all[*other].namespace()) != (live.kind(), live.namespace()));
            namesakes.push(position);
        }
        Self { all, by_name, by_field: RefCell::default() }
    }

    fn by_value_at(&self, path: &Path) -> Rc<Positions> {
        let index = || {
            let mut by_value = Positions::new();
            for &position in self.by_name.values().flatten() {
                let value = self.all[position].value.at(path).scalar();
                value.into_iter().for_each(|value| by_value.entry(value.into()).or_default().push(position));
            }
            Rc::new(by_value)
        };
        self.by_field.borrow_mut().entry(path.clone()).or_insert_with(index).clone()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct InCluster<'a> {
    /// Its place among the live objects of the input.
    pub index: usize,
    pub live: &'a LiveObject,
    /// The plan hides the name, and this is the only object with the values that it shows.
    pub is_guessed: bool,
}

impl<'a> Object<'a> {
    pub(super) fn join_live_object(&mut self, index: &LiveIndex<'a>) {
        if index.all.is_empty() || matches!(self.family, Family::Helm | Family::Other) {
            return;
        }
        let name = self.stored_identity.name.clone().or_else(|| self.name_in_id());
        let mut fitting = match &name {
            Some(name) => index.by_name.get(&**name).cloned().unwrap_or_default(),
            None => self.with_shown_values(index).unwrap_or_default(),
        };
        fitting.retain(|position| self.may_be(&index.all[*position], name.is_some()));
        let [position] = fitting[..] else { return };
        let live = &index.all[position];
        for identity in [&mut self.identity, &mut self.stored_identity] {
            identity.kind = identity.kind.take().or(live.value.get("kind").text());
            identity.api_version = identity.api_version.take().or(live.value.get("apiVersion").text());
        }
        self.in_cluster = Some(InCluster { index: position, live, is_guessed: name.is_none() });
    }

    fn may_be(&self, live: &LiveObject, is_named: bool) -> bool {
        let identity = &self.stored_identity;
        let group = |version: &str| version.rsplit_once('/').map(|(group, _)| group.to_owned());
        let live_group = group(live.value.get("apiVersion").as_str().unwrap_or_default());
        let is_kind = match (&identity.kind, &identity.plural) {
            (Some(kind), _) => *kind == *live.kind(),
            (None, Some(plural)) => *plural == *crate::schema::builtin::plural(live.kind()),
            (None, None) => !is_named,
        };
        let is_in_namespace = match (&identity.namespace, live.namespace()) {
            (Namespace::Named(own), Some(its)) => *own == *its,
            (Namespace::None, Some(its)) => its == "default",
            (Namespace::NotShown, _) | (_, None) => true,
        };
        is_kind && is_in_namespace && identity.api_version.as_deref().is_none_or(|version| group(version) == live_group)
    }

    /// A text plan hides the name of a manifest, and shows the live values of what changes.
    fn with_shown_values(&self, index: &LiveIndex) -> Option<Vec<usize>> {
        let mut shown = Vec::new();
        self.live.walk(&mut Path::default(), &mut |path, value| {
            shown.extend(value.scalar().map(|scalar| (path.clone(), scalar)));
            true
        });
        let (path, value) = shown.first()?;
        let mut fitting = index.by_value_at(path).get(*value).filter(|all| all.len() <= MAX_CANDIDATES)?.clone();
        fitting.retain(|at| shown.iter().all(|(path, value)| index.all[*at].value.at(path).scalar() == Some(value)));
        Some(fitting)
    }
}
