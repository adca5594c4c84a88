use std::collections::BTreeMap;
use std::fs;

use crdgen_engine::model::Crd;
use serde_json::json;

use super::Error;
use crate::generate::registry::{Format, Registry, Settings};

fn files(crds: &[Crd], settings: &Settings) -> Result<BTreeMap<String, String>, Error> {
    let files = super::files(&crds.to_vec().into(), settings)?.into_iter();
    Ok(files.map(|file| (file.path, file.content)).collect())
}

fn crd(description: &str) -> Crd {
    let root = json!({"type": "object", "description": description});
    let versions = json!([{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}}]);
    let spec = json!({"group": "example.com", "scope": "Cluster", "names": {"kind": "Widget", "plural": "widgets"}, "versions": versions});
    Crd::decode(&json!({"metadata": {"name": "widgets.example.com"}, "spec": spec})).value
}

fn with_template(name: &str, text: &str) -> Result<BTreeMap<String, String>, Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    files(
        &[crd("A widget.")],
        &Registry::new()
            .formats(Format::ALL)
            .templates(folder.path())
            .settings,
    )
}

#[test]
fn the_default_formats_are_crds_and_openapi() {
    let files = files(&[crd("")], &Registry::new().settings).unwrap();
    assert_eq!(
        files.keys().collect::<Vec<_>>(),
        [
            "crds/example.com_widgets.yaml",
            "openapi/example.com_v1.json"
        ]
    );
}

#[test]
fn an_own_header_reaches_every_text_file_and_keeps_the_mark() {
    for (path, text) in with_template("header.txt.j2", "Licensed --> under */ MIT").unwrap() {
        assert!(text.contains("crdgen"), "{path}");
        assert_eq!(
            text.contains("Licensed"),
            !path.ends_with(".json"),
            "{path}"
        );
    }
}

#[test]
fn a_template_can_wrap_the_built_in_one() {
    let files = with_template(
        "reference.md.j2",
        "{% include 'builtin/reference.md.j2' %}Footer of {{ group }}",
    )
    .unwrap();
    assert!(
        files["docs/example.com.md"].contains("A widget.")
            && files["docs/example.com.md"].ends_with("Footer of example.com\n")
    );
}

#[test]
fn a_templates_error_has_its_file_and_line() {
    for text in ["\n{{ nothing.here }}", "\n{% if %}"] {
        let error = with_template("rbac.yaml.j2", text).unwrap_err().to_string();
        assert!(error.contains("rbac.yaml.j2:2: "), "{error}");
    }
    assert!(
        with_template("header.txt", "")
            .unwrap_err()
            .to_string()
            .contains("did you mean `header.txt.j2`")
    );
}

#[test]
fn helm_takes_braces_in_a_description_as_text() {
    let files = files(
        &[crd("Use {{ .Name }}")],
        &Registry::new()
            .formats(&[Format::Helm])
            .chart("own", "1.2.3")
            .settings,
    )
    .unwrap();
    assert!(
        files["chart/templates/example.com_widgets.yaml"].contains(r#"Use {{ "{{" }} .Name }}"#)
    );
    assert!(
        files["chart/Chart.yaml"].contains("name: own\n")
            && files["chart/Chart.yaml"].contains("version: 1.2.3\n")
    );
}

#[test]
fn no_name_leads_out_of_the_folder() {
    for name in ["../up", "/root", "a/b", "a\\b", ".."] {
        let (mut by_group, mut by_kind, mut by_version) = (crd(""), crd(""), crd(""));
        by_group.group = name.to_owned();
        by_kind.names.kind = name.to_owned();
        by_version.versions[0].name = name.to_owned();
        for crd in [by_group, by_kind, by_version] {
            assert!(matches!(
                files(&[crd], &Registry::new().formats(Format::ALL).settings),
                Err(Error::UnsafeName(_))
            ));
        }
    }
}

fn two_kinds() -> [Crd; 2] {
    let mut other = crd("");
    (other.names.kind, other.names.plural) = ("Gadget".to_owned(), "gadgets".to_owned());
    other.metadata.name = "gadgets.example.com".to_owned();
    [other, crd("")]
}

fn at(paths: &[(Format, &str)]) -> Result<BTreeMap<String, String>, Error> {
    let add = |registry: Registry, &(format, path)| registry.path(format, path);
    files(
        &two_kinds(),
        &paths
            .iter()
            .fold(Registry::new().formats(&[]), add)
            .settings,
    )
}

#[test]
fn a_format_goes_to_each_of_its_paths() {
    let files = at(&[
        (Format::Crd, "charts/op/crds/{plural}.{group}.yaml"),
        (Format::Crd, "./deploy/all.yaml"),
        (Format::Crd, "all.json"),
        (Format::Kustomize, "deploy/"),
        (Format::Sample, "{version}/{Kind}.yaml"),
    ])
    .unwrap();
    assert_eq!(
        Vec::from_iter(files.keys()),
        [
            "all.json",
            "charts/op/crds/gadgets.example.com.yaml",
            "charts/op/crds/widgets.example.com.yaml",
            "deploy/all.yaml",
            "deploy/kustomization.yaml",
            "v1/Gadget.yaml",
            "v1/Widget.yaml"
        ]
    );
    assert_eq!(files["deploy/all.yaml"].split("\n---\n").count(), 2);
    assert!(files["all.json"].contains(r#""kind": "List""#));
    assert!(files["deploy/kustomization.yaml"].ends_with("resources:\n- all.yaml\n"));
}

#[test]
fn a_faulty_pattern_is_an_error_that_says_why() {
    for (format, path, reason) in [
        (
            Format::Crd,
            "{group}.yaml",
            "gadgets.example.com v1 and widgets.example.com v1 would both be written to example.com.yaml",
        ),
        (
            Format::JsonSchema,
            "all.json",
            "would both be written to all.json",
        ),
        (Format::Crd, "{plurl}.yaml", "did you mean `{plural}`"),
        (Format::Crd, "{plural.yaml", "a brace has no partner"),
        (Format::Crd, "../{plural}.yaml", "below the output folder"),
        (Format::Crd, "/{plural}.yaml", "below the output folder"),
        (Format::Markdown, "{kind}.md", "not about one `{kind}`"),
    ] {
        let error = at(&[(format, path)]).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn templates_in_the_authors_chart_read_none_of_our_values() {
    let files = at(&[(Format::Helm, "chart/templates/crds.yaml")]).unwrap();
    assert_eq!(Vec::from_iter(files.keys()), ["chart/templates/crds.yaml"]);
    assert!(!files["chart/templates/crds.yaml"].contains(".Values"));
    let files = at(&[(Format::Helm, "chart/templates/crds/")]).unwrap();
    assert!(!files.is_empty());
    for path in files.keys() {
        assert!(
            path.starts_with("chart/templates/crds/example.com_"),
            "{path}"
        );
    }
}

#[test]
fn a_description_keeps_its_lists_and_code_and_opens_no_other_block() {
    for (description, expected) in [
        ("a\nb\n\nc", "a b\n\nc"),
        ("a:\n  - b\n    c\n\n  * d", "a:\n\n- b c\n- d"),
        ("3. a\n4. b\n\nc", "3. a\n4. b\n\nc"),
        ("a\n```\n- b\n```\nc", r"a<br>\`\`\`<br>- b<br>\`\`\`<br>c"),
        ("# a\nb\n---\nc", r"\# a b --- c"),
        ("[a]: b\n\n> c", "\\[a\\]: b\n\n&gt; c"),
    ] {
        assert_eq!(super::markdown::text(description), expected);
    }
}

#[test]
fn a_kind_with_a_path_of_its_own_is_written_only_there() {
    let crd = |kind: &str, plural: &str| {
        let spec =
            serde_json::json!({"group": "example.com", "names": {"kind": kind, "plural": plural}});
        let name = format!("{plural}.example.com");
        crdgen_engine::model::Crd::decode(
            &serde_json::json!({"metadata": {"name": name}, "spec": spec}),
        )
        .value
    };
    let bundle = vec![crd("RoadSign", "roadsigns"), crd("BusStop", "busstops")].into();
    let render = |kind| {
        let registry = crate::Registry::new()
            .formats(&[crate::Format::Kustomize])
            .path_for(kind, crate::Format::Crd, "crds/road-sign.yaml");
        super::files(&bundle, &registry.settings)
    };
    for name in ["RoadSign", "roadsigns.example.com"] {
        let files = render(name).unwrap();
        let paths = Vec::from_iter(files.iter().map(|file| file.path.as_str()));
        assert_eq!(
            paths,
            [
                "crds/example.com_busstops.yaml",
                "crds/road-sign.yaml",
                "kustomization.yaml"
            ]
        );
        assert!(!files[1].content.contains("BusStop"));
        assert!(
            files[2]
                .content
                .ends_with("- crds/example.com_busstops.yaml\n- crds/road-sign.yaml\n")
        );
    }
    let error = render("Roadsign").err().unwrap().to_string();
    assert!(
        error.contains("no registered kind is named `Roadsign`"),
        "{error}"
    );
}
