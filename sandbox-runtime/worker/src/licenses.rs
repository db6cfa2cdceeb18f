//! The licences of others' code and data that a worker carries, beyond Rust crates.

/// Something that is compiled into the runtime, and whose licence asks to be shipped with it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EmbeddedLicense {
    /// What it covers.
    pub component: &'static str,
    /// The licence's SPDX name.
    pub spdx: &'static str,
    /// The copyright notices and the terms.
    pub text: &'static str,
}

/// The licences of QuickJS and of the Unicode data in this build. `cargo vendored notices` prints them.
pub const EMBEDDED_LICENSES: &[EmbeddedLicense] = &[
    EmbeddedLicense {
        component: sandbox_engine::QUICKJS,
        spdx: "MIT",
        text: sandbox_engine::QUICKJS_LICENSE,
    },
    EmbeddedLicense {
        component: "The Unicode tables in QuickJS",
        spdx: "Unicode-3.0",
        text: sandbox_engine::UNICODE_TABLES_LICENSE,
    },
    #[cfg(feature = "intl")]
    EmbeddedLicense {
        component: "The locale data of Intl, from Unicode CLDR",
        spdx: "Unicode-3.0",
        text: sandbox_locale_data::LICENSE,
    },
];
