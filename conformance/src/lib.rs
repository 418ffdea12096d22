//! What the tests and benchmarks share.

pub mod altered;
pub mod desktop;
pub mod dosbox;
pub mod flatout;
pub mod report;
pub mod suite;
