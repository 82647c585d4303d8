//! `agent-dock mcp`: the library's tools over standard input and output, with one browser of their own.

use std::sync::Arc;

use clap::Args;
use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CustomRequest, CustomResult,
    Implementation, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::RwLock;

use crate::confinement::Confinement;
use crate::elicitation::{self, Parked, Progress, Running};
use crate::failure::{Failure, Result};
use crate::library::{Arguments, Library};
use crate::output::Output;
use crate::replies::{self, ToolResult};
use crate::sessions::{Session, Sessions};
use crate::{folders, unparsable, watch};

#[derive(Args)]
pub struct Settings {
    /// Return a picture after every action, unless the call says otherwise.
    #[arg(long)]
    screenshots: bool,
    #[command(flatten)]
    confinement: Confinement,
}

/// Serves until the client hangs up. `options` are the session's.
pub fn serve(settings: Settings, options: Arguments) -> Result<Output> {
    let tools = Library::load()?.tools()?.into_iter().map(described).collect();
    let browser =
        Arc::new(LazyBrowser { options, sessions: Box::leak(Box::default()), opened: Mutex::default() });
    let server = Server {
        settings,
        tools,
        browser: browser.clone(),
        order: Arc::default(),
        parked: Parked::default(),
    };
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Failure::internal)?;
    let served = runtime.block_on(async {
        let (input, output) = rmcp::transport::io::stdio_pipes();
        match server.serve((unparsable::replaced_in(input), output)).await {
            Ok(service) => service.waiting().await.map(drop).map_err(Failure::internal),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(Failure::cannot("greet the MCP client", cause)),
        }
    });
    // A thread may be reading standard input, which nothing can interrupt.
    runtime.shutdown_background();
    browser.close();
    served.map(|()| Output::default())
}

fn described(tool: replies::Tool) -> Tool {
    let described = Tool::new(tool.name, tool.description, tool.input_schema);
    if tool.read_only {
        described.with_annotations(ToolAnnotations::new().read_only(true))
    } else {
        described
    }
}

/// Clients start every server that they know, and many never use this one.
struct LazyBrowser {
    options: Arguments,
    /// Only this one, for the watch page.
    sessions: &'static Sessions,
    opened: Mutex<Option<(Arc<Session>, Option<watch::Offer>)>>,
}

impl LazyBrowser {
    fn get(&self) -> Result<Arc<Session>> {
        let mut opened = self.opened.lock();
        if let Some((session, _)) = &*opened {
            return Ok(session.clone());
        }
        let browser = Library::load()?.browser(&self.options)?;
        let browser = browser.asking(|request| elicitation::announce(request) || watch::is_watched());
        let session = self.sessions.add(&self.name(), browser);
        // The tools work without a board.
        *opened = Some((session.clone(), watch::offer("MCP", self.sessions).ok()));
        Ok(session)
    }

    /// What a person knows it by: its `--session`, or else its project's folder.
    fn name(&self) -> String {
        let given = self.options.get("session").and_then(|name| name.as_str()).map(str::to_owned);
        let folder = || Some(folders::working_directory().ok()?.file_name()?.to_string_lossy().into_owned());
        given.or_else(folder).unwrap_or_else(|| "mcp".into())
    }

    fn close(&self) {
        if let Some((session, _offer)) = self.opened.lock().take() {
            self.sessions.close(&session.name).ok();
        }
    }
}

struct Server {
    settings: Settings,
    tools: Vec<Tool>,
    browser: Arc<LazyBrowser>,
    /// A model's calls of one turn may arrive at once. They keep their order, and only reads overlap.
    order: Arc<RwLock<()>>,
    parked: Parked,
}

impl Server {
    fn start(&self, request: CallToolRequestParams, context: &RequestContext<RoleServer>) -> Result<Running> {
        let only_reads =
            self.tools.iter().any(|tool| tool.name == request.name && tool.annotations.is_some());
        let mut arguments = request.arguments.unwrap_or_default();
        if self.settings.screenshots {
            arguments.entry("screenshot").or_insert(true.into());
        }
        let caller = Arc::new(self.settings.confinement.caller()?);
        let (browser, order) = (self.browser.clone(), self.order.clone());
        Ok(Running::start(context, caller.clone(), |line| async move {
            let _turn = match only_reads {
                true => (Some(order.read().await), None),
                false => (None, Some(order.write().await)),
            };
            let call = move || {
                let session = browser.get()?;
                line.during(&session, || session.call_tool(&request.name, &arguments, &caller))
            };
            tokio::task::spawn_blocking(call).await.map_err(Failure::internal)?
        }))
    }

    async fn run_until_cancelled(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<Progress> {
        let running = self.parked.resume(&request)?.map_or_else(|| self.start(request, &context), Ok)?;
        let progress = context.ct.run_until_cancelled(self.parked.follow(running, &context)).await;
        progress.unwrap_or_else(|| Err(Failure::new("CANCELLED", "the call was cancelled")))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("agent-dock", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        Err(unparsable::refusal(request))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let ToolResult { text, image, is_error } = match self.run_until_cancelled(request, context).await {
            Ok(Progress::Done(result)) => result,
            Ok(Progress::NeedsInput(needed)) => return Ok(needed.into()),
            Err(failure) => ToolResult { text: failure.to_string(), image: None, is_error: true },
        };
        let image = image.map(|image| ContentBlock::image(image.base64, image.mime_type));
        let content = [ContentBlock::text(text)].into_iter().chain(image).collect();
        Ok(if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }.into())
    }
}
