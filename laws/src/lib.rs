//! Writes tests of lattice laws from the source of an analyzer. Runs nothing.
