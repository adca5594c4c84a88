//! Seeded random CRDs, edits of them, and objects for them.
//!
//! Names and values come from small sets, so that rules, defaults and bounds often meet.

use crdgen::{Crds, Finding};
use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::widgets;

const NAMES: [&str; 4] = ["a", "b", "c", "d"];
const TEXTS: [&str; 5] = ["", "a", "b", "ab", "xyz"];
const RULES: &str = "x-kubernetes-validations";
const EMBEDDED: &str = "x-kubernetes-embedded-resource";
/// A rule that looks for each item of so long a list in the list passes the run-time cost limit.
const LONG: usize = 1100;
const KEEPS_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";

pub(crate) struct Random(Rng);

/// How many times the usual number of cases to try: `FUZZ_ROUNDS`, or 1.
pub(crate) fn rounds() -> u64 {
    std::env::var("FUZZ_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

pub(crate) fn parsed(crd: &Value) -> Crds {
    Crds::parse("crd", &crd.to_string()).unwrap()
}

fn installs(crd: &Value) -> bool {
    !parsed(crd).lint().iter().any(Finding::is_error)
}

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    /// A CRD that installs.
    pub(crate) fn crd(&mut self) -> Value {
        let mut crd = widgets(self.object_schema(2));
        let version = &mut crd["spec"]["versions"][0];
        version["schema"]["openAPIV3Schema"]["properties"]["status"] = self.object_schema(0);
        (0..self.below(14)).fold(crd, |crd, _| self.edited(&crd))
    }

    /// A CRD, and the same after a few edits.
    pub(crate) fn upgrade(&mut self) -> [Value; 2] {
        let old = self.crd();
        let new = (0..=self.below(2)).fold(old.clone(), |crd, _| self.edited(&crd));
        [old, new]
    }

    /// An upgrade whose edits all meet at one field, since some faults need several rare keywords
    /// in one place. The versions may change too.
    pub(crate) fn focused_upgrade(&mut self) -> [Value; 2] {
        let mut old = widgets(self.object_schema(1));
        for _ in 0..self.below(2) {
            old = self.focused_edit(&old, 0);
        }
        let mut focus = 0;
        if self.below(3) == 0 {
            focus = 1;
            old = with_copy_of_first_version(old);
            old["spec"]["versions"][1]["served"] = json!(self.below(4) > 0);
            old["status"] = json!({"storedVersions": ["v1"]});
        }
        for _ in 0..self.below(3) {
            old = self.focused_edit(&old, focus);
        }
        let mut new = old.clone();
        match (self.below(8), focus) {
            (0, 0) => new = self.focused_edit(&with_copy_of_first_version(new), 1),
            (0, _) => drop(new["spec"]["versions"].as_array_mut().unwrap().pop()),
            _ => new = self.focused_edit(&new, focus),
        }
        [old, new]
    }

    /// Edits `.spec.a` in the `nth` version.
    fn focused_edit(&mut self, crd: &Value, nth: usize) -> Value {
        loop {
            let mut edited = crd.clone();
            let root = &mut edited["spec"]["versions"][nth]["schema"]["openAPIV3Schema"];
            self.edit_rarely(&mut root["properties"]["spec"]["properties"]["a"]);
            if edited != *crd && installs(&edited) {
                return edited;
            }
        }
    }

    fn edit_rarely(&mut self, schema: &mut Value) {
        let ruled = |rule| json!([{"rule": rule}]);
        let set = json!({"type": "array", "maxItems": 4, "items": {"type": self.pick(&["number", "integer"])}, "x-kubernetes-list-type": "set", "default": [1]});
        match (schema["type"].as_str(), self.below(8)) {
            (_, 0) => self.edit(schema),
            (Some("object"), 1..=4) if schema[EMBEDDED] == true => {
                let metadata = json!({"type": "object", "additionalProperties": self.schema(0)});
                schema["properties"]["metadata"] = metadata;
            }
            (Some("object"), _) if schema.get(RULES).is_none() => {
                schema[RULES] = ruled("self == oldSelf");
            }
            (Some("object"), _) => {
                let field = self.pick(&[set, json!({"type": "integer", "default": 1})]);
                schema["properties"][self.pick(&NAMES)] = field;
            }
            (Some("array"), _) => toggle(schema, RULES, ruled("self.all(x, x in self || true)")),
            (_, 1) => {
                *schema = json!({"type": "array", "maxItems": LONG, "items": {"type": "integer"}})
            }
            (_, 2) => {
                *schema = json!({"type": "object", EMBEDDED: true, "properties": {"metadata": {"type": "object"}}})
            }
            (_, 3) => *schema = self.object_schema(0),
            (Some(_), 4 | 5) => {
                toggle(schema, "type", Value::Null);
                schema[KEEPS_UNKNOWN] = json!(true);
            }
            _ => toggle(schema, "format", json!(self.pick(&["password", "date"]))),
        }
    }

    /// Follows the types of a served version, but may break any other keyword.
    pub(crate) fn object(&mut self, crd: &Value, name: &str) -> Value {
        let versions = crd["spec"]["versions"].as_array().unwrap();
        let served = Vec::from_iter(versions.iter().filter(|one| one["served"] == true));
        let version = self.pick(&served);
        let mut object = self.members(&version["schema"]["openAPIV3Schema"]);
        let [group, version] =
            [&crd["spec"]["group"], &version["name"]].map(|text| text.as_str().unwrap());
        object["apiVersion"] = json!(format!("{group}/{version}"));
        object["kind"] = crd["spec"]["names"]["kind"].clone();
        object["metadata"] = json!({"name": name});
        object
    }

    fn edited(&mut self, crd: &Value) -> Value {
        loop {
            let mut edited = crd.clone();
            let versions = edited["spec"]["versions"].as_array_mut().unwrap();
            let nth = self.below(versions.len());
            match self.below(if versions.len() > 1 { 3 } else { 6 }) {
                0 => self.edit_version(versions, nth),
                _ => self.edit_below(&mut versions[nth]["schema"]["openAPIV3Schema"], 8),
            }
            let is_served = versions.iter().any(|one| one["served"] == true);
            if is_served && edited != *crd && installs(&edited) {
                return edited;
            }
        }
    }

    fn edit_version(&mut self, versions: &mut Vec<Value>, nth: usize) {
        let field = self.pick(&NAMES);
        match self.below(7) {
            0 | 1 if versions.len() < 3 => {
                let mut added = versions[nth].clone();
                added["name"] = json!(format!("v{}", versions.len() + 1));
                added["storage"] = json!(false);
                versions.push(added);
            }
            2 => {
                for (index, version) in versions.iter_mut().enumerate() {
                    version["storage"] = json!(index == nth);
                }
            }
            0 | 1 | 3 => versions[nth]["served"] = json!(versions[nth]["served"] == false),
            4 | 5 => toggle(&mut versions[nth]["subresources"], "status", json!({})),
            _ => {
                let [spec, status] = ["spec", "status"].map(|part| format!(".{part}.{field}"));
                let scale = json!({"specReplicasPath": spec, "statusReplicasPath": status});
                toggle(&mut versions[nth]["subresources"], "scale", scale);
            }
        }
    }

    /// Edits this node with a chance of one in `odds`, or else one below it.
    fn edit_below(&mut self, schema: &mut Value, odds: usize) {
        let fields = schema["properties"]
            .as_object()
            .into_iter()
            .flat_map(Map::keys);
        let inner = ["items", "additionalProperties"]
            .into_iter()
            .filter(|key| schema[key].is_object());
        let pointers: Vec<_> = (fields.map(|name| format!("/properties/{name}")))
            .chain(inner.map(|key| format!("/{key}")))
            .collect();
        if pointers.is_empty() || self.below(odds) == 0 {
            return self.edit(schema);
        }
        let pointer = self.pick(&pointers);
        self.edit_below(schema.pointer_mut(&pointer).unwrap(), 3);
    }

    fn edit(&mut self, schema: &mut Value) {
        let (keyword, value) = match self.below(16) {
            0 => return *schema = self.schema(1),
            1 | 2 => ("nullable", json!(true)),
            3 | 4 => ("default", self.value(schema)),
            5 => (
                "enum",
                (0..=self.below(3)).map(|_| self.value(schema)).collect(),
            ),
            6..=8 => (RULES, json!([{"rule": self.rule(schema)}])),
            _ if schema["type"] == "object" => return self.edit_object(schema),
            _ => self.keyword(schema),
        };
        match schema.get(keyword) {
            Some(_) if self.0.bool() => schema[keyword] = value,
            _ => toggle(schema, keyword, value),
        }
    }

    fn edit_object(&mut self, schema: &mut Value) {
        let [name, other] = [self.pick(&NAMES), self.pick(&NAMES)];
        match self.below(10) {
            0..=2 => {
                let mut field = self.schema(1);
                if self.0.bool() {
                    field["default"] = self.value(&field);
                }
                toggle(&mut schema["properties"], name, field);
            }
            3 | 4 => toggle(schema, "required", json!([name])),
            5 => toggle(schema, KEEPS_UNKNOWN, json!(true)),
            6 => toggle(
                schema,
                self.pick(&["minProperties", "maxProperties"]),
                json!(self.below(4)),
            ),
            7 => {
                let branches = json!([{"required": [name]}, {"required": [other]}]);
                toggle(schema, self.pick(&["anyOf", "oneOf"]), branches);
            }
            8 => toggle(schema, "x-kubernetes-map-type", json!("atomic")),
            _ => {
                let members = schema.as_object_mut().unwrap();
                let fields = members.remove("properties").unwrap_or_default();
                match (members.remove("additionalProperties"), fields.get(name)) {
                    (Some(values), _) => schema["properties"] = json!({name: values}),
                    (None, Some(field)) => schema["additionalProperties"] = field.clone(),
                    (None, None) => {}
                }
            }
        }
    }

    fn keyword(&mut self, schema: &Value) -> (&'static str, Value) {
        let small = json!(self.below(4));
        let choices = match schema["type"].as_str() {
            Some("string") => vec![
                ("minLength", small.clone()),
                ("maxLength", small),
                (
                    "pattern",
                    json!(self.pick(&["^a", "^[a-z]*$", "b$", "^.?$"])),
                ),
            ],
            Some("array") => vec![
                ("minItems", small.clone()),
                ("maxItems", small),
                (
                    "x-kubernetes-list-type",
                    json!(self.pick(&["set", "atomic"])),
                ),
            ],
            Some("integer" | "number") => vec![
                ("minimum", small.clone()),
                ("maximum", small),
                ("multipleOf", json!(2)),
                ("type", json!(self.pick(&["integer", "number"]))),
            ],
            _ => vec![("description", json!(self.pick(&TEXTS)))],
        };
        self.pick(&choices)
    }

    /// It may not compile, and then the edit is dropped.
    fn rule(&mut self, schema: &Value) -> String {
        let [a, b] = [self.pick(&NAMES), self.pick(&NAMES)];
        let (n, text) = (self.below(4), self.pick(&TEXTS));
        let choices = match schema["type"].as_str() {
            Some("object") => vec![
                format!("has(self.{a})"),
                format!("has(self.{a}) || has(self.{b})"),
                format!("!(has(self.{a}) && has(self.{b}))"),
                format!("has(self.{a}) == has(self.{b})"),
                format!("!has(self.{a}) || self.{a} != '{text}'"),
                format!("!has(self.{a}) || self.{a} in ['a', '{text}']"),
                format!("!has(self.{a}) || self.{a} >= {n}"),
                format!("!has(self.{a}) || !has(self.{a}.{b})"),
                format!("self.{a} > {n}"),
                format!("self.size() <= {n}"),
                format!("!has(self.spec) || !has(self.spec.{a})"),
                format!("!has(self.status) || has(self.status.{a})"),
            ],
            Some("string") => vec![
                format!("self != '{text}'"),
                format!("self in ['a', 'b', '{text}']"),
                format!("self.size() <= {n}"),
            ],
            Some("array") => vec![
                format!("self.size() != {n}"),
                format!("self.all(x, has(x.{a}))"),
                format!("self.all(x, self.all(y, has(x.{a}) == has(y.{b})))"),
                format!("self.all(x, self.exists(y, x == y && self.size() > {n}))"),
                "self.all(x, self.exists_one(y, x == y))".to_owned(),
            ],
            _ => vec![
                format!("self >= {n}"),
                format!("self != {n}"),
                "self".to_owned(),
            ],
        };
        self.pick(&choices)
    }

    fn schema(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 7 } else { 12 }) {
            0..=2 => json!({"type": "string"}),
            3 | 4 => json!({"type": "integer"}),
            5 => json!({"type": self.pick(&["boolean", "number"])}),
            6 => json!({self.pick(&["x-kubernetes-int-or-string", KEEPS_UNKNOWN]): true}),
            7 => json!({"type": "array", "maxItems": 4, "items": self.schema(depth - 1)}),
            8 => json!({"type": "object", "additionalProperties": self.schema(depth - 1)}),
            _ => self.object_schema(depth - 1),
        }
    }

    fn object_schema(&mut self, depth: usize) -> Value {
        let names = &NAMES[..=self.below(3)];
        let fields = names
            .iter()
            .map(|name| (name.to_string(), self.schema(depth)));
        json!({"type": "object", "properties": Map::from_iter(fields)})
    }

    fn value(&mut self, schema: &Value) -> Value {
        if self.below(12) == 0 {
            return Value::Null;
        }
        if let Some(allowed) = schema["enum"].as_array() {
            return self.pick(allowed);
        }
        let any = self.pick(&["string", "integer", "object"]);
        match schema["type"].as_str().unwrap_or(any) {
            "object" => self.members(schema),
            "array" if schema["maxItems"] == LONG && self.below(8) == 0 => json!(vec![1; LONG]),
            "array" => (0..self.below(4))
                .map(|_| self.value(&schema["items"]))
                .collect(),
            "string" => json!(self.pick(&TEXTS)),
            "boolean" => json!(self.0.bool()),
            "number" if self.0.bool() => json!(1.5),
            _ => json!(self.below(6) as i64 - 1),
        }
    }

    fn members(&mut self, schema: &Value) -> Value {
        let mut members = Map::new();
        if schema[EMBEDDED] == true {
            let metadata = self.pick(&[json!({"name": "a"}), json!({"labels": {"a": "b"}})]);
            let fields = [
                ("apiVersion", json!("v1")),
                ("kind", json!("Pod")),
                ("metadata", metadata),
            ];
            members.extend(fields.map(|(name, value)| (name.to_owned(), value)));
        }
        for name in NAMES.into_iter().chain(["spec", "status"]) {
            let (field, odds) = match (
                schema["properties"].get(name),
                schema.get("additionalProperties"),
            ) {
                (Some(field), _) if name.len() > 1 => (field, 9),
                (Some(field), _) => (field, 6),
                (None, Some(values)) => (values, 3),
                (None, None) if schema[KEEPS_UNKNOWN] == true => (&Value::Null, 2),
                (None, None) => continue,
            };
            if self.below(10) < odds {
                members.insert(name.to_owned(), self.value(field));
            }
        }
        Value::Object(members)
    }

    fn below(&mut self, length: usize) -> usize {
        self.0.u64(..length as u64) as usize
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

fn with_copy_of_first_version(mut crd: Value) -> Value {
    let versions = crd["spec"]["versions"].as_array_mut().unwrap();
    let mut copy = versions[0].clone();
    (copy["name"], copy["storage"]) = (json!("v2"), json!(false));
    versions.push(copy);
    crd
}

/// Removes the member if it is there, and otherwise sets it.
fn toggle(object: &mut Value, key: &str, value: Value) {
    if object
        .as_object_mut()
        .and_then(|members| members.remove(key))
        .is_none()
    {
        object[key] = value;
    }
}
