//! Compiles what is emitted, and reads what it prints.
