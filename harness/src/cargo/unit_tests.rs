//! Builds the unit tests of one package.
