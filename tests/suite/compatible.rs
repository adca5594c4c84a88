//! "Compatible" is never wrong: random upgrades, tried on random objects.

use crdgen::{Crds, Impact, Verdict};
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

#[test]
fn an_upgrade_that_is_called_compatible_takes_and_keeps_every_old_object() {
    let mut checked = 0;
    for seed in 0..300 * rounds() {
        let mut random = Random::new(seed);
        let [old, new] = random.upgrade();
        let (before, after) = (parsed(&old), parsed(&new));
        if before
            .diff(&after)
            .iter()
            .any(|change| change.impact() > Impact::Compatible)
        {
            continue;
        }
        for _ in 0..60 {
            let object = random.object(&old, "a");
            for (was, is) in writes(&before, &object).iter().zip(writes(&after, &object)) {
                let Some(was) = was else { continue };
                assert!(
                    is.as_ref().is_some_and(|is| keeps(was, is)),
                    "seed {seed}: {object}\nwas {was}\nis {is:?}\nold {old}\nnew {new}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 2000, "{checked}");
}
