//! Projects that are hard to build, test or judge correctly.
