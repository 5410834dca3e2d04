//! The Vircon32 console.

pub mod isa;
pub mod media;
pub mod path;
