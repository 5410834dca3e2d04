//! Plays, records, checks and reports on Vircon32 programs.

#![forbid(unsafe_code)]
