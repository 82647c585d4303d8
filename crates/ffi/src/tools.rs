//! For agent runtimes: tool definitions, the dispatch of a model's calls, and replies as short text.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use agent_dock_core::render::Rendered;
use agent_dock_core::{Error, tools};
use serde_json::json;
use serde_json::value::to_raw_value;

use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::call::AdCaller;
use crate::convert::Text;
use crate::error::AdResult;

/// Writes an envelope whose data is {tools}, without starting the browser. A tool is
/// {name, description, input_schema, read_only}. Together they reach every command.
#[unsafe(no_mangle)]
pub extern "C" fn ad_tools(out: Option<&mut MaybeUninit<*mut c_char>>) -> AdResult {
    boundary::envelope("tools", out, || {
        to_raw_value(&json!({ "tools": tools::definitions() })).map_err(Error::internal)
    })
}

/// Runs a model's call of a tool, and writes an envelope whose data is {text, image?, is_error}, to pass on to
/// the model. `image` is {mime_type, base64}. A tool that fails gives AD_RESULT_OK with `is_error`. `caller` may
/// be null. Without its `allowed_folders`, the model can use only files in the working directory.
#[unsafe(no_mangle)]
pub extern "C" fn ad_call_tool(
    adapter: *const AdAdapter,
    caller: Option<&AdCaller>,
    name: Text,
    args_json: Text,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> AdResult {
    boundary::envelope("call_tool", out, || {
        let adapter = ADAPTERS.get(adapter)?;
        let caller = caller.map(AdCaller::read).transpose()?.unwrap_or_default();
        let (name, args) = (name.required("name")?, args_json.optional("args_json")?.unwrap_or_default());
        let result = tools::call(&adapter.session, name, args, adapter.caller(&caller));
        to_raw_value(&result).map_err(Error::internal)
    })
}

/// Turns an envelope into the short text that the command line prints, and writes an envelope whose data is
/// {text, suggestion?, file?}. `file` is {mime_type, base64}: a picture or PDF that the reply held.
#[unsafe(no_mangle)]
pub extern "C" fn ad_render(envelope: Text, out: Option<&mut MaybeUninit<*mut c_char>>) -> AdResult {
    boundary::envelope("render", out, || {
        let envelope = serde_json::from_str(envelope.required("envelope")?)
            .map_err(|cause| Error::invalid(format!("`envelope` is not JSON: {cause}")))?;
        to_raw_value(&Rendered::of(envelope)).map_err(Error::internal)
    })
}
