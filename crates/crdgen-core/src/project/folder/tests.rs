use std::fs;
use std::path::Path;

use crdgen_engine::model::Crd;
use serde_json::json;

use super::{Error, Plan, Provenance, generate};
use crate::generate::registry::{Bundle, Format, Registry};
use crate::generate::render::{self, File};
use crate::project::index::Writer;

fn headerless(description: &str, path: &str) -> Vec<File> {
    let root = json!({"type": "object", "description": description});
    let versions = json!([{"name": "v1", "schema": {"openAPIV3Schema": root}}]);
    let crd = Crd::decode(&json!({"spec": {"versions": versions}})).value;
    let registry = Registry::new()
        .formats(&[])
        .path(Format::Crd, path)
        .header(false);
    render::files(&vec![crd].into(), &registry.settings).unwrap()
}

fn write(folder: &Path, description: &str, path: &str) -> Result<Plan, Error> {
    let bundle = Bundle::from(vec![Crd::default()]);
    generate(
        folder,
        headerless(description, path),
        false,
        &Provenance::of_registry(Writer::Generate, &bundle),
    )
}

#[test]
fn a_file_without_a_header_is_updated_and_removed_while_nobody_edits_it() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name));
    write(folder.path(), "first", "a.yaml").unwrap();
    assert!(read("a.yaml").unwrap().starts_with("apiVersion:"));
    write(folder.path(), "second", "a.yaml").unwrap();
    assert!(read("a.yaml").unwrap().contains("second"));
    write(folder.path(), "second", "b.yaml").unwrap();
    assert!(read("a.yaml").is_err());

    fs::write(folder.path().join("b.yaml"), "mine").unwrap();
    assert!(matches!(
        write(folder.path(), "third", "b.yaml"),
        Err(Error::InTheWay(_))
    ));
    write(folder.path(), "third", "c.yaml").unwrap();
    assert_eq!(read("b.yaml").unwrap(), "mine");
}
