//! What a registered conversion adds to a verdict.

use std::borrow::Cow;

use serde_json::Value;

use super::{Validator, Verdict};
use crate::model::{Finding, ObjectRule, Path};

impl Validator<'_> {
    /// An object of any version, in the validator's version. If the CRD's conversion is not known,
    /// the object stays as it is.
    pub(crate) fn converted<'o>(&self, object: &'o Value) -> Result<Cow<'o, Value>, Box<Finding>> {
        let (converter, name) = (&self.crd.converter, &self.version.name);
        if !converter.is_known() || object["apiVersion"] == self.crd.api_version(self.version) {
            return Ok(Cow::Borrowed(object));
        }
        let converted = converter.convert(object.clone(), name).map_err(|cause| {
            let message = format!("the stored object cannot be converted to {name}: {cause}");
            Box::new(Finding::new(
                ObjectRule::ConversionFailed,
                Path::root(),
                message,
            ))
        });
        converted.map(Cow::Owned)
    }

    /// Takes an accepted object to the storage version and back, as the server does on a write.
    pub(crate) fn store_converted(&self, verdict: &mut Verdict) {
        let Some(storage) = self.crd.storage_version() else {
            return;
        };
        if !self.crd.converter.is_known() || self.version.storage || !verdict.is_accepted() {
            return;
        }
        let in_storage = Validator::new(self.crd, storage, self.targets);
        let read = in_storage.converted(&verdict.stored).and_then(|stored| {
            let stored = in_storage.with_defaults(&stored);
            self.converted(&stored).map(Cow::into_owned)
        });
        match read {
            Ok(read) => verdict.stored = read,
            Err(finding) => verdict.findings.push(*finding),
        }
    }
}
