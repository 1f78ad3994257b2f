//! The tool of servers/add.ts on the official Rust SDK.
use std::sync::Arc;

use axum::serve::ListenerExt;
use rmcp::handler::server::{router::tool::ToolRouter, wrapper::Parameters};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
};
use rmcp::{Json, ServerHandler, schemars, tool, tool_handler, tool_router};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Terms {
    a: i64,
    b: i64,
}

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Total {
    sum: i64,
}

#[derive(Clone)]
struct Add {
    tools: Arc<ToolRouter<Self>>,
}

#[tool_router]
impl Add {
    #[tool(description = "Add two numbers.")]
    fn add(&self, Parameters(Terms { a, b }): Parameters<Terms>) -> Json<Total> {
        Json(Total { sum: a + b })
    }
}

#[tool_handler(router = self.tools)]
impl ServerHandler for Add {}

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let add = Add {
        tools: Arc::new(Add::tool_router()),
    };
    // This SDK gives JSON replies only without sessions.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true);
    let sessions = Arc::new(LocalSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(add.clone()), sessions, config);
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    eprintln!("http://{}/mcp", listener.local_addr()?);
    let listener = listener.tap_io(|stream| stream.set_nodelay(true).unwrap_or_default());
    axum::serve(listener, axum::Router::new().route_service("/mcp", service)).await
}
