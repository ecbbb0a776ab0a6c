//! An object as the cluster has it, from `kubectl get KIND NAME -o yaml --show-managed-fields`.
//!
//! Source: `fieldpath/serialize-pe.go` in kubernetes-sigs/structured-merge-diff, for the keys of `fieldsV1`.

use crate::value::{Data, Guarded, Path, Purpose, Step, Text, Value, json, yaml};

#[derive(Clone, Debug)]
pub(crate) struct LiveObject {
    /// Without `status` and `managedFields`.
    pub value: Value,
    pub writers: Vec<Writer>,
    /// `None` if it stands in the paste.
    pub file: Option<String>,
}

/// One entry of `managedFields`.
#[derive(Clone, Debug)]
pub(crate) struct Writer {
    pub manager: Guarded,
    /// It wrote by server-side apply, and not by an update or a patch.
    pub applies: bool,
    /// Of its last write to any of its fields.
    pub time: Option<Guarded>,
    /// With the indexes that list items have in the live object.
    pub fields: Vec<Path>,
    pub line: u32,
}

impl LiveObject {
    /// Only the server gives an object these, so a chart's manifest is not taken for a live one.
    pub fn may_be_in(text: &str) -> bool {
        ["managedFields", "resourceVersion"]
            .iter()
            .any(|key| memchr::memmem::find(text.as_bytes(), key.as_bytes()).is_some())
    }

    /// Those in YAML or JSON text: one, several or a `List`.
    pub fn read(text: &str, first_line: u32, file: Option<&str>) -> Result<Vec<Self>, yaml::YamlError> {
        let documents = match json::parse(text, first_line, Purpose::Plan, 0) {
            Ok(value) => vec![value],
            Err(_) => yaml::parse(text, &|index| first_line + index as u32, Purpose::Plan, 0)?.documents,
        };
        let objects = documents.iter().flat_map(|document| [document].into_iter().chain(document.get("items").items()));
        Ok(objects.filter_map(|object| Self::of(object, file)).collect())
    }

    fn of(object: &Value, file: Option<&str>) -> Option<Self> {
        let metadata = object.get("metadata");
        let is_stored = !metadata.get("resourceVersion").is_unset() || metadata.get("managedFields").is_list();
        object.get("kind").as_str().and(metadata.get("name").as_str()).filter(|_| is_stored)?;
        let entries = metadata.get("managedFields").items().iter().filter(|it| !it.get("subresource").is("status"));
        let trimmed = |(key, value): &(Text, Value)| match key.as_str() {
            "status" => None,
            "metadata" => Some((key.clone(), without(value, "managedFields"))),
            _ => Some((key.clone(), value.clone())),
        };
        Some(Self {
            value: Value::map(object.entries().iter().filter_map(trimmed).collect(), object.get("kind").line),
            writers: entries.filter_map(|entry| Writer::of(entry, object)).collect(),
            file: file.map(str::to_owned),
        })
    }

    pub fn kind(&self) -> &str {
        self.value.get("kind").as_str().unwrap_or_default()
    }

    pub fn namespace(&self) -> Option<&str> {
        self.value.dig("metadata.namespace").as_str()
    }

    pub fn name(&self) -> &str {
        self.value.dig("metadata.name").as_str().unwrap_or_default()
    }
}

fn without(map: &Value, unwanted: &str) -> Value {
    Value { data: Data::Map(map.entries().iter().filter(|(key, _)| key != unwanted).cloned().collect()), ..*map }
}

impl Writer {
    fn of(entry: &Value, object: &Value) -> Option<Self> {
        let mut fields = Vec::new();
        collect_fields(entry.get("fieldsV1"), object, &mut Path::default(), &mut fields);
        fields.retain(|path| path.first_key() != Some("status"));
        let (manager, applies) = (entry.get("manager"), entry.get("operation").is("Apply"));
        Some(Self { manager: manager.text()?, applies, time: entry.get("time").text(), fields, line: manager.line })
    }
}

/// `set` mirrors `value`. A field is owned where the set ends.
fn collect_fields(set: &Value, value: &Value, path: &mut Path, fields: &mut Vec<Path>) {
    for (key, inner) in set.entries() {
        let Some(step) = step_for(key, value) else { continue };
        path.push(step.clone());
        if inner.entries().is_empty() {
            fields.push(path.clone());
        }
        collect_fields(inner, value.step(&step), path, fields);
        path.pop();
    }
}

/// `f:` names a field, `i:` an index, `v:` an item by its value, and `k:` an item by some of its fields.
fn step_for(key: &str, holder: &Value) -> Option<Step> {
    let (form, name) = key.split_once(':')?;
    let wanted = || json::parse(name, 0, Purpose::Schema, 0).ok();
    let position = |is_it: &dyn Fn(&Value) -> bool| holder.items().iter().position(is_it).map(Step::Index);
    match form {
        "f" => Some(Step::Key(name.into())),
        "i" => name.parse().ok().map(Step::Index),
        "v" => wanted().and_then(|wanted| position(&|item| item.same(&wanted))),
        "k" => {
            wanted().and_then(|keys| position(&|item| keys.entries().iter().all(|(key, it)| item.get(key).same(it))))
        }
        _ => None,
    }
}
