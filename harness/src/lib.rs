//! hackwood's problems and packages, judging, and the stress and hack searches.
