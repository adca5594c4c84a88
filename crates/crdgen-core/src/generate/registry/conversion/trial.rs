//! Takes the objects of one version to another version and back, as the server and its users would.

use std::collections::{BTreeMap, HashSet};

use crdgen_engine::model::{ObjectRule, Path, Step, same_value};
use serde_json::Value;

use super::version::Sampled;
use super::{places, shrink};
use crate::convert::KindConversion;
use crate::generate::panics;

/// How many fields of each converted object are edited.
const EDITS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Symptom {
    Failure,
    FailureOnPart,
    Invalid,
    Missing,
    Pruned,
    Unreadable,
    Changed,
    EditLost,
}

pub(super) struct Fault {
    symptom: Symptom,
    /// The version that `path` is in.
    pub version: String,
    pub path: Path,
    pub message: String,
}

impl Fault {
    fn new(symptom: Symptom, version: &Sampled, path: &Path, message: String) -> Self {
        Self {
            symptom,
            version: version.name().to_owned(),
            path: places::in_schema(version.schema, path),
            message,
        }
    }

    pub(super) fn help(&self, conversion: &KindConversion) -> String {
        let path = &self.path;
        let has_steps = conversion.custom.is_none();
        match self.symptom {
            Symptom::Invalid if places::is_header(path) => "no conversion can rename an object: give every version the same `Options::name`".to_owned(),
            Symptom::Invalid if has_steps => format!("give both versions the same limits, or compute a value that fits with a step such as `.mapped(\"{path}\", \"{path}\", to_new, to_old)`; the original value is then kept"),
            Symptom::Missing if has_steps => format!("make the field optional, or give it a value: `.added_with(\"{path}\", value)`, `removed_with`, or `mapped` on the object that holds it"),
            Symptom::Pruned if has_steps => "make the step's function return only fields that this version has".to_owned(),
            Symptom::Failure => "make the function take every value that the schema allows, or tighten the schema".to_owned(),
            Symptom::FailureOnPart => "during server-side apply the server sends objects that lack any field, even `spec`: convert only the fields that are there".to_owned(),
            Symptom::Unreadable => "the server fills in only the storage version's defaults: give the field `#[serde(default)]`, or a value in the conversion".to_owned(),
            Symptom::Changed | Symptom::EditLost if has_steps => "look for a default in one version that changes what a step computes, and give the step the same value".to_owned(),
            Symptom::EditLost => "restore a saved value only if the field that was computed from it is unchanged".to_owned(),
            _ => "give the other version a value that it can hold, and save the original in an annotation; declared steps do that for you".to_owned(),
        }
    }
}

pub(super) struct Trial<'t> {
    from: &'t Sampled<'t>,
    to: &'t Sampled<'t>,
    /// `None` if the server only changes `apiVersion`.
    conversion: Option<&'t KindConversion>,
    /// Up to two values for each scalar of the version `to`, with which to edit objects.
    edits: BTreeMap<Path, Vec<&'t Value>>,
}

impl<'t> Trial<'t> {
    pub(super) fn new(
        from: &'t Sampled<'t>,
        to: &'t Sampled<'t>,
        conversion: Option<&'t KindConversion>,
    ) -> Self {
        let mut edits = BTreeMap::<_, Vec<_>>::new();
        for (path, value) in to.objects.iter().flat_map(places::all) {
            if !(value.is_object() || value.is_array() || value.is_null()) {
                let known = edits.entry(path).or_default();
                if known.len() < 2 && !known.contains(&value) {
                    known.push(value);
                }
            }
        }
        Self {
            from,
            to,
            conversion,
            edits,
        }
    }

    /// Each fault once, with the smallest object that has it.
    pub(super) fn run(&self) -> Vec<(Fault, Value)> {
        let (mut found, mut told) = (Vec::new(), HashSet::new());
        for (nth, object) in self.from.objects.iter().enumerate() {
            for fault in self.check(object, Some(nth)) {
                if !told.insert((fault.symptom, fault.path.clone())) {
                    continue;
                }
                let again = |smaller: &Value| {
                    let mut faults = self.check(&self.from.stored(smaller)?, None).into_iter();
                    faults.find(|other| other.symptom == fault.symptom && other.path == fault.path)
                };
                let object = shrink::smallest(object.clone(), &|smaller| again(smaller).is_some());
                found.push((again(&object).unwrap_or(fault), object));
            }
        }
        if self.conversion.is_some()
            && !told.iter().any(|(symptom, _)| *symptom == Symptom::Failure)
        {
            found.extend(self.check_partial_objects());
        }
        found
    }

    /// `turn` chooses a few of the fields to edit. Without it, every field is edited.
    fn check(&self, object: &Value, turn: Option<usize>) -> Vec<Fault> {
        let (from, to) = (self.from, self.to);
        let (converted, defaulted) = match self.arrive(object, from, to) {
            Ok(both) => both,
            Err(faults) => return faults,
        };
        if self.conversion.is_none() {
            return Vec::new();
        }
        let changed = |path: Path, how: &str| {
            let message = format!("the value does not come back from {}{how}", to.name());
            vec![Fault::new(Symptom::Changed, from, &path, message)]
        };
        match self.convert(&converted, to, from) {
            Ok(back) => {
                if let Some(path) = difference(from, object, &back) {
                    return changed(path, "");
                }
            }
            Err(fault) => return vec![*fault],
        }
        if defaulted != converted
            && let Ok(back) = self.convert(&defaulted, to, from)
            && let Some(path) = loss(from, object, &back)
        {
            return changed(path, ", once that version has filled in its defaults");
        }
        let mut edits = self.edits_of(object, &defaulted, turn).into_iter();
        let faults =
            edits.find_map(|(path, value)| self.check_edit(&defaulted, &path, value).err());
        faults.unwrap_or_default()
    }

    /// Converts an object, and checks that `to` can serve the result. Gives the result without and
    /// with the defaults of `to`.
    fn arrive(
        &self,
        object: &Value,
        from: &Sampled,
        to: &Sampled,
    ) -> Result<(Value, Value), Vec<Fault>> {
        let converted = self
            .convert(object, from, to)
            .map_err(|fault| vec![*fault])?;
        let verdict = to.judge(&converted);
        let (old, new) = (from.name(), to.name());
        let pruned = verdict.pruned.iter().map(|path| {
            let owner = if from.schema.at(path).is_some() {
                from
            } else {
                to
            };
            let message = format!(
                "the server drops this field from an object of {old}, since {new} lacks it"
            );
            Fault::new(Symptom::Pruned, owner, path, message)
        });
        let invalid = verdict.errors().map(|error| {
            let symptom = if error.is(ObjectRule::Required) {
                Symptom::Missing
            } else {
                Symptom::Invalid
            };
            let message = format!("an object of {old} is invalid in {new}: {}", error.message);
            Fault::new(symptom, to, &error.path, message)
        });
        let faults = Vec::from_iter(pruned.chain(invalid));
        if !faults.is_empty() {
            return Err(faults);
        }
        // The server fills in defaults as it reads from storage, and not after a conversion.
        if let Err(cause) = to.read(if to.is_storage {
            &verdict.stored
        } else {
            &converted
        }) {
            let message = format!("the Rust type of {new} cannot read an object of {old}: {cause}");
            return Err(vec![Fault::new(
                Symptom::Unreadable,
                to,
                &Path::root(),
                message,
            )]);
        }
        Ok((converted, verdict.stored))
    }

    fn convert(&self, object: &Value, from: &Sampled, to: &Sampled) -> Result<Value, Box<Fault>> {
        let mut object = object.clone();
        let Some(conversion) = self.conversion else {
            object["apiVersion"] = to.api_version().into();
            return Ok(object);
        };
        let failure = |path: &str, cause: &str| {
            let mut places = places::all(&object).into_iter().map(|(place, _)| place);
            let path = places
                .find(|place| place.to_string() == path)
                .unwrap_or_default();
            let message = format!("the conversion to {} fails: {cause}", to.name());
            Box::new(Fault::new(Symptom::Failure, from, &path, message))
        };
        // The conversion reports a panic itself. Catching it here too keeps it off stderr.
        match panics::catch(|| conversion.convert(object.clone(), to.name())) {
            Ok(converted) => converted.map_err(|error| failure(error.path(), &error.to_string())),
            Err(cause) => Err(failure(".", &cause)),
        }
    }

    /// New values for fields of `converted`. The fields that the conversion has computed come first.
    fn edits_of(
        &self,
        original: &Value,
        converted: &Value,
        turn: Option<usize>,
    ) -> Vec<(Path, &'t Value)> {
        let edit = |(path, current): (Path, &Value)| {
            let value = self
                .edits
                .get(&path)?
                .iter()
                .find(|value| **value != current)?;
            Some((path, *value))
        };
        let mut edits = Vec::from_iter(places::all(converted).into_iter().filter_map(edit));
        if let Some(turn) = turn {
            let start = turn % edits.len().max(1);
            edits.rotate_left(start);
            edits.sort_by_key(|(path, _)| {
                places::get(original, path) == places::get(converted, path)
            });
            edits.truncate(EDITS);
        }
        edits
    }

    fn check_edit(&self, converted: &Value, path: &Path, value: &Value) -> Result<(), Vec<Fault>> {
        let (from, to) = (self.from, self.to);
        let edited = places::with(converted, path, Some(value.clone()));
        let Some(edited) = edited.and_then(|edited| to.stored(&edited)) else {
            return Ok(());
        };
        let edit = format!("after `{path}` is set to {value} in {}", to.name());
        let (back, _) = self.arrive(&edited, to, from).map_err(|mut faults| {
            for fault in &mut faults {
                fault.message = format!("{edit}, {}", fault.message);
            }
            faults
        })?;
        let again = self
            .convert(&back, from, to)
            .map_err(|fault| vec![*fault])?;
        // The annotation may rightly change, as the edit makes a kept value obsolete.
        let mut expected = edited;
        expected["metadata"] = again["metadata"].clone();
        match difference(to, &expected, &again) {
            Some(lost) => {
                let message = format!("{edit}, the value does not come back from {}", from.name());
                Err(vec![Fault::new(Symptom::EditLost, to, &lost, message)])
            }
            None => Ok(()),
        }
    }

    /// Server-side apply sends objects in which any field is missing or null. The first failure is
    /// enough, since a converter that needs one field mostly needs them all.
    fn check_partial_objects(&self) -> Option<(Fault, Value)> {
        let failure = |object: &Value| {
            let converted = self.convert(object, self.from, self.to);
            converted
                .and_then(|converted| self.convert(&converted, self.to, self.from))
                .err()
        };
        let mut tried = HashSet::new();
        for object in &self.from.objects {
            let usual = [
                Path::of(["metadata", "annotations"]),
                Path::of(["metadata", "labels"]),
                Path::of(["status"]),
            ];
            for path in places::all(object)
                .into_iter()
                .map(|(path, _)| path)
                .chain(usual)
            {
                // A field is tried once for each set of fields beside it, which tells variants apart.
                let mut parent = path.clone();
                let is_field = matches!(parent.pop(), Some(Step::Field(_)));
                let siblings = places::get(object, &parent).and_then(Value::as_object);
                let siblings =
                    Vec::from_iter(siblings.into_iter().flat_map(|members| members.keys()));
                if !is_field
                    || !tried.insert((places::in_schema(self.from.schema, &path), siblings))
                {
                    continue;
                }
                let partial = [None, Some(Value::Null)].map(|gap| places::with(object, &path, gap));
                if let Some(partial) = partial
                    .into_iter()
                    .flatten()
                    .find(|partial| failure(partial).is_some())
                {
                    let partial = shrink::smallest(partial, &|smaller| failure(smaller).is_some());
                    let message = format!("on a partial object, {}", failure(&partial)?.message);
                    return Some((
                        Fault::new(Symptom::FailureOnPart, self.from, &path, message),
                        partial,
                    ));
                }
            }
        }
        None
    }
}

/// Where `copy` has lost a value of `original`. What the Rust type cannot tell apart is no loss,
/// such as an empty list and a missing one.
fn loss(version: &Sampled, original: &Value, copy: &Value) -> Option<Path> {
    let path = places::first_loss(original, copy)?;
    let [original, copy] = [original, copy].map(|object| version.read(object).ok());
    let values = [&original, &copy].map(|object| Some(places::get(object.as_ref()?, &path)));
    let reads_the_same = match values {
        [Some(Some(original)), Some(Some(copy))] => same_value(original, copy),
        [Some(None), Some(None)] => true,
        _ => false,
    };
    match (original, copy) {
        (Some(original), Some(copy)) if reads_the_same => places::first_loss(&original, &copy),
        _ => Some(path),
    }
}

/// Where `copy` has lost a value of `original`, or has gained one outside its metadata.
fn difference(version: &Sampled, original: &Value, copy: &Value) -> Option<Path> {
    loss(version, original, copy).or_else(|| {
        let mut body = copy.clone();
        body["metadata"] = original["metadata"].clone();
        loss(version, &body, original)
    })
}
