//! End-to-end tests: the real `mutate`, cargo and git, on tiny projects.

mod audit;
mod cases;
mod commands;
mod detection;
mod expose;
mod faults;
mod fixture;
mod harness;
mod history;
mod lost_sites;
mod manual;
mod proofs;
mod rank;
mod reports;
mod reuse;
mod reviews;
mod signals;
mod starter;
mod suites;
mod switches;
mod toy;
mod trees;
mod twin;
mod verdicts;
mod wide;
