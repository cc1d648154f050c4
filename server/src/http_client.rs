//! What all of the program's HTTP clients share.

use reqwest::{Client, ClientBuilder, redirect};

/// A client that follows no redirect, since its requests carry secrets.
pub fn builder(needs_tls: bool) -> ClientBuilder {
    #[allow(deprecated, reason = "the other provider adds minutes to every build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = Client::builder().redirect(redirect::Policy::none());
    // Plain HTTP must also work on a machine that has no certificates.
    if needs_tls { builder } else { builder.tls_certs_only([]) }
}
