//! Turns a schema's `default` from JSON into a value of the field's Rust type.

use serde_json::Value;

use super::build::Types;
use super::model::{Body, Literal, Presence, StoredType, Ty, TypeId};
use crate::syntax::literal;

impl Types<'_> {
    /// `None` if Rust has no literal for the value, as for a `Value`. Only the server then applies the
    /// default. Sets `is_filled` if `value` omits a field that has its own default, because serde
    /// will write that field too.
    pub(super) fn literal(&self, ty: &Ty, value: &Value, is_filled: &mut bool) -> Option<Literal> {
        let empty = || Some(Literal::Empty(ty.clone()));
        let call =
            |function, argument: Literal| Literal::Call(ty.clone(), function, argument.into());
        Some(match (ty, value) {
            (_, Value::Null) => return None,
            (Ty::Option(inner), _) => Literal::Some(self.literal(inner, value, is_filled)?.into()),
            (Ty::Bool, Value::Bool(false)) => return empty(),
            (Ty::Bool, Value::Bool(true)) => Literal::Scalar("true".to_owned()),
            (Ty::Integer(integer), _) => match value
                .as_i64()
                .filter(|value| (integer.least..=integer.most).contains(value))?
            {
                0 => return empty(),
                value => Literal::Scalar(value.to_string()),
            },
            (Ty::Float, _) if value.as_f64()? == 0.0 => return empty(),
            (Ty::Float, _) => Literal::Scalar(format!("{:?}", value.as_f64()?)),
            (Ty::String, Value::String(text)) if text.is_empty() => return empty(),
            (Ty::String, Value::String(text)) => Literal::String(text.clone()),
            (Ty::Number, Value::Number(number)) if number.is_i64() => {
                call("::from", Literal::Scalar(literal::number(number)))
            }
            (Ty::Stored(StoredType::Time), _) => {
                call("", Literal::String(value.as_str()?.to_owned()))
            }
            (Ty::IntOrString | Ty::Stored(_), Value::String(text)) => {
                call("::String", Literal::String(text.clone()))
            }
            (Ty::IntOrString | Ty::Stored(_), _) => {
                call("::Int", Literal::Scalar(value.as_i64()?.to_string()))
            }
            (Ty::List(_), Value::Array(items)) if items.is_empty() => return empty(),
            (Ty::List(inner), Value::Array(items)) => {
                let item = |item| self.literal(inner, item, is_filled);
                Literal::List(items.iter().map(item).collect::<Option<_>>()?)
            }
            (Ty::Map(_), Value::Object(members)) if members.is_empty() => return empty(),
            (Ty::Map(inner), Value::Object(members)) => {
                let entry = |(key, value): (&String, _)| {
                    Some((key.clone(), self.literal(inner, value, is_filled)?))
                };
                Literal::Map(members.iter().map(entry).collect::<Option<_>>()?)
            }
            (Ty::Defined(id), _) => return self.defined_literal(*id, value, is_filled),
            _ => return None,
        })
    }

    fn defined_literal(&self, id: TypeId, value: &Value, is_filled: &mut bool) -> Option<Literal> {
        let definition = self.get(id);
        let fields = match &definition.body {
            Body::Values(variants) => {
                let (variant, _) = variants.iter().find(|(_, name)| value == name)?;
                return Some(Literal::Variant(id, variant.clone()));
            }
            Body::Union(_) | Body::Tagged { .. } => return None,
            Body::Struct(fields) => fields,
        };
        let members = value.as_object()?;
        let mut given = Vec::new();
        for field in fields {
            match (members.get(field.name), &field.presence) {
                (_, Presence::Flattened | Presence::Others) | (None, Presence::Required) => {
                    return None;
                }
                (Some(value), _) => given.push((
                    field.identifier.clone(),
                    self.literal(&field.ty, value, is_filled)?,
                )),
                (None, Presence::Default(_)) => *is_filled = true,
                (None, Presence::Optional | Presence::OptionalOrNull) => {}
            }
        }
        Some(if given.is_empty() && definition.has_default {
            Literal::Empty(Ty::Defined(id))
        } else {
            Literal::Struct(id, given)
        })
    }
}
