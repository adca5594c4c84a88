//! "Compatible" is never wrong: random upgrades, tried on random objects.

use crdgen::{Crds, Finding, Impact, Verdict};
use serde_json::{Value, json};

use crate::common::random::{Random, parsed, rounds};
use crate::common::{body, keeps};

fn stored(verdict: Verdict) -> Option<Value> {
    let mut errors = verdict
        .findings()
        .iter()
        .filter(|finding| finding.is_error());
    let is_accepted = errors.all(|error| error.rule() == "unknown-field");
    is_accepted.then(|| body(&verdict.stored))
}

/// What is left of `object` after a create, and after a write to `/status`.
fn writes(crds: &Crds, object: &Value) -> [Option<Value>; 2] {
    let created = stored(crds.validate(object));
    let status = created.clone().and_then(|mut created| {
        created["metadata"] = json!({"name": "a"});
        stored(crds.validate_status(object, &created))
    });
    [created, status]
}

/// What an update says against sending `object` again, unedited.
fn objections(crds: &Crds, object: &Value, stored: &Value) -> usize {
    let verdict = crds.validate_update(object, stored);
    let counts = |finding: &&Finding| finding.is_error() || finding.rule() == "server-side-apply";
    verdict.findings().iter().filter(counts).count()
}

fn versions(crd: &Value) -> impl Iterator<Item = (Value, bool)> {
    let versions = crd["spec"]["versions"].as_array().unwrap().iter();
    versions.map(|version| {
        let name = version["name"].as_str().unwrap();
        (
            json!(format!("example.com/{name}")),
            version["served"] == true,
        )
    })
}

struct Upgrade {
    old: Value,
    new: Value,
    before: Crds,
    after: Crds,
}

impl Upgrade {
    fn new([old, new]: [Value; 2]) -> Self {
        let (before, after) = (parsed(&old), parsed(&new));
        Self {
            old,
            new,
            before,
            after,
        }
    }

    /// The messages of the changes that are not compatible.
    fn warnings(&self) -> Vec<String> {
        let changes = self.before.diff(&self.after).into_iter();
        let harmful = changes.filter(|change| change.impact() > Impact::Compatible);
        harmful.map(|change| change.message().to_owned()).collect()
    }

    /// Tries random objects. Gives how many the old CRD took, or the first harm that one came to.
    fn try_objects(&self, random: &mut Random, count: usize) -> Result<usize, String> {
        let mut taken = 0;
        for _ in 0..count {
            let object = random.object(&self.old, "a");
            let was = writes(&self.before, &object);
            for (was, is) in was.iter().zip(writes(&self.after, &object)) {
                let Some(was) = was else { continue };
                if !is.as_ref().is_some_and(|is| keeps(was, is)) {
                    return Err(format!("{object}\nwas {was}\nis {is:?}"));
                }
                taken += 1;
            }
            if let [Some(stored), _] = was {
                self.try_later_writes(&object, stored)?;
            }
        }
        Ok(taken)
    }

    fn try_later_writes(&self, object: &Value, mut stored: Value) -> Result<(), String> {
        let managers = versions(&self.old).map(|(version, _)| json!({"apiVersion": version}));
        stored["metadata"] = json!({"name": "a", "managedFields": Vec::from_iter(managers)});
        if objections(&self.before, object, &stored) > 0 {
            return Ok(());
        }
        if objections(&self.after, object, &stored) > 0 {
            return Err(format!("{object} cannot be sent again"));
        }
        let is_added =
            |version: &(Value, bool)| version.1 && !versions(&self.old).any(|old| old == *version);
        stored["metadata"] = json!({"name": "a"});
        for (version, _) in versions(&self.new).filter(is_added) {
            let mut moved = stored.clone();
            moved["apiVersion"] = version;
            if self.before.validate(&stored).is_accepted()
                && !self.after.validate(&moved).is_accepted()
            {
                return Err(format!("the new version refuses {moved}"));
            }
        }
        Ok(())
    }
}

#[test]
fn an_upgrade_that_is_called_compatible_takes_and_keeps_every_old_object() {
    let mut checked = 0;
    for seed in 0..300 * rounds() {
        let mut random = Random::new(seed);
        let upgrade = Upgrade::new(random.upgrade());
        if upgrade.warnings().is_empty() {
            checked += upgrade.try_objects(&mut random, 60).unwrap_or_else(|harm| {
                panic!(
                    "seed {seed}: {harm}\nold {}\nnew {}",
                    upgrade.old, upgrade.new
                )
            });
        }
    }
    assert!(checked > 2000, "{checked}");
}

#[test]
fn an_upgrade_with_rare_keywords_that_harms_an_object_is_never_called_compatible() {
    let mut sole_warnings = Vec::new();
    for seed in 0..600 * rounds() {
        let mut random = Random::new(seed);
        let upgrade = Upgrade::new(random.focused_upgrade());
        let Err(harm) = upgrade.try_objects(&mut random, 25) else {
            continue;
        };
        match &upgrade.warnings()[..] {
            [] => panic!(
                "seed {seed}: {harm}\nold {}\nnew {}",
                upgrade.old, upgrade.new
            ),
            [only] => sole_warnings.push(only.clone()),
            _ => {}
        }
    }
    // Each of these checks is all that caught some upgrade, so the test would fail without it.
    let is_needed = |words: &&str| sole_warnings.iter().any(|warning| warning.contains(words));
    let checks = [
        "neither served nor stored",
        "may allow less than",
        "run-time cost limit",
        "do not get it",
        "unequal to itself",
        "the format `password` was added",
        "without a type, the format",
        "the metadata is now a map",
    ];
    assert_eq!(
        Vec::from_iter(checks.into_iter().filter(|words| !is_needed(words))),
        [""; 0]
    );
}
