//! Inputs as large as a big cluster's, which must be read a part at a time.

use std::fs;

use serde_json::{Value, json};

use crate::inputs::{Inputs, crd};
use crate::measure::{Job, compare, tenfold};

pub(crate) fn compare_all(inputs: &Inputs) {
    objects(inputs);
    crds(inputs);
    changes(inputs);
    let nested = |lines| inputs.write_text(&"- - - - - 1\n".repeat(lines));
    compare(
        "`lint` refuses 18 MB of `- - - - - 1`, against 36 MB",
        &Job::crdgen(&["lint", &nested(1_500_000)]).exits(2),
        &Job::crdgen(&["lint", &nested(3_000_000)]).exits(2),
    );
}

fn objects(inputs: &Inputs) {
    let [old, new] = inputs.large_crds();
    tenfold("`validate`, items of one `List`", 10_000, &|count| {
        Job::crdgen(&["validate", &inputs.list(count), "--crds", &old])
    });
    tenfold("`diff --objects`, items of one `List`", 10_000, &|count| {
        Job::crdgen(&["diff", &old, &new, "--objects", &inputs.list(count)]).exits(1)
    });
}

fn crds(inputs: &Inputs) {
    let sets = [102, 1020].map(|count| [100, 50].map(|most| inputs.many_crds(count, most)));
    let [few, many] = &sets;
    let bytes = fs::read_dir(&many[0]).unwrap();
    let bytes: u64 = bytes
        .map(|file| file.unwrap().metadata().unwrap().len())
        .sum();
    let row = |command: &str, job: &dyn Fn(&str, &str) -> Job| {
        let name = format!(
            "{command}, CRDs: 1020 ({} MB) against 102",
            bytes / 1_000_000
        );
        compare(&name, &job(&many[0], &many[1]), &job(&few[0], &few[1]));
    };
    row("`diff`", &|old, new| {
        Job::crdgen(&["diff", old, new]).exits(1)
    });
    row("`explain`", &|crds, _| {
        Job::crdgen(&["explain", "K7.spec", "--crds", crds])
    });
    row("Markdown", &|crds, _| {
        Job::crdgen(&["emit", "--format=markdown", "--crds", crds])
    });
    row("Helm", &|crds, _| {
        let out = inputs.new_path();
        Job::crdgen(&["generate", "--format=helm", "--crds", crds, "--out", &out])
    });
    row("`import`", &|crds, _| {
        Job::crdgen(&["import", crds, "--out", &inputs.new_path()])
    });
}

fn changes(inputs: &Inputs) {
    let sides = |fields| [100, 50].map(|maximum| inputs.wide(1, fields, maximum));
    tenfold("`diff`, accepted entries", 1000, &|fields| {
        let [old, new] = sides(fields);
        let entry = |index| {
            let path = format!(".spec.field{index}");
            json!({"crd": "k0s.example.com", "path": path, "rule": "bound-changed", "reason": "unused"})
        };
        let accepted = Value::from_iter((0..fields).map(entry));
        let config = inputs.write([json!({"accepted": accepted})]);
        Job::crdgen(&["diff", &old, &new, "--config", &config])
    });
    tenfold("`diff --objects`, changes and objects", 1000, &|count| {
        let [old, new] = sides(count);
        let object = |index| {
            let (name, field) = (format!("k{index}"), format!("field{index}"));
            json!({"apiVersion": "example.com/v1", "kind": "K0", "metadata": {"name": name}, "spec": {field: 99}})
        };
        let objects = inputs.write((0..count).map(object));
        Job::crdgen(&["diff", &old, &new, "--objects", &objects]).exits(1)
    });
    tenfold("`diff`, levels that each change", 20, &|depth| {
        let [old, new] = [100, 50].map(|maximum| {
            let size = json!({"type": "integer", "maximum": maximum});
            let wrap =
                |inner, _| json!({"type": "object", "properties": {"size": size, "next": inner}});
            let spec = (0..depth).fold(json!({"type": "string"}), wrap);
            inputs.write_text(&crd(0, &spec).to_string())
        });
        Job::crdgen(&["diff", &old, &new]).exits(1)
    });
}
