//! Finds a workspace's domain types and their lattice operations.

mod evidence;
mod look_alikes;
mod naming;
mod operations;
mod shape;

pub(crate) use operations::Lattices;
pub(crate) use shape::nests_bounds;
