//! `mutate expose`: tests written for Missed mutants.
