//! CRDs and built-in kinds: loading them, matching one to a change, and asking about a path.

pub(crate) mod builtin;
mod bundled;
mod cel;
mod crd;
mod documents;
mod index;
mod load;
mod match_crd;
mod node;
mod pattern;
mod transition;
pub(crate) mod upgrade;
pub(crate) mod validate;

pub(crate) use bundled::{catalogue, usual_plural};
pub(crate) use crd::{Crd, CrdVersion, File};
pub(crate) use index::Index;
pub(crate) use load::Catalog;
use match_crd::is_content;
pub(crate) use match_crd::{Fit, Match, Shown};
pub(crate) use node::{Lookup, Mark, Node, nearest};
