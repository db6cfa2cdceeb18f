//! `diff`, `audit` and `sbom`.
