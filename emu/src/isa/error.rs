//! The eleven ways in which an instruction can fail.

/// A hardware error; its discriminant is the code that the BIOS finds in R0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum HardwareError {
    #[error("invalid memory read")]
    MemoryRead,
    #[error("invalid memory write")]
    MemoryWrite,
    #[error("invalid port read")]
    PortRead,
    #[error("invalid port write")]
    PortWrite,
    #[error("stack overflow")]
    StackOverflow,
    #[error("stack underflow")]
    StackUnderflow,
    #[error("division by zero")]
    Division,
    #[error("arc cosine out of range")]
    ArcCosine,
    #[error("arc tangent of zero over zero")]
    ArcTangent,
    #[error("logarithm of a number that is not positive")]
    Logarithm,
    #[error("fractional power of a negative number")]
    Power,
}

impl HardwareError {
    pub fn code(self) -> u32 {
        self as u32
    }
}
