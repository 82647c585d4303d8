//! The engine, reached through the C interface of libagent_dock.so. Every call here blocks.

use std::error::Error;
use std::ffi::{CStr, CString, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, ptr};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::failure::{Failure, Result};
use crate::folders;
use crate::replies::{Confirmation, Manifest, Manifests, Rendered, Reply, Table, Tool, ToolResult};

const FILE_NAME: &str = "libagent_dock.so";
const ABI_VERSION_MAJOR: u32 = 1;
const CONFIRM_LATER: i32 = 2;
const CONFIRM_NOBODY_TO_ASK: i32 = 3;

pub type Arguments = Map<String, Value>;
type Text = *const c_char;
type Out = *mut *mut c_char;
pub type LogCallback = extern "C" fn(level: i32, json: Text);
type ConfirmCallback = extern "C" fn(user_data: *const c_void, id: u64, json: Text) -> i32;
type Confirmer = Box<dyn Fn(Confirmation) -> bool + Send + Sync>;

/// An adapter or a cancel token.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct Handle(*mut c_void);

// SAFETY: the library lets any thread use a handle, and checks each before use.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

#[repr(C)]
struct AdCaller {
    cancel: Handle,
    directory: Text,
    allowed_folders: *const Text,
    allowed_folder_count: usize,
}

macro_rules! functions {
    ($($name:ident: $signature:ty,)*) => {
        pub struct Library {
            $($name: $signature,)*
        }

        impl Library {
            fn open(path: &Path) -> Result<Self, libloading::Error> {
                // SAFETY: the signatures are the header's, and the library is never unloaded.
                unsafe {
                    let file = std::mem::ManuallyDrop::new(libloading::Library::new(path)?);
                    Ok(Self { $($name: *file.get(stringify!($name))?,)* })
                }
            }
        }
    };
}

functions! {
    ad_init: extern "C" fn(u32) -> i32,
    ad_describe: extern "C" fn(Out) -> i32,
    ad_free_string: unsafe extern "C" fn(*mut c_char),
    ad_last_error_json: extern "C" fn() -> Text,
    ad_adapter_create_with_options: extern "C" fn(Text) -> Handle,
    ad_adapter_destroy: extern "C" fn(Handle),
    ad_call_as: extern "C" fn(Handle, &AdCaller, Text, Text, Out) -> i32,
    ad_tools: extern "C" fn(Out) -> i32,
    ad_call_tool: extern "C" fn(Handle, &AdCaller, Text, Text, Out) -> i32,
    ad_set_confirm_callback: extern "C" fn(Handle, ConfirmCallback, *const c_void) -> i32,
    ad_list_confirmations: extern "C" fn(Handle, Out) -> i32,
    ad_answer_confirmation: extern "C" fn(Handle, u64, Text) -> i32,
    ad_render: extern "C" fn(Text, Out) -> i32,
    ad_session_start: extern "C" fn(Text, bool, Out) -> i32,
    ad_session_end: extern "C" fn(Text, Out) -> i32,
    ad_session_list: extern "C" fn(Out) -> i32,
    ad_session_trace_show: extern "C" fn(Text, i32, Text, Out) -> i32,
    ad_session_trace_export: extern "C" fn(Text, i32, Text, Out) -> i32,
    ad_set_log_callback: extern "C" fn(LogCallback) -> i32,
    ad_cancel_token_create: extern "C" fn() -> Handle,
    ad_cancel_token_cancel: extern "C" fn(Handle) -> i32,
    ad_cancel_token_free: extern "C" fn(Handle),
}

/// AGENT_DOCK_LIBRARY, else the library beside this program, in its prefix, or in its Python package.
pub fn locate(program: &Path) -> Result<PathBuf> {
    if let Some(path) = folders::path_variable("AGENT_DOCK_LIBRARY") {
        return Ok(path);
    }
    let lib = program.ancestors().nth(2).unwrap_or(program).join("lib");
    let pythons = std::iter::once_with(|| fs::read_dir(&lib)).flatten().flatten().flatten();
    let packages = pythons.flat_map(|python| {
        ["site-packages", "dist-packages"]
            .map(|site| python.path().join(site).join("agent_dock").join(FILE_NAME))
    });
    let mut places = [program.with_file_name(FILE_NAME), lib.join(FILE_NAME)].into_iter().chain(packages);
    places.find(|path| path.is_file()).ok_or_else(|| {
        let message = format!("{FILE_NAME} is neither beside {} nor in {}", program.display(), lib.display());
        Failure::new("PLATFORM_NOT_SUPPORTED", message).suggest("Set AGENT_DOCK_LIBRARY to its path.")
    })
}

impl Library {
    /// Loads the library on first use. The browser starts with the first session.
    pub fn load() -> Result<&'static Self> {
        static LOADED: OnceLock<Result<Library>> = OnceLock::new();
        let load = || {
            let path = locate(&folders::this_program()?)?;
            let library = Self::open(&path).map_err(|error| load_failure(&path, &error))?;
            if (library.ad_init)(ABI_VERSION_MAJOR) == 0 { Ok(library) } else { Err(library.last_error()) }
        };
        LOADED.get_or_init(load).as_ref().map_err(Failure::clone)
    }

    pub fn table(&self) -> Result<&'static Table> {
        static TABLE: OnceLock<Result<Table>> = OnceLock::new();
        TABLE
            .get_or_init(|| self.reply(|out| (self.ad_describe)(out)).data())
            .as_ref()
            .map_err(Failure::clone)
    }

    pub fn tools(&self) -> Result<Vec<Tool>> {
        #[derive(Deserialize)]
        struct Tools {
            tools: Vec<Tool>,
        }
        Ok(self.reply(|out| (self.ad_tools)(out)).data::<Tools>()?.tools)
    }

    pub fn render(&self, reply: Reply) -> Result<Rendered> {
        let envelope = c_text(reply.json)?;
        self.reply(|out| (self.ad_render)(envelope.as_ptr(), out)).data()
    }

    pub fn start_manifest(&self, session: &str, trace: bool) -> Result<Manifest> {
        let session = c_text(session)?;
        self.reply(|out| (self.ad_session_start)(session.as_ptr(), trace, out)).data()
    }

    pub fn end_manifest(&self, session: &str) -> Result<Manifest> {
        let session = c_text(session)?;
        self.reply(|out| (self.ad_session_end)(session.as_ptr(), out)).data()
    }

    pub fn manifests(&self) -> Result<Manifests> {
        self.reply(|out| (self.ad_session_list)(out)).data()
    }

    pub fn show_trace(&self, session: &str, limit: Option<i32>, event_prefix: &str) -> Result<Reply> {
        let (session, limit, prefix) = (c_text(session)?, limit.unwrap_or(-1), c_text(event_prefix)?);
        Ok(self.reply(|out| (self.ad_session_trace_show)(session.as_ptr(), limit, prefix.as_ptr(), out)))
    }

    pub fn export_trace(&self, session: &str, path: Option<&Path>) -> Result<Reply> {
        let (session, path) = (c_text(session)?, path.map(c_path).transpose()?);
        let path = path.as_deref().map_or(ptr::null(), CStr::as_ptr);
        Ok(self.reply(|out| (self.ad_session_trace_export)(session.as_ptr(), -1, path, out)))
    }

    pub fn log_to(&self, callback: LogCallback) {
        (self.ad_set_log_callback)(callback);
    }

    /// Opens a session with these session options, or joins the one that `session` names.
    pub fn browser(&'static self, options: &Arguments) -> Result<Browser> {
        let adapter = (self.ad_adapter_create_with_options)(c_json(options)?.as_ptr());
        if adapter.0.is_null() {
            Err(self.last_error())
        } else {
            Ok(Browser { library: self, adapter, confirmer: None })
        }
    }

    /// A caller with the process's working directory and no limit on files.
    pub fn caller(&'static self) -> Caller {
        Caller {
            library: self,
            token: (self.ad_cancel_token_create)(),
            directory: None,
            allowed_folders: None,
        }
    }

    fn reply(&self, write: impl FnOnce(Out) -> i32) -> Reply {
        let mut envelope = ptr::null_mut();
        let ok = write(&mut envelope) == 0;
        if envelope.is_null() {
            return Reply::failure("", &self.last_error());
        }
        // SAFETY: the library wrote a string, which is copied before it is freed.
        unsafe {
            let json = CStr::from_ptr(envelope).to_string_lossy().into_owned();
            (self.ad_free_string)(envelope);
            Reply { ok, json }
        }
    }

    fn last_error(&self) -> Failure {
        // SAFETY: after a failure this is a string that lasts until the thread's next one.
        let json = unsafe { CStr::from_ptr((self.ad_last_error_json)()) };
        serde_json::from_slice(json.to_bytes()).unwrap_or_else(Failure::internal)
    }
}

fn load_failure(path: &Path, error: &libloading::Error) -> Failure {
    let cause = error.source().unwrap_or(error).to_string();
    let lacks_dependency = path.is_file() && cause.contains("cannot open shared object file");
    Failure::new("PLATFORM_NOT_SUPPORTED", format!("cannot load the engine: {cause}")).suggest(
        if lacks_dependency {
            "Install WebKitGTK: sudo apt-get install libwebkit2gtk-4.1-0"
        } else {
            "Set AGENT_DOCK_LIBRARY to the libagent_dock.so that was built with this program."
        },
    )
}

fn c_text(text: impl Into<Vec<u8>>) -> Result<CString> {
    CString::new(text).map_err(|_| Failure::invalid("a name or path holds a NUL character"))
}

fn c_path(path: impl AsRef<Path>) -> Result<CString> {
    c_text(path.as_ref().as_os_str().as_bytes())
}

fn c_json(value: &impl Serialize) -> Result<CString> {
    c_text(serde_json::to_vec(value).map_err(Failure::internal)?)
}

/// Who makes a call. Once cancelled, it stays so.
pub struct Caller {
    library: &'static Library,
    token: Handle,
    /// What relative paths start from.
    pub directory: Option<PathBuf>,
    /// The folders that hold every local file that a call may use.
    pub allowed_folders: Option<Vec<PathBuf>>,
}

impl Caller {
    pub fn cancel(&self) {
        (self.library.ad_cancel_token_cancel)(self.token);
    }

    fn with_struct<T>(&self, call: impl FnOnce(&AdCaller) -> T) -> Result<T> {
        let directory = self.directory.as_ref().map(c_path).transpose()?;
        let folders: Vec<CString> =
            self.allowed_folders.iter().flatten().map(c_path).collect::<Result<_>>()?;
        let pointers: Vec<Text> = folders.iter().map(|folder| folder.as_ptr()).collect();
        Ok(call(&AdCaller {
            cancel: self.token,
            directory: directory.as_deref().map_or(ptr::null(), CStr::as_ptr),
            allowed_folders: if self.allowed_folders.is_some() { pointers.as_ptr() } else { ptr::null() },
            allowed_folder_count: pointers.len(),
        }))
    }
}

impl Drop for Caller {
    fn drop(&mut self) {
        (self.library.ad_cancel_token_free)(self.token);
    }
}

/// A handle on a session. Dropping the last one closes it.
pub struct Browser {
    library: &'static Library,
    adapter: Handle,
    /// Boxed again, so that the library can hold its address.
    confirmer: Option<Box<Confirmer>>,
}

impl Browser {
    /// `announce` gets each request for approval, and says whether anybody may answer it. If not, it is denied.
    pub fn asking(mut self, announce: impl Fn(Confirmation) -> bool + Send + Sync + 'static) -> Self {
        extern "C" fn ask(confirmer: *const c_void, _: u64, json: Text) -> i32 {
            // SAFETY: the browser, which owns the confirmer, outlives its calls, and the JSON outlives this one.
            let (announce, json) = unsafe { (&*confirmer.cast::<Confirmer>(), CStr::from_ptr(json)) };
            match serde_json::from_slice(json.to_bytes()).is_ok_and(announce) {
                true => CONFIRM_LATER,
                false => CONFIRM_NOBODY_TO_ASK,
            }
        }
        let confirmer: &Confirmer = self.confirmer.insert(Box::new(Box::new(announce)));
        (self.library.ad_set_confirm_callback)(self.adapter, ask, ptr::from_ref(confirmer).cast());
        self
    }

    /// The requests that wait for an answer, oldest first.
    pub fn confirmations(&self) -> Result<Vec<Confirmation>> {
        #[derive(Deserialize)]
        struct Waiting {
            confirmations: Vec<Confirmation>,
        }
        let reply = self.library.reply(|out| (self.library.ad_list_confirmations)(self.adapter, out));
        Ok(reply.data::<Waiting>()?.confirmations)
    }

    /// `answer` is `{approve, dangerAutoOkMs?, files?}`. It fails if the request no longer waits.
    pub fn answer(&self, id: u64, answer: &impl Serialize) -> Result<()> {
        let status = (self.library.ad_answer_confirmation)(self.adapter, id, c_json(answer)?.as_ptr());
        if status == 0 { Ok(()) } else { Err(self.library.last_error()) }
    }

    pub fn call(&self, command: &str, arguments: &impl Serialize, caller: &Caller) -> Reply {
        self.send(self.library.ad_call_as, command, arguments, caller)
    }

    pub fn call_tool(&self, tool: &str, arguments: &Arguments, caller: &Caller) -> Result<ToolResult> {
        self.send(self.library.ad_call_tool, tool, arguments, caller).data()
    }

    fn send(
        &self,
        function: extern "C" fn(Handle, &AdCaller, Text, Text, Out) -> i32,
        name: &str,
        arguments: &impl Serialize,
        caller: &Caller,
    ) -> Reply {
        let send = || {
            let (name, arguments) = (c_text(name)?, c_json(arguments)?);
            caller.with_struct(|caller| {
                self.library
                    .reply(|out| function(self.adapter, caller, name.as_ptr(), arguments.as_ptr(), out))
            })
        };
        send().unwrap_or_else(|failure| Reply::failure(name, &failure))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        (self.library.ad_adapter_destroy)(self.adapter);
    }
}
