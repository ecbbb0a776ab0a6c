//! Finds the schema of a change, and holds the change against it.

use super::Object;
use crate::provider::typed_manifest::{to_manifest, to_typed_path};
use crate::provider::{Family, Namespace};
use crate::schema::builtin::{self, Demand, Kind};
use crate::schema::validate::{Fault, Request, Source, Validation, Violation};
use crate::schema::{Fit, Index, Match, Node, Shown, catalogue};
use crate::value::{ABSENT, Value};

impl<'a> Object<'a> {
    pub(super) fn find_schema(&mut self, given: &Index<'a>) {
        let (api_version, kind) = (self.identity.api_version.as_deref(), self.identity.kind.as_deref());
        let mirrors_schema = self.has_live_copy() && !self.change.cut;
        let fields = if mirrors_schema { self.planned } else { self.desired.content() };
        let shown = Shown { api_version, kind, fields, mirrors_schema };
        let wants_crd = self.family.has_manifest() && self.change.writes();
        match if wants_crd { given.find(&shown) } else { Ok(None) } {
            Ok(found) => self.crd = found,
            Err(misfit) => self.misfit_crd = Some(misfit),
        }
        match kind {
            Some(kind) => self.builtin.extend(builtin::named(api_version, kind)),
            None if self.crd.as_ref().is_some_and(|found| found.fit == Fit::Sure) => {}
            None => self.builtin = builtin::guess(self.planned),
        }
        let may_be_builtin = || match api_version {
            Some(api_version) => builtin::is_builtin_api(api_version),
            None => !self.builtin.is_empty() || kind.is_none() && !mirrors_schema && builtin::could_be_builtin(fields),
        };
        if wants_crd && self.crd.is_none() && !may_be_builtin() {
            // The user's own release of that CRD wins, also when it does not fit.
            let is_given = |found: &Match| given.of_kind(&found.crd.kind).iter().any(|it| it.group == found.crd.group);
            self.bundled = catalogue::find(&shown, &given.catalogue_searches).filter(|found| !is_given(found));
        }
        let Some(found) = &mut self.crd else { return };
        if !self.builtin.is_empty() {
            found.fit = Fit::Ambiguous;
        } else if !found.crd.is_namespaced && self.identity.namespace == Namespace::NotShown {
            (self.identity.namespace, self.stored_identity.namespace) = (Namespace::None, Namespace::None);
        }
    }

    /// The given CRD, or else the bundled one. A claim that rests on it must go through `Finding::rests_on_crd`.
    pub fn any_crd(&self) -> Option<&Match<'a>> {
        self.crd.as_ref().or(self.bundled.as_ref())
    }

    /// `None` if the plan shows the kind, or if its fields fit several.
    pub fn likely_kind(&self) -> Option<&'a str> {
        match (self.any_crd(), &self.builtin[..]) {
            _ if self.identity.kind.is_some() => None,
            (Some(found), []) if found.rivals.is_empty() => Some(&found.crd.kind),
            (None, [only]) => Some(only.name),
            _ => None,
        }
    }

    /// That of the given CRD.
    pub fn schema(&self) -> Option<Node<'a>> {
        self.crd.as_ref()?.schema()
    }

    /// Also a bundled or a built-in one.
    pub fn any_schema(&self) -> Option<Node<'a>> {
        self.any_crd().and_then(Match::schema).or_else(|| Some(self.builtin_kind()?.schema()))
    }

    /// The built-in kind whose schema holds: the only one that fits, in the version that is written.
    pub fn builtin_kind(&self) -> Option<&'static Kind> {
        let [only] = self.builtin[..] else { return None };
        let is_version = self.identity.api_version.as_deref().is_none_or(|it| it == only.api_version);
        (is_version && self.crd.is_none()).then_some(only)
    }

    /// Whether it is of that built-in kind or, where the plan hides the kind, has fields that fit it.
    pub fn may_be_kind(&self, name: &str) -> bool {
        self.builtin.iter().any(|kind| kind.name == name)
    }

    /// Whether that is the only built-in kind that fits it.
    pub fn is_builtin_kind(&self, name: &str) -> bool {
        self.builtin_kind().is_some_and(|kind| kind.name == name)
    }

    /// What the server is asked to store.
    pub fn request(&self) -> Request<'a> {
        let before = if self.is_update() { self.stored.content() } else { &ABSENT };
        Request { before, after: self.desired.content(), coerces: self.family != Family::Kubectl }
    }

    pub(super) fn validate(&self) -> Validation<'a> {
        match self.family {
            _ if !self.change.writes() => Validation::default(),
            Family::Manifest | Family::Kubectl if self.desired.content().is_map() => {
                self.validate_manifest(self.request())
            }
            Family::Typed if self.change.resource_type == "kubernetes_labels" => self.validate_labels(),
            Family::Typed => self.validate_typed().unwrap_or_default(),
            _ => Validation::default(),
        }
    }

    pub(super) fn validate_manifest(&self, request: Request) -> Validation<'a> {
        let mut validation = Validation::default();
        let kind = self.builtin_kind();
        // A fault against one of several CRDs that fit is more likely a sign that it is the wrong one.
        let crd = self.any_crd().filter(|found| found.rivals.is_empty());
        if let Some((root, found)) = crd.and_then(Match::schema).zip(crd) {
            validation.check_content(
                root,
                if found.crd.is_bundled { Source::BundledCrd } else { Source::Crd },
                request,
            );
        } else if let Some(kind) = kind {
            validation.check_content(kind.schema(), Source::Builtin, request);
        }
        let naming = kind.map_or(self.crd.as_ref().map(|_| Demand::Subdomain), |kind| builtin::naming_of(kind.name));
        validation.check_metadata(naming, request);
        validation.violations.retain(|violation| self.can_have(violation));
        validation
    }

    /// Whether the violation holds for what this provider sends.
    fn can_have(&self, violation: &Violation) -> bool {
        match (self.family, violation.fault) {
            (Family::Typed, Fault::Server { reach, .. }) => reach.covers_typed(self.is_update()),
            (Family::Typed, fault) => matches!(fault, Fault::Enum | Fault::Required),
            (_, Fault::Server { reach, .. }) => reach.covers_manifest(),
            // The provider has checked the types against the cluster's own schema by the time that it plans.
            (Family::Manifest, Fault::Type) => violation.source == Source::Crd,
            _ => true,
        }
    }

    /// That resource has them at its top.
    fn validate_labels(&self) -> Validation<'a> {
        let within = |key: &str, value: Value| Value::map(vec![(key.into(), value)], 0);
        let [before, after] =
            [self.stored, self.desired].map(|side| within("metadata", within("labels", side.get("labels").clone())));
        let mut validation = Validation::default();
        validation.check_metadata(None, Request { before: &before, after: &after, coerces: true });
        validation.violations.iter_mut().for_each(|it| it.path = it.path.under("metadata").unwrap_or_default());
        validation
    }

    fn validate_typed(&self) -> Option<Validation<'a>> {
        let kind = self.builtin_kind()?;
        let request = self.request();
        let [before, after] =
            [request.before, request.after].map(|side| to_manifest(kind.schema(), side, self.change.cut));
        let mut validation = self.validate_manifest(Request { before: &before, after: &after, ..request });
        for violation in &mut validation.violations {
            violation.path = to_typed_path(kind, request.after, &violation.path);
        }
        Some(validation)
    }
}
