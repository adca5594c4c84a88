use serde_json::{Value, json};

use crate::fixtures::{assert_has, crds, widget, widgets};

#[test]
fn unknown_kinds_and_fields_refuse_an_object() {
    let crds = crds(&widgets(
        json!({"type": "object", "properties": {"size": {"type": "integer"}}}),
    ));
    let rule = |object: Value| {
        crds.validate(&object)
            .errors()
            .next()
            .unwrap()
            .rule()
            .to_owned()
    };
    assert_eq!(rule(widget(json!({"sise": 1}))), "unknown-field");
    assert_eq!(
        rule(json!({"apiVersion": "v1", "kind": "Pod"})),
        "unknown-kind"
    );
}

#[test]
fn the_kubernetes_libraries_are_evaluated() {
    let rules = [
        "quantity(self).isGreaterThan(quantity('1Mi'))",
        "url('https://example.com/' + self).getEscapedPath() == '/1Gi'",
        "cidr('10.0.0.0/8').containsIP('10.0.0.' + self.find('[0-9]'))",
        "semver(self.substring(0, 1) + '.2.3').major() == 1",
        "sets.contains(['1Gi', 'b'], [self])",
        "'%s!'.format([self.lowerAscii()]) == '1gi!'",
        "format.dns1123Label().validate(self).hasValue()",
        "[self.size(), 4].isSorted() && [self.size(), 4].sum() == 7",
    ];
    for rule in rules {
        let crd = widgets(
            json!({"type": "string", "maxLength": 20, "x-kubernetes-validations": [{"rule": rule}]}),
        );
        let is_accepted = |text| crds(&crd).validate(&widget(json!(text))).is_accepted();
        assert_eq!(["1Gi", "wrong"].map(is_accepted), [true, false], "{rule}");
    }
}

#[test]
fn a_value_that_matches_no_branch_is_told_of_the_six_nearest() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let fields: Value = (names.iter())
        .map(|&name| (name, json!({"type": "string"})))
        .collect();
    let mut branches = names.map(|name| json!({"required": [name]}));
    branches[0] = json!({"required": ["a", "b"]});
    let crd = widgets(json!({"type": "object", "properties": fields, "oneOf": branches}));
    let verdict = crds(&crd).validate(&widget(json!({})));
    let output = verdict.errors().next().unwrap().to_string();
    assert_has(&output, &["matches none of the 8 alternatives of `oneOf`"]);
    let (_, help) = output.split_once("fix one of these: ").unwrap();
    let places: Vec<_> = (help.split("; "))
        .filter_map(|reason| reason.split(':').next())
        .collect();
    let expected = ["b", "c", "d", "e", "f", "g"].map(|name| format!(".spec.{name}"));
    assert_eq!(places, expected, "{output}");
}

#[test]
fn a_rule_stops_at_its_run_time_cost() {
    let rule = "self.all(a, self.all(b, self.all(c, a + b + c >= 0)))";
    let crd = widgets(
        json!({"type": "array", "items": {"type": "integer"}, "x-kubernetes-validations": [{"rule": rule}]}),
    );
    let verdict = crds(&crd).validate(&widget(json!(vec![1; 5000])));
    assert_eq!(verdict.errors().next().unwrap().rule(), "rule-cost");
}
