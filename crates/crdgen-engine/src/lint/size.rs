//! A CRD that is too large for client-side apply, for etcd, or for one request.

use std::cmp::Reverse;
use std::io;

use serde::Serialize;

use crate::model::{Crd, Finding, LintRule, Path, Schema};

/// The limit on all annotations of an object. Client-side apply copies the object into an annotation.
const ANNOTATION_BYTES: usize = 256 << 10;
/// etcd's default `--max-request-bytes`.
const ETCD_BYTES: usize = 1536 << 10;
const REQUEST_BYTES: usize = 3 << 20;
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub(crate) fn check(crd: &Crd) -> Option<Finding> {
    let size = json_size(crd);
    let annotations = &crd.metadata.annotations;
    let old_copy = annotations.get(LAST_APPLIED).map_or(0, json_size);
    let others = annotations.iter().filter(|(key, _)| *key != LAST_APPLIED);
    let others: usize = others.map(|(key, value)| key.len() + value.len()).sum();
    let applied = size - old_copy + LAST_APPLIED.len() + others;
    if size.max(applied) <= ANNOTATION_BYTES {
        return None;
    }

    let at = Path::of(["metadata", "name"]);
    let over = |size, limit, what| {
        let (size, limit) = (kib(size), kib(limit));
        format!("the CRD takes {size} as JSON, over the {limit} that {what}")
    };
    let (finding, way_out) = if size > REQUEST_BYTES {
        let message = over(size, REQUEST_BYTES, "a request may have");
        (
            Finding::new(LintRule::TooLargeForRequest, Path::root(), message),
            "",
        )
    } else if let Some(stored) = stored_size(crd, size).filter(|&size| size > ETCD_BYTES) {
        let message = over(stored, ETCD_BYTES, "etcd stores by default");
        (
            Finding::new(LintRule::TooLargeForEtcd, Path::root(), message),
            "",
        )
    } else if applied > ANNOTATION_BYTES {
        let message = over(
            applied,
            ANNOTATION_BYTES,
            "client-side `kubectl apply` can handle",
        );
        let way_out = "install it with `kubectl apply --server-side`, or ";
        (
            Finding::new(LintRule::TooLargeForApply, Path::root(), message),
            way_out,
        )
    } else {
        return None;
    };
    let help = format!("{way_out}{}\n{}", remedy(crd, size), heaviest_fields(crd));
    Some(finding.with_help(help.trim_end()).with_source(at))
}

/// The server stores a schema only once if all versions share it. Returns `None` if the CRD is too
/// small for this saving to matter.
fn stored_size(crd: &Crd, size: usize) -> Option<usize> {
    let repeats = |schema| (crd.versions.len() - 1) * json_size(schema);
    (size > ETCD_BYTES).then(|| size - crd.shared_schema().map_or(0, repeats))
}

fn remedy(crd: &Crd, size: usize) -> String {
    let mut bytes = 0;
    for root in crd.versions.iter().filter_map(|v| v.schema.as_ref()) {
        root.walk(|node| bytes += node.schema.description.as_ref().map_or(0, String::len));
    }
    let mut roots = crd.versions.iter().filter_map(|v| v.schema.as_ref());
    let how = if roots.any(|root| root.origin.type_name.is_some()) {
        " (`Registry::descriptions`)"
    } else {
        ""
    };
    match bytes * 100 / size {
        ..20 => "replace the schema of a heavy field with `x-kubernetes-preserve-unknown-fields`"
            .to_owned(),
        share => format!("shorten or drop the descriptions, which are {share}% of it{how}"),
    }
}

/// The largest members of the stored version's spec and status.
fn heaviest_fields(crd: &Crd) -> String {
    let root = crd.storage_version().and_then(|v| v.schema.as_ref());
    let mut fields: Vec<(usize, [&str; 2])> = Vec::new();
    for (top, parent) in root.iter().flat_map(|root| &root.properties) {
        let weigh =
            |(name, field): (_, &Schema)| (json_size(field), [top.as_str(), String::as_str(name)]);
        fields.extend(parent.properties.iter().map(weigh));
    }
    fields.sort_by_key(|&(size, _)| Reverse(size));
    let heaviest = fields.iter().take(3).filter(|(size, _)| *size >= 1 << 10);
    let heaviest: Vec<_> = heaviest
        .map(|&(size, names)| format!("`{}` ({})", Path::of(names), kib(size)))
        .collect();
    if heaviest.is_empty() {
        String::new()
    } else {
        format!("the heaviest fields are {}", heaviest.join(", "))
    }
}

fn kib(bytes: usize) -> String {
    format!("{} KiB", bytes.div_ceil(1 << 10))
}

/// The length of compact JSON from Go, which writes `<`, `>` and `&` as six characters.
fn json_size(value: &impl Serialize) -> usize {
    struct Counter(usize);

    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let escaped = bytes
                .iter()
                .filter(|byte| matches!(byte, b'<' | b'>' | b'&'));
            self.0 += bytes.len() + 5 * escaped.count();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut counter = Counter(0);
    serde_json::to_writer(&mut counter, value).map_or(0, |()| counter.0)
}
