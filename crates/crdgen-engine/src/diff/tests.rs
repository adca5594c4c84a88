use serde_json::{Value, json};

use super::{Impact, compare};
use crate::Target;
use crate::model::{Crd, Schema, same_value};
use crate::sample::Sampler;
use crate::validate::Validator;

/// The old and the new CRD of each recorded upgrade.
fn upgrades() -> Vec<[Crd; 2]> {
    let cases = include_str!("../../../../tests/data/compat.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    cases
        .map(|case| ["old", "new"].map(|side| Crd::decode(&case[side]).value))
        .collect()
}

#[test]
fn a_crd_never_differs_from_itself_in_another_order() {
    let mut rng = fastrand::Rng::with_seed(0);
    for crd in upgrades().into_iter().flatten() {
        let mut shuffled = crd.clone();
        shuffled.versions.reverse();
        shuffled.names.short_names.reverse();
        for root in shuffled
            .versions
            .iter_mut()
            .flat_map(|version| &mut version.schema)
        {
            root.walk_mut(&mut |schema| {
                rng.shuffle(&mut schema.required);
                rng.shuffle(&mut schema.enum_values);
                rng.shuffle(&mut schema.rules);
                rng.shuffle(&mut schema.one_of);
            });
        }
        assert!(
            compare(
                &[(&crd, &[])],
                &[(&shuffled, &[])],
                Target::default().into()
            )
            .is_empty(),
            "{}",
            crd.name()
        );
    }
}

/// Whether `new` holds all that `old` does. It may have gained defaults.
fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old
            .iter()
            .all(|(name, old)| new.get(name).is_some_and(|new| keeps(old, new))),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| keeps(old, new))
        }
        _ => same_value(old, new),
    }
}

/// If the change is called compatible, checks it on generated objects, and says how many.
fn check_compatible(old: &Crd, new: &Crd) -> usize {
    if compare(&[(old, &[])], &[(new, &[])], Target::default().into())
        .iter()
        .any(|change| change.severity != Impact::Compatible)
    {
        return 0;
    }
    let mut checked = 0;
    for version in old.served_versions() {
        let sampler = Sampler::new(old, version, Target::default());
        for object in (0..12).filter_map(|seed| sampler.random(seed)) {
            let before = Validator::new(old, version, Target::default()).create(&object);
            let after = Validator::new(new, new.version(&version.name).unwrap(), Target::default())
                .create(&object);
            assert!(
                after.is_accepted() && keeps(&before.stored, &after.stored),
                "{object}\nold: {}\nnew: {}",
                json!(old),
                json!(new)
            );
            checked += 1;
        }
    }
    checked
}

#[test]
fn what_is_called_compatible_takes_every_old_object() {
    let checked = upgrades()
        .iter()
        .map(|[old, new]| check_compatible(old, new) + check_compatible(new, old))
        .sum::<usize>();
    assert!(checked > 500, "{checked}");
}

#[test]
fn so_does_any_pair_of_field_schemas_that_is_called_compatible() {
    let upgrades = upgrades();
    let spec = |crd: &Crd| {
        crd.versions[0]
            .schema
            .as_ref()?
            .properties
            .get("spec")
            .cloned()
    };
    let specs: Vec<Schema> = upgrades.iter().flatten().filter_map(spec).collect();
    let with_spec = |spec: &Schema| {
        let mut crd = upgrades[0][0].clone();
        crd.versions[0]
            .schema
            .as_mut()
            .unwrap()
            .properties
            .insert("spec".to_owned(), spec.clone());
        crd
    };
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut rng = fastrand::Rng::with_seed(1);
    let mut pick = || with_spec(&specs[rng.usize(..specs.len())]);
    let checked = (0..1000 * rounds)
        .map(|_| check_compatible(&pick(), &pick()))
        .sum::<usize>();
    assert!(checked > 100, "{checked}");
}
