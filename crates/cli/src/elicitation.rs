//! Asking an MCP client's user to approve a command, while the command waits.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction, InputRequest,
    InputRequiredResult,
};
use rmcp::service::RequestContext;
use serde_json::{Value, json};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::task::JoinHandle;

use crate::failure::{Failure, Result};
use crate::library::Caller;
use crate::replies::{Confirmation, ToolResult};
use crate::sessions::Session;

const INPUT_KEY: &str = "approval";
/// Of the calls that ended before their client came back with an answer.
const MAX_ABANDONED: usize = 100;

type Question = (Arc<Session>, Confirmation);

thread_local! {
    /// The library announces a request on the thread of its call.
    static ASKING: RefCell<Option<(Arc<Session>, UnboundedSender<Question>)>> = const { RefCell::new(None) };
}

/// For [`crate::library::Browser::asking`]. False if the client cannot ask its user.
pub fn announce(request: Confirmation) -> bool {
    ASKING.with_borrow(|asking| {
        asking.as_ref().is_some_and(|(session, to)| to.send((session.clone(), request)).is_ok())
    })
}

/// A call's line to its client. None if the client cannot ask its user.
pub struct Line(Option<UnboundedSender<Question>>);

impl Line {
    pub fn during<T>(self, session: &Arc<Session>, call: impl FnOnce() -> T) -> T {
        ASKING.set(self.0.map(|sender| (session.clone(), sender)));
        let outcome = call();
        ASKING.take();
        outcome
    }
}

/// A tool call in progress. Dropping it cancels the call.
pub struct Running {
    task: JoinHandle<Result<ToolResult>>,
    caller: Arc<Caller>,
    questions: UnboundedReceiver<Question>,
}

impl Running {
    pub fn start<F>(
        context: &RequestContext<RoleServer>,
        caller: Arc<Caller>,
        run: impl FnOnce(Line) -> F,
    ) -> Self
    where
        F: Future<Output = Result<ToolResult>> + Send + 'static,
    {
        let elicitation = context.client_capabilities().and_then(|client| client.elicitation);
        let (sender, questions) = mpsc::unbounded_channel();
        let line = Line(elicitation.is_some_and(|modes| modes.supports_form()).then_some(sender));
        Self { task: tokio::spawn(run(line)), caller, questions }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.caller.cancel();
        self.task.abort();
    }
}

pub enum Progress {
    Done(ToolResult),
    /// From protocol 2026-07-28 on, a server sends no requests: the client repeats its call with the answer.
    NeedsInput(InputRequiredResult),
}

/// The calls that wait for their client to come back, by request id.
#[derive(Default)]
pub struct Parked(Mutex<HashMap<String, (Running, Question)>>);

impl Parked {
    /// The call that this request continues, if it continues one.
    pub fn resume(&self, request: &CallToolRequestParams) -> Result<Option<Running>> {
        let Some(state) = &request.request_state else { return Ok(None) };
        let unknown = || Failure::invalid("`requestState` is of no call that waits for an answer");
        let (running, question) = self.0.lock().remove(state).ok_or_else(unknown)?;
        let response = request.input_responses.as_ref().and_then(|responses| responses.get(INPUT_KEY));
        answer(&question, response.and_then(|response| serde_json::from_value(response.clone()).ok()));
        Ok(Some(running))
    }

    pub async fn follow(
        &self,
        mut running: Running,
        context: &RequestContext<RoleServer>,
    ) -> Result<Progress> {
        let done =
            |joined: Result<Result<ToolResult>, _>| joined.map_err(Failure::internal)?.map(Progress::Done);
        loop {
            let question = tokio::select! {
                joined = &mut running.task => return done(joined),
                Some(question) = running.questions.recv() => question,
            };
            let form = form(&question.1)?;
            if context.protocol_version().is_some_and(|version| !version.has_initialize()) {
                return Ok(Progress::NeedsInput(self.park(running, question, form)));
            }
            tokio::select! {
                joined = &mut running.task => return done(joined),
                response = context.peer.create_elicitation(form) => answer(&question, response.ok()),
            }
        }
    }

    fn park(&self, running: Running, question: Question, form: ElicitRequestParams) -> InputRequiredResult {
        let (mut parked, state) = (self.0.lock(), question.1.id.to_string());
        if parked.len() >= MAX_ABANDONED {
            parked.retain(|_, (running, _)| !running.task.is_finished());
        }
        parked.insert(state.clone(), (running, question));
        let request = InputRequest::Elicitation(ElicitRequest::new(form));
        InputRequiredResult::new(Some([(INPUT_KEY.into(), request)].into()), Some(state))
    }
}

fn form(request: &Confirmation) -> Result<ElicitRequestParams> {
    let properties = match request.kind.as_str() {
        "danger" => json!({ "minutes": {
            "type": "integer", "minimum": 0, "maximum": 1440, "default": 0,
            "title": "Minutes for which to approve further such commands too",
        }}),
        "files" => json!({ "paths": { "type": "string", "title": "The path of each file, one to a line" } }),
        _ => json!({}),
    };
    let message = format!("{}: {}\nThe page is {}", request.cmd, request.summary, request.url);
    let schema = json!({ "type": "object", "properties": properties });
    serde_json::from_value(json!({ "mode": "form", "message": message, "requestedSchema": schema }))
        .map_err(Failure::internal)
}

/// Anything but an acceptance denies.
fn answer((session, request): &Question, response: Option<ElicitResult>) {
    let approve = response.as_ref().is_some_and(|response| response.action == ElicitationAction::Accept);
    let content: Value = response.and_then(|response| response.content).unwrap_or_default();
    let cover_ms = content["minutes"].as_u64().unwrap_or_default().min(1440) * 60_000;
    let paths = content["paths"]
        .as_str()
        .unwrap_or_default()
        .lines()
        .map(|line| line.trim().trim_matches(['"', '\'']));
    let files: Vec<&str> = paths.filter(|path| !path.is_empty()).collect();
    // If the request has ended, its call says why.
    let _ = session
        .browser
        .answer(request.id, &json!({ "approve": approve, "dangerAutoOkMs": cover_ms, "files": files }));
}
