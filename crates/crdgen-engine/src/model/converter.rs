//! The function behind a conversion webhook, for a CRD whose author has registered it.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use serde_json::Value;

type Function = dyn Fn(Value, &str) -> Result<Value, String> + Send + Sync + RefUnwindSafe;

/// Converts an object to the version with a given name. It is no part of the manifest, so CRDs that
/// differ only in their converter are equal.
#[derive(Clone, Default)]
pub struct Converter(Option<Arc<Function>>);

impl Converter {
    /// Wraps a function whose error says why an object cannot be converted.
    pub fn new(
        function: impl Fn(Value, &str) -> Result<Value, String> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        Self(Some(Arc::new(function)))
    }

    /// Whether there is a function.
    pub fn is_known(&self) -> bool {
        self.0.is_some()
    }

    /// Converts `object`. Without a function, the object stays as it is.
    pub(crate) fn convert(&self, object: Value, version: &str) -> Result<Value, String> {
        match &self.0 {
            Some(function) => function(object, version),
            None => Ok(object),
        }
    }
}

impl PartialEq for Converter {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Converter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Converter").field(&self.is_known()).finish()
    }
}
