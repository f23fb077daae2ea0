//! Game records, and the tools that write and read them.

mod records;
mod support;
