//! The names that a generated file may have.

/// The name of the file in which the output folder lists the generated files.
pub(crate) const INDEX: &str = ".crdgen-index";

/// Whether `path` names a file below a folder on any system, and can be a line of the index.
pub(crate) fn is_plain_path(path: &str) -> bool {
    let is_name = |part: &str| {
        !part.trim_matches('.').is_empty()
            && !part.contains(|c: char| c.is_control() || "\\:".contains(c))
    };
    !path.starts_with('#') && path.split('/').all(is_name)
}
