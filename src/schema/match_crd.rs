//! Finds the CRD of a change: by `apiVersion` and `kind`, or by the fields that a text plan shows.
//!
//! The provider builds `object` from the cluster's schema, so each of its typed maps has exactly that schema's
//! keys. Even the count of hidden keys is therefore evidence.

use super::{Crd, CrdVersion, Lookup, Node};
use crate::value::{Step, Value};

/// With this many fields in agreement and none against, a match by fields is no coincidence.
const CONVINCING_FIELDS: usize = 12;
/// An inexact match needs this many agreeing fields before any disagreement is weighed against them.
const LEAST_AGREEING_FIELDS: usize = 4;
/// Two releases of one CRD differ in the count of fields all the time, but rarely is a shown field missing from
/// one. So such a foreign field counts this many times more than a wrong count.
const FOREIGN_FIELD_WEIGHT: usize = 10;
/// A CRD of the right kind is still used if at most one field in this many is foreign to it.
const FIELDS_PER_TOLERATED_FOREIGN: usize = 4;
/// From one release of a CRD to another, a map gains or loses at most one field in this many.
const FIELDS_PER_MISCOUNTED: usize = 4;
/// A kind of the same group that has all the shown fields stays a rival with this many wrong counts.
const MAX_MISCOUNTED_OF_SIBLING: usize = 2;
/// Scoring stops once the foreign fields lead by this many, since no match can come of it.
const HOPELESS_LEAD: usize = 3;
/// More unknown members than this show that the provider has a schema for a map.
const MAX_UNKNOWN_IN_FREE_MAP: usize = 2;

/// What a change shows of its Kubernetes object.
pub(crate) struct Shown<'a> {
    pub api_version: Option<&'a str>,
    pub kind: Option<&'a str>,
    /// The provider's `object`, or else the manifest.
    pub fields: &'a Value,
    /// `fields` is a whole `object`, and so mirrors the cluster's schema.
    pub mirrors_schema: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// Another kind fits as well.
    Ambiguous,
    /// Few fields agree, or some differ as between two releases of one CRD.
    Plausible,
    Sure,
}

#[derive(Clone)]
pub(crate) struct Match<'a> {
    pub crd: &'a Crd,
    pub version: &'a CrdVersion,
    pub fit: Fit,
    pub by_fields: bool,
    /// The other kinds that fit as well.
    pub rivals: Vec<&'a Crd>,
    /// How many shown fields the CRD has, and whether none speaks against it.
    pub(super) agreeing: usize,
    pub(super) is_exact: bool,
}

impl<'a> Match<'a> {
    /// `None` if it has no `properties` at the root.
    pub fn schema(&self) -> Option<Node<'a>> {
        self.version.has_usable_schema().then(|| self.version.root())
    }
}

/// Whether a field at the root is the kind's own. The others are the same in all kinds, or are not the user's.
pub(super) fn is_content(name: &str) -> bool {
    !matches!(name, "apiVersion" | "kind" | "metadata" | "status")
}

/// How many of these fields a CRD may lack, and still be taken for theirs.
pub(super) fn tolerated_foreign_fields(fields: &Value) -> usize {
    fn count(value: &Value) -> usize {
        value.entries().len() + value.children().map(|(_, child)| count(child)).sum::<usize>()
    }
    let shown: usize = fields.entries().iter().filter(|(name, _)| is_content(name)).map(|(_, it)| count(it)).sum();
    (shown.saturating_sub(LEAST_AGREEING_FIELDS) / FOREIGN_FIELD_WEIGHT).min(HOPELESS_LEAD)
}

#[derive(Default)]
struct Score {
    agreeing: usize,
    foreign: usize,
    miscounted: usize,
    /// Of the wrong counts, those that are too far off for another release of the same CRD.
    far_off: usize,
}

impl Score {
    fn of(version: &CrdVersion, shown: &Shown) -> Self {
        let mut score = Self::default();
        for (key, value) in shown.fields.entries().iter().filter(|(key, _)| is_content(key)) {
            score.visit(version.root(), &Step::Key(key.clone()), value, shown.mirrors_schema);
        }
        // Nearly every kind has a `spec`.
        score.agreeing = score.agreeing.saturating_sub(usize::from(shown.fields.get("spec").is_map()));
        score
    }

    fn visit(&mut self, parent: Node, step: &Step, value: &Value, mirrors_schema: bool) {
        let node = match parent.child(step) {
            Lookup::Found(node) => node,
            Lookup::Free => return,
            Lookup::Missing if !mirrors_schema && step.key().is_some_and(|key| parent.nearest_name(key).is_some()) => {
                return self.miscounted += 1;
            }
            Lookup::Missing => return self.foreign += 1,
        };
        self.visit_found(node, step.key().is_some() && !parent.is_map(), value, mirrors_schema);
    }

    /// `is_named` is false for an item of a list, and for an entry of a map with free keys.
    fn visit_found(&mut self, node: Node, is_named: bool, value: &Value, mirrors_schema: bool) {
        if mirrors_schema && !has_shape(value, node) {
            return self.foreign += 1;
        }
        self.agreeing += usize::from(is_named);
        if !value.is_container() {
            return;
        }
        if mirrors_schema && value.is_map() {
            self.compare_counts(node, value);
        }
        for (index, item) in value.items().iter().enumerate() {
            if self.is_hopeless() {
                return;
            }
            self.visit(node, &Step::Index(index), item, mirrors_schema);
        }
        let mut declared = node.plain_properties().iter().peekable();
        for (key, child) in value.entries() {
            if self.is_hopeless() {
                return;
            }
            // The keys of an `object` come in the schema's order, which spares the lookups.
            match declared.next_if(|(name, field)| name == key && field.is_map()) {
                Some((_, field)) => self.visit_found(Node(field), true, child, mirrors_schema),
                None => self.visit(node, &Step::Key(key.clone()), child, mirrors_schema),
            }
        }
    }

    fn is_hopeless(&self) -> bool {
        self.foreign > HOPELESS_LEAD + self.agreeing
    }

    fn compare_counts(&mut self, node: Node, map: &Value) {
        let declared = node.properties().len();
        let distance = declared.abs_diff(map.entries().len() + usize::from(map.hidden));
        if declared > 0 && distance > 0 && node.schemaless_mark().is_none() {
            self.miscounted += 1;
            self.far_off += usize::from(distance * FIELDS_PER_MISCOUNTED > declared);
        }
        // Where the provider typed a map that the CRD leaves free, unset fields show as unknown.
        let unknown = || map.entries().iter().filter(|(_, child)| child.is_unknown()).count();
        self.miscounted += usize::from(declared == 0 && unknown() > MAX_UNKNOWN_IN_FREE_MAP && node.is_dynamic());
    }

    fn is_exact(&self) -> bool {
        self.foreign + self.miscounted == 0
    }

    /// Whether the fields alone are reason to take the CRD for the object's.
    fn suggests_kind(&self) -> bool {
        if self.is_exact() {
            return self.agreeing > 0;
        }
        self.agreeing >= LEAST_AGREEING_FIELDS + FOREIGN_FIELD_WEIGHT * self.foreign + self.miscounted
    }

    /// A bundled CRD is expected to be another release, with a few fields more or less.
    fn suggests_bundled_kind(&self) -> bool {
        self.suggests_kind() && self.far_off <= self.agreeing / LEAST_AGREEING_FIELDS
            || self.foreign + self.far_off == 0
    }

    /// Sibling kinds, such as `HTTPRoute` and `GRPCRoute`, can differ by less than two releases of one.
    fn differs_only_in_counts(&self, best: &Self) -> bool {
        self.agreeing == best.agreeing && self.foreign == 0 && self.miscounted <= MAX_MISCOUNTED_OF_SIBLING
    }

    /// Whether a CRD that has the right kind is too far from the one in the cluster.
    fn contradicts_kind(&self) -> bool {
        self.foreign * FIELDS_PER_TOLERATED_FOREIGN > self.agreeing
    }
}

/// Whether the value is a map, a list or a scalar as the node says.
fn has_shape(value: &Value, node: Node) -> bool {
    if !value.is_container() && value.scalar().is_none() {
        return true;
    }
    match node.type_name() {
        Some("object") => value.is_map(),
        Some("array") => value.is_list(),
        Some(_) => !value.is_container(),
        None => true,
    }
}

/// `Err` holds a CRD that has the right kind and does not fit.
pub(super) fn best<'a>(crds: &[&'a Crd], shown: &Shown) -> Result<Option<Match<'a>>, &'a Crd> {
    let (group, version_name) = match shown.api_version.map(|text| text.rsplit_once('/').unwrap_or(("", text))) {
        Some((group, version)) => (Some(group), Some(version)),
        None => (None, None),
    };
    let by_fields = shown.kind.is_none() || group.is_none();
    let is_named =
        |crd: &&&Crd| shown.kind.is_none_or(|kind| kind == crd.kind) && group.is_none_or(|group| group == crd.group);
    let mut misfit = None;
    let (mut candidates, mut others) = (Vec::new(), Vec::new());
    for &crd in crds.iter().filter(is_named) {
        for version in crd.served_versions().filter(|version| version_name.is_none_or(|name| name == version.name)) {
            let score = Score::of(version, shown);
            let fits = match by_fields {
                true if crd.is_bundled => score.suggests_bundled_kind(),
                true => score.suggests_kind(),
                false => !shown.mirrors_schema || !score.contradicts_kind(),
            };
            if fits {
                candidates.push((score, crd, version));
            } else if by_fields {
                others.push((score, crd, version));
            } else {
                misfit = Some(crd);
            }
        }
    }
    let rank = |score: &Score| (score.is_exact(), score.agreeing, std::cmp::Reverse(score.foreign + score.miscounted));
    let Some((best, crd, version)) = candidates.iter().max_by_key(|(score, _, version)| (rank(score), version.storage))
    else {
        return misfit.map_or(Ok(None), Err);
    };
    let is_sibling = |(score, other, _): &&(Score, &Crd, _)| {
        by_fields && other.is_bundled && other.group == crd.group && score.differs_only_in_counts(best)
    };
    let tied = candidates.iter().filter(|(score, ..)| rank(score) == rank(best));
    let tied = tied.chain(candidates.iter().chain(&others).filter(is_sibling));
    let tied = tied.filter(|(_, other, _)| other.name() != crd.name());
    let rivals: Vec<&Crd> = tied.map(|(_, other, _)| *other).collect();
    let fit = match by_fields {
        true if !rivals.is_empty() => Fit::Ambiguous,
        true if best.is_exact() && best.agreeing >= CONVINCING_FIELDS => Fit::Sure,
        false if best.is_exact() || !shown.mirrors_schema => Fit::Sure,
        _ => Fit::Plausible,
    };
    Ok(Some(Match { crd, version, fit, by_fields, rivals, agreeing: best.agreeing, is_exact: best.is_exact() }))
}
