//! hackwood's spec language: sampling, validation, enumeration and shrinking of inputs.
