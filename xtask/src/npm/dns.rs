//! Looks each host up once.
//!
//! ureq asks DNS before every request, even on a pooled connection. A burst of identical queries
//! makes some resolvers drop one, and the system waits five seconds before it asks again.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;

#[derive(Debug, Default)]
pub(super) struct RememberingResolver(Mutex<HashMap<String, ResolvedSocketAddrs>>);

impl Resolver for RememberingResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let origin = format!("{:?} {:?} {:?}", uri.scheme(), uri.host(), uri.port_u16());
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(addresses) = known.get(&origin) {
            return Ok(addresses.clone());
        }
        let addresses = DefaultResolver::default().resolve(uri, config, timeout)?;
        known.insert(origin, addresses.clone());
        Ok(addresses)
    }
}
