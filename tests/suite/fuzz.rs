//! Seeded noise through our own parsers: no input may panic. `FUZZ_ROUNDS=200` makes a long run.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::common::{Sandbox, in_group, objects, recorded, stream, widget, widgets};

fn seeds() -> impl Iterator<Item = Rng> {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    (0..rounds).map(Rng::with_seed)
}

/// `text` with a few slices cut, repeated, or replaced by one of `parts`.
fn garble(text: &str, parts: &[&str], rng: &mut Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..rng.usize(1..4) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.floor_char_boundary(start + rng.usize(..6));
        let repeated = text[start..end].repeat(rng.usize(..4));
        text.replace_range(
            start..end,
            if rng.bool() {
                parts[rng.usize(..parts.len())]
            } else {
                &repeated
            },
        );
    }
    text
}

fn survives(sandbox: &Sandbox, args: &[&str]) {
    let run = sandbox.run(args);
    assert!(
        run.code <= 2 && !run.stderr.contains("panicked"),
        "{args:?}: {}",
        run.stderr
    );
}

/// Every string that the recorded CRDs have under `key`.
fn recorded_texts(key: &str) -> Vec<String> {
    fn collect(value: &Value, key: &str, found: &mut Vec<String>) {
        found.extend(
            value[key]
                .as_str()
                .filter(|text| text.len() < 300)
                .map(str::to_owned),
        );
        let children = value
            .as_object()
            .into_iter()
            .flat_map(|members| members.values())
            .chain(value.as_array().into_iter().flatten());
        children.for_each(|child| collect(child, key, found));
    }
    let mut found = Vec::new();
    recorded("admission")
        .iter()
        .chain(&recorded("objects"))
        .for_each(|case| collect(&case["crd"], key, &mut found));
    found
}

/// Lints a CRD for each schema, and validates the matching value against it.
fn check_all(cases: Vec<(Value, Value)>) {
    let (mut crds, mut objects) = (Vec::new(), Vec::new());
    for (index, (schema, value)) in cases.into_iter().enumerate() {
        crds.push(in_group(widgets(schema), &format!("g{index}.example.com")));
        objects.push(widget(value));
        objects[index]["apiVersion"] = json!(format!("g{index}.example.com/v1"));
    }
    let sandbox = Sandbox::new()
        .file("crds", stream(&crds))
        .file("objects", stream(&objects));
    survives(&sandbox, &["lint", "crds"]);
    survives(
        &sandbox,
        &["validate", "objects", "--crds=crds", "--old=objects"],
    );
}

#[test]
fn garbled_patterns_never_panic() {
    let parts = [
        "(", ")", "[", "]", "[^", "\\", "{", "{1000}", "(?", "(?P<", "[[:", ":]]", "\\p{", "\\x{",
        "\\Q", "-", "|", "*", "é", "\\0", "(?i)",
    ];
    let patterns = recorded_texts("pattern");
    for mut rng in seeds() {
        let case = |pattern: &String| {
            (
                json!({"type": "string", "pattern": garble(pattern, &parts, &mut rng)}),
                json!("aé1"),
            )
        };
        check_all(patterns.iter().cycle().take(400).map(case).collect());
    }
}

#[test]
fn garbled_rules_never_panic() {
    let parts = [
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        ".",
        ".?",
        "?",
        ":",
        "'",
        "\"\"\"",
        "r'",
        "b'",
        "\\",
        "\\u",
        "-",
        "!",
        "0",
        "é",
        "self",
        "self.s",
        "self.n",
        "self.l",
        "9223372036854775807",
        "1e999",
        "1u",
        " / 0",
        " % ",
        " * ",
        " + ",
        ".all(x, ",
        "has(",
        "null",
        ".substring(-1)",
        ".format([",
        "%.99f",
        "dyn(",
    ];
    let rules = recorded_texts("rule");
    let properties = json!({"s": {"type": "string"}, "n": {"type": "integer"}, "l": {"type": "array", "items": {"type": "integer"}}});
    for mut rng in seeds() {
        let case = |rule: &String| {
            let rules = json!([{"rule": garble(rule, &parts, &mut rng)}]);
            (
                json!({"type": "object", "properties": properties, "x-kubernetes-validations": rules}),
                json!({"s": "é", "n": i64::MIN, "l": [1]}),
            )
        };
        check_all(rules.iter().map(case).collect());
    }
}

#[test]
fn garbled_formatted_strings_never_panic() {
    let samples = [
        ("date-time", "2025-01-31T12:00:00.5+01:00"),
        ("duration", "1h30m"),
        ("uri", "https://u:p@[::1]:80/a%20b?q#f"),
        ("email", "\"a b\" <a@example.com>"),
        ("cidr", "10.0.0.0/8"),
        ("ipv4", "192.0.2.1"),
        ("mac", "00:00:5e:00:53:01"),
        ("isbn", "0-306-40615-2"),
        ("rgbcolor", "rgb(1, 2, 3)"),
        ("hostname", "a.example.com"),
    ];
    let rules = [
        "isURL(self)",
        "isQuantity(self)",
        "isSemver(self)",
        "isCIDR(self)",
        "duration(self) > duration('0s')",
        "timestamp(self).getHours(self) > 0",
    ];
    let parts = [
        "é",
        "%",
        ":",
        "[",
        "\"",
        "\\",
        "99999999999999999999",
        ".",
        "-",
        "e",
        "(",
        "@",
    ];
    for mut rng in seeds() {
        let case = |index: usize| {
            let (format, sample) = samples[index % samples.len()];
            let schema = if rng.bool() {
                json!({"type": "string", "format": format, "x-kubernetes-validations": [{"rule": "self == self"}]})
            } else {
                json!({"type": "string", "x-kubernetes-validations": rules.map(|rule| json!({"rule": rule}))})
            };
            (schema, json!(garble(sample, &parts, &mut rng)))
        };
        check_all((0..400).map(case).collect());
    }
}

#[test]
fn garbled_files_never_panic() {
    let parts = [
        "\n",
        "\t",
        "---\n",
        "...",
        ": ",
        "- ",
        "&a ",
        "*a",
        "<<: ",
        "!!binary ",
        "? ",
        "|",
        "{{",
        "[",
        "\"",
        "'",
        "\\",
        "é",
        "\u{feff}",
        "\r",
        "#",
        "%",
    ];
    let crd = widgets(json!({"type": "object", "properties": {"a": {"type": "array"}}}));
    let texts = [format!("{crd:#}"), "kind: CustomResourceDefinition\napiVersion: apiextensions.k8s.io/v1\nspec: &a\n  group: é\n  versions:\n  - name: |\n      v1\n".to_owned()];
    for mut rng in seeds() {
        let add = |sandbox: Sandbox, index: usize| {
            sandbox.file(
                &format!("{index}.yaml"),
                garble(&texts[index % 2], &parts, &mut rng),
            )
        };
        survives(&(0..400).fold(Sandbox::new(), add), &["lint", "."]);
    }
}

#[test]
fn mutated_crds_never_panic() {
    let cases = recorded("compat");
    for mut rng in seeds() {
        let mut mutated = |case: &Value| {
            let mut crd = case["new"].clone();
            crd["spec"]["versions"] = objects::mutate(&crd["spec"]["versions"], &mut rng);
            crd
        };
        let new: Vec<_> = cases.iter().map(&mut mutated).collect();
        let sandbox = Sandbox::new()
            .file("old", stream(cases.iter().map(|case| &case["old"])))
            .file("new", stream(&new));
        for args in [
            &["lint", "new"][..],
            &["diff", "old", "new"],
            &["diff", "new", "old"],
        ] {
            survives(&sandbox, args);
        }
    }
}
