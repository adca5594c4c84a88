//! The columns of `kubectl get`.

use super::jsonpath::{self, Destination};
use super::sink::{FindingSink, quoted};
use crate::model::{Column, ColumnType, Finding, LintRule, Path, Schema, Type, Version};

const FORMATS: [&str; 8] = [
    "byte",
    "date",
    "date-time",
    "double",
    "float",
    "int32",
    "int64",
    "password",
];

pub(super) fn check(version: &Version, root: &Schema, sink: &mut FindingSink) {
    for (index, column) in version.columns.iter().enumerate() {
        let at = sink
            .version_path()
            .field("additionalPrinterColumns")
            .index(index);
        let mut refuse = |field, message: &str, help: &str| {
            let finding = Finding::new(LintRule::InvalidColumn, at.field(field), message);
            sink.in_manifest(finding.with_help(help));
        };
        if column.name.is_empty() {
            refuse("name", "the column has no name", "give it a heading");
        }
        if let Some(format) = column.format.as_deref().filter(|f| !FORMATS.contains(f)) {
            let help = format!("use one of {}, or none", quoted(FORMATS));
            refuse(
                "format",
                &format!("`{format}` is not a column format"),
                &help,
            );
        }
        if column.json_path.starts_with('.') {
            check_target(column, root, &at, sink);
        } else {
            let message = "a column needs a `jsonPath` that starts with a dot";
            refuse(
                "jsonPath",
                message,
                "write it as `.spec.size`, without `$` or braces",
            );
        }
    }
}

fn check_target(column: &Column, root: &Schema, at: &Path, sink: &mut FindingSink) {
    let name = &column.name;
    let path = match jsonpath::parse(&column.json_path) {
        Ok(Some(path)) => path,
        Ok(None) => return,
        Err(fault) => {
            let message = format!("the path of column `{name}` does not parse: {fault}");
            let finding = Finding::new(LintRule::ColumnPath, Path::root(), message);
            let help = "until it does, `kubectl get` shows none of the columns from here on";
            return sink.at(at.field("jsonPath"), finding.with_help(help));
        }
    };
    let (field, fitting) = match jsonpath::follow(root, &path) {
        Destination::Unknown => return,
        Destination::Nothing { reason, help } => {
            let message = format!("column `{name}` is always empty: {reason}");
            let finding = Finding::new(LintRule::ColumnPath, path, message);
            return sink.at(at.field("jsonPath"), finding.with_help(help));
        }
        Destination::IntOrString => ("int-or-string".to_owned(), ColumnType::String),
        Destination::Field(ty) => (ty.to_string(), column_type(ty)),
    };
    // A string column prints anything.
    let fits = matches!(
        (column.ty, fitting),
        (ColumnType::String, _) | (ColumnType::Number, ColumnType::Integer)
    ) || column.ty == fitting
        || column.ty == ColumnType::Date && field == "string";
    if !fits {
        let ty = column.ty;
        let message = format!("column `{name}` has type `{ty}`, but its field has type `{field}`");
        let finding = Finding::new(LintRule::ColumnType, path, message);
        let help = format!("give the column the type `{fitting}`");
        sink.at(at.field("type"), finding.with_help(help));
    }
}

/// A string column shows lists and objects as JSON.
fn column_type(field: Type) -> ColumnType {
    match field {
        Type::Integer => ColumnType::Integer,
        Type::Number => ColumnType::Number,
        Type::Boolean => ColumnType::Boolean,
        Type::String | Type::Array | Type::Object => ColumnType::String,
    }
}
