//! Why an expression has no value.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    /// The server's evaluation fails too, unless `&&` or `||` can do without this value.
    #[error("{0}")]
    Error(String),
    /// The value cannot be worked out here, so the server's verdict is unknown.
    #[error("{0}")]
    Unsupported(String),
    /// The result depends on a value that a tool fills in later, such as an encrypted value.
    #[error("it reads a value that is not known yet")]
    Unknown,
    #[error("it costs more than the server allows one call")]
    CallLimit,
    #[error("the object's rules together cost more than the server allows")]
    ObjectLimit,
    /// Work that the server's prices overlook has used up the time or memory set aside for it.
    #[error("the object's rules take more work than crdgen's limit allows")]
    WorkLimit,
}

impl Fault {
    pub(super) fn error(message: impl Into<String>) -> Self {
        Self::Error(message.into())
    }

    pub(super) fn unsupported(message: impl Into<String>) -> Self {
        Self::Unsupported(message.into())
    }

    pub(super) fn overflow() -> Self {
        Self::error("the result is out of range")
    }

    /// Whether evaluation ends here, whatever the expression around it.
    pub(crate) fn is_final(&self) -> bool {
        !matches!(self, Self::Error(_) | Self::Unsupported(_) | Self::Unknown)
    }
}
