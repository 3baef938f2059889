//! The tree games built into hackwood: a fast reference and a brute force for each.
