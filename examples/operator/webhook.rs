//! Serves the conversion over TLS, as the operator would beside its controller.

use std::net::SocketAddr;

use axum::http::{StatusCode, header::CONTENT_TYPE};
use axum::{Router, body::Bytes, extract::DefaultBodyLimit, routing::post};
use axum_server::tls_rustls::RustlsConfig;

use crate::conversion::conversion;

/// A review holds all the objects of a list.
const LARGEST_REVIEW: usize = 256 << 20;

pub(crate) fn serve(address: &str, certificate: &str, key: &str) -> anyhow::Result<()> {
    let address: SocketAddr = address.parse()?;
    let app = Router::new()
        .route("/convert", post(convert))
        .layer(DefaultBodyLimit::max(LARGEST_REVIEW));
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().build()?.block_on(async {
        let tls = RustlsConfig::from_pem_file(certificate, key).await?;
        let server = axum_server::bind_rustls(address, tls);
        Ok(server.serve(app.into_make_service()).await?)
    })
}

async fn convert(body: Bytes) -> Result<impl axum::response::IntoResponse, StatusCode> {
    let review: serde_json::Value =
        serde_json::from_slice(&body).map_err(|_| StatusCode::BAD_REQUEST)?;
    let answer = conversion().review(&review);
    Ok(([(CONTENT_TYPE, "application/json")], answer.to_string()))
}
