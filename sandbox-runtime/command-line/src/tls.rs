//! The TLS set-up of every HTTPS client.

use std::sync::Arc;

use ureq::tls::{RootCerts, TlsConfig};

/// rustls with ring's cryptography, trusting `roots`.
pub fn config(roots: RootCerts) -> TlsConfig {
    #[expect(deprecated, reason = "the default provider, aws-lc, is a long C build")]
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(roots)
        .build()
}
