//! What names an object in the cluster, as far as the paste shows it.

use super::Family;
use crate::schema::builtin;
use crate::value::Guarded;

#[derive(Clone, Debug, Default)]
pub(crate) struct Identity {
    pub api_version: Option<Guarded>,
    pub kind: Option<Guarded>,
    /// The kind as it stands in a URL, such as `configmaps`.
    pub plural: Option<Guarded>,
    pub namespace: Namespace,
    pub name: Option<Guarded>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Namespace {
    #[default]
    NotShown,
    /// The object is cluster-wide, or the configuration names no namespace.
    None,
    Named(Guarded),
}

impl From<Option<Guarded>> for Namespace {
    fn from(name: Option<Guarded>) -> Self {
        name.map_or(Self::NotShown, Self::Named)
    }
}

impl Namespace {
    pub fn name(&self) -> Option<&Guarded> {
        match self {
            Self::Named(name) => Some(name),
            Self::NotShown | Self::None => None,
        }
    }

    /// For a command or an import ID, with a placeholder if there may be one.
    pub fn to_write(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name.shown()),
            Self::NotShown => Some("NAMESPACE"),
            Self::None => None,
        }
    }

    /// For a command that needs one.
    pub fn to_write_or_default(&self) -> &str {
        self.to_write().unwrap_or("default")
    }
}

impl Identity {
    /// Fills what this one lacks from `other`.
    pub fn or(self, other: Self) -> Self {
        let kind = self.kind.or(other.kind);
        let api_version = self.api_version.or(other.api_version);
        let is_builtin = api_version.as_deref().is_none_or(builtin::is_builtin_api);
        let namespace = match self.namespace {
            Namespace::NotShown if is_builtin && kind.as_deref().is_some_and(builtin::is_cluster_wide) => {
                Namespace::None
            }
            Namespace::NotShown => other.namespace,
            known => known,
        };
        Self { api_version, kind, plural: self.plural.or(other.plural), namespace, name: self.name.or(other.name) }
    }

    pub fn is_kind(&self, kind: &str) -> bool {
        self.kind.as_deref() == Some(kind) && self.api_version.as_deref().is_none_or(builtin::is_builtin_api)
    }

    /// Whether an import ID for it has no placeholder.
    pub fn is_enough_to_import(&self, family: Family) -> bool {
        let has_type = !family.has_manifest() || self.api_version.is_some() && self.kind.is_some();
        family != Family::Other && has_type && self.name.is_some() && self.namespace != Namespace::NotShown
    }

    pub fn name_to_write(&self) -> &str {
        self.name.as_ref().map_or("NAME", Guarded::shown)
    }

    pub(super) fn type_to_write(&self) -> (&str, &str) {
        let api_version = self.api_version.as_ref().map_or("API_VERSION", Guarded::shown);
        (api_version, self.kind.as_ref().map_or("KIND", Guarded::shown))
    }

    /// `NAMESPACE/NAME`, or the name alone.
    pub(super) fn slashed(&self) -> String {
        let namespace = self.namespace.to_write().map_or(String::new(), |namespace| format!("{namespace}/"));
        namespace + self.name_to_write()
    }

    /// `Widget.example.com` in place of `Widget`, for a custom resource. `kubectl` takes that too.
    pub fn with_group_in_kind(self) -> Self {
        let custom = self.api_version.as_ref().filter(|it| !builtin::is_builtin_api(it));
        let group = custom.and_then(|it| Some(it.shown().split_once('/')?.0));
        let qualify = |name: &Option<Guarded>| {
            name.as_ref().map(|name| group.map_or(name.clone(), |group| format!("{}.{group}", name.shown()).into()))
        };
        Self { kind: qualify(&self.kind), plural: qualify(&self.plural), ..self.clone() }
    }

    /// The `kubectl` command that prints the live object, with placeholders for what the paste hides.
    pub fn kubectl_get(&self, flags: &[&str]) -> Vec<String> {
        let kind = self.kind.as_ref().or(self.plural.as_ref());
        let kind = kind.map_or("KIND".into(), |kind| kind.shown().to_lowercase());
        let mut words = vec!["kubectl", "get", &kind, self.name_to_write()];
        words.extend(self.namespace.to_write().into_iter().flat_map(|namespace| ["-n", namespace]));
        words.into_iter().chain(["-o", "yaml"]).chain(flags.iter().copied()).map(str::to_owned).collect()
    }
}
