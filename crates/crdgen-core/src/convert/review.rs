//! The API server's protocol for a conversion webhook.

use serde::Serialize;
use serde_json::{Value, json};

use super::conversion::Conversion;

impl Conversion {
    /// Answers a `ConversionReview`: any kube's, or one as JSON. Send the result as the body of a
    /// `200 OK`.
    ///
    /// If an object cannot be converted, the answer is a `Failure` that names the object and the
    /// field. A panic in one of your functions becomes a `Failure` too.
    pub fn review(&self, review: &impl Serialize) -> Value {
        let review = serde_json::to_value(review).unwrap_or_default();
        let request = &review["request"];
        let (result, objects) = match self.convert_all(request) {
            Ok(objects) => (json!({"status": "Success"}), objects),
            Err(message) => (json!({"status": "Failure", "message": message}), Vec::new()),
        };
        json!({
            "apiVersion": review["apiVersion"].as_str().unwrap_or("apiextensions.k8s.io/v1"),
            "kind": "ConversionReview",
            "response": {
                "uid": request["uid"].as_str().unwrap_or_default(),
                "result": result,
                "convertedObjects": objects,
            },
        })
    }

    fn convert_all(&self, request: &Value) -> Result<Vec<Value>, String> {
        let missing = |field: &str| format!("the review has no `.request.{field}`");
        let to = request["desiredAPIVersion"].as_str();
        let to = to.ok_or_else(|| missing("desiredAPIVersion"))?;
        let objects = request["objects"]
            .as_array()
            .ok_or_else(|| missing("objects"))?;
        let convert = |(index, object): (usize, &Value)| {
            (self.convert(object.clone(), to)).map_err(|error| {
                format!("cannot convert {} to {to}: {error}", title(object, index))
            })
        };
        objects.iter().enumerate().map(convert).collect()
    }
}

/// `Queue team-a/jobs`, or the object's place in the review if it has no name.
fn title(object: &Value, index: usize) -> String {
    let kind = object["kind"].as_str().unwrap_or("object");
    let metadata = &object["metadata"];
    match (metadata["namespace"].as_str(), metadata["name"].as_str()) {
        (Some(namespace), Some(name)) => format!("{kind} {namespace}/{name}"),
        (None, Some(name)) => format!("{kind} {name}"),
        (_, None) => format!("`.request.objects[{index}]`"),
    }
}
