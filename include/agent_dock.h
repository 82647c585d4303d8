// agent-dock: a real browser that AI agent runtimes link as a library.
//
// Threads    Any thread may call any function, unless its comment says otherwise. Calls block.
// Strings    UTF-8 and NUL-terminated. The library copies what it needs before a call returns.
// Inputs     Zero-initialise every input struct, then set what you need. Enums cross as int32_t. A null
//            pointer, bad UTF-8, an unknown enum value or a freed handle is AD_RESULT_ERR_INVALID_ARGS.
// Outputs    They are cleared first, so freeing one after a failure is safe. Freeing null does nothing.
// Envelopes  A `char **out` receives {version, ok, command, data} or {version, ok: false, command, error}
//            as JSON, whether the call succeeds or fails. Free it with ad_free_string.
// Errors     A failure returns a negative AdResult, or null, and sets the thread's last error.

#ifndef AGENT_DOCK_H
#define AGENT_DOCK_H

// Generated from crates/ffi. To update it, build and run scripts/generate.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Each must equal what its function, such as ad_action_size(), returns.
#define AD_ACTION_SIZE sizeof(AdAction)
#define AD_CALLER_SIZE sizeof(AdCaller)
#define AD_EXACT_REF_ENTRY_SIZE sizeof(AdExactRefEntry)
#define AD_EXACT_WINDOW_INFO_SIZE sizeof(AdExactWindowInfo)
#define AD_FIND_QUERY_SIZE sizeof(AdFindQuery)
#define AD_NATIVE_HANDLE_SIZE sizeof(AdNativeHandle)
#define AD_SCREENSHOT_TARGET_SIZE sizeof(AdScreenshotTarget)
#define AD_TREE_OPTIONS_SIZE sizeof(AdTreeOptions)
#define AD_WAIT_ARGS_SIZE sizeof(AdWaitArgs)

// Rises when a symbol goes or a layout changes.
#define AD_ABI_VERSION_MAJOR 1

typedef enum {
  AD_RESULT_OK = 0,
  AD_RESULT_ERR_PERM_DENIED = -1,
  AD_RESULT_ERR_ELEMENT_NOT_FOUND = -2,
  // No such session.
  AD_RESULT_ERR_APP_NOT_FOUND = -3,
  AD_RESULT_ERR_ACTION_FAILED = -4,
  AD_RESULT_ERR_ACTION_NOT_SUPPORTED = -5,
  AD_RESULT_ERR_STALE_REF = -6,
  AD_RESULT_ERR_WINDOW_NOT_FOUND = -7,
  AD_RESULT_ERR_PLATFORM_NOT_SUPPORTED = -8,
  AD_RESULT_ERR_TIMEOUT = -9,
  AD_RESULT_ERR_INVALID_ARGS = -10,
  // A fault of the library's own, such as a panic.
  AD_RESULT_ERR_INTERNAL = -12,
  AD_RESULT_ERR_SNAPSHOT_NOT_FOUND = -13,
  AD_RESULT_ERR_POLICY_DENIED = -14,
  AD_RESULT_ERR_AMBIGUOUS_TARGET = -15,
  AD_RESULT_ERR_APP_UNRESPONSIVE = -16,
  AD_RESULT_ERR_NAVIGATION_FAILED = -17,
  AD_RESULT_ERR_SCRIPT_ERROR = -18,
  AD_RESULT_ERR_DIALOG_OPEN = -19,
  AD_RESULT_ERR_PAGE_CRASHED = -20,
  AD_RESULT_ERR_CANCELLED = -21,
} AdResult;

typedef enum {
  AD_ACTION_KIND_CLICK = 0,
  AD_ACTION_KIND_DOUBLE_CLICK = 1,
  AD_ACTION_KIND_RIGHT_CLICK = 2,
  AD_ACTION_KIND_TRIPLE_CLICK = 3,
  // Replaces a field's content with `text`.
  AD_ACTION_KIND_SET_VALUE = 4,
  AD_ACTION_KIND_SET_FOCUS = 5,
  AD_ACTION_KIND_EXPAND = 6,
  AD_ACTION_KIND_COLLAPSE = 7,
  // Chooses the option whose label or value is `text`.
  AD_ACTION_KIND_SELECT = 8,
  AD_ACTION_KIND_TOGGLE = 9,
  AD_ACTION_KIND_CHECK = 10,
  AD_ACTION_KIND_UNCHECK = 11,
  // Scrolls inside the element by `scroll_dx` and `scroll_dy`.
  AD_ACTION_KIND_SCROLL = 12,
  // Scrolls the element into view.
  AD_ACTION_KIND_SCROLL_TO = 13,
  // Presses and releases `key`.
  AD_ACTION_KIND_PRESS_KEY = 14,
  AD_ACTION_KIND_KEY_DOWN = 15,
  AD_ACTION_KIND_KEY_UP = 16,
  // Types `text` key by key.
  AD_ACTION_KIND_TYPE_TEXT = 17,
  AD_ACTION_KIND_CLEAR = 18,
  AD_ACTION_KIND_HOVER = 19,
  // Drags the element onto `drag_to`.
  AD_ACTION_KIND_DRAG = 20,
} AdActionKind;

// How far an action may reach into the desktop.
typedef enum {
  // Trusted input that never touches the desktop's focus or pointer.
  AD_POLICY_KIND_HEADLESS = 0,
  // May give a visible window the desktop's focus.
  AD_POLICY_KIND_FOCUS_FALLBACK = 1,
  // Shows the window and the pointer's place, so that a person can watch.
  AD_POLICY_KIND_HEADED = 2,
} AdPolicyKind;

// A part of a window.
typedef enum {
  AD_SNAPSHOT_SURFACE_WINDOW = 0,
  AD_SNAPSHOT_SURFACE_FOCUSED = 1,
  AD_SNAPSHOT_SURFACE_MENU = 2,
  AD_SNAPSHOT_SURFACE_MENUBAR = 3,
  // A modal dialog.
  AD_SNAPSHOT_SURFACE_SHEET = 4,
  AD_SNAPSHOT_SURFACE_POPOVER = 5,
  AD_SNAPSHOT_SURFACE_ALERT = 6,
} AdSnapshotSurface;

typedef enum {
  // A DOM call.
  AD_STEP_MECHANISM_SEMANTIC_API = 1,
  // Engine input.
  AD_STEP_MECHANISM_PHYSICAL_SYNTHETIC = 2,
} AdStepMechanism;

// Whether an action reached the page.
typedef enum {
  AD_DELIVERY_DISPOSITION_UNKNOWN = 0,
  AD_DELIVERY_DISPOSITION_NOT_DELIVERED = 1,
  AD_DELIVERY_DISPOSITION_DELIVERY_UNCERTAIN = 2,
  AD_DELIVERY_DISPOSITION_DELIVERED_UNVERIFIED = 3,
  AD_DELIVERY_DISPOSITION_DELIVERED_VERIFIED = 4,
} AdDeliveryDisposition;

// Whether sending an action again could do it twice.
typedef enum {
  AD_RETRY_DISPOSITION_UNKNOWN = 0,
  // Only when it was not delivered.
  AD_RETRY_DISPOSITION_SAFE = 1,
  AD_RETRY_DISPOSITION_UNSAFE = 2,
} AdRetryDisposition;

typedef enum {
  // A window's viewport.
  AD_SCREENSHOT_KIND_WINDOW = 0,
  AD_SCREENSHOT_KIND_FULL_PAGE = 1,
  AD_SCREENSHOT_KIND_ELEMENT = 2,
  // All that a display shows, other programs included. Hidden windows are not on it.
  AD_SCREENSHOT_KIND_SCREEN = 3,
} AdScreenshotKind;

typedef enum {
  AD_IMAGE_FORMAT_PNG = 0,
  AD_IMAGE_FORMAT_JPEG = 1,
} AdImageFormat;

// What a confirm callback returns. Any other value denies.
typedef enum {
  AD_CONFIRM_DENY = 0,
  AD_CONFIRM_APPROVE = 1,
  // The call waits for ad_answer_confirmation, until its timeout, its cancellation or its window's end.
  AD_CONFIRM_LATER = 2,
  // Denies as though there were no callback.
  AD_CONFIRM_NOBODY_TO_ASK = 3,
} AdConfirm;

// A handle on a session: one hidden browser with its own cookies, storage, windows and refs. Within a
// process one session id gives one session, which lives while an adapter does. Threads may share one.
typedef struct AdAdapter AdAdapter;

// Ends calls early from another thread.
typedef struct AdCancelToken AdCancelToken;

typedef struct AdDisplayList AdDisplayList;

typedef struct AdExactSurfaceList AdExactSurfaceList;

typedef struct AdExactWindowList AdExactWindowList;

// An encoded image.
typedef struct AdImageBuffer AdImageBuffer;

// The library's hold on what an output struct points to. Leave it alone.
typedef struct AdOwner AdOwner;

// What the host knows about whoever makes a call. A command's arguments cannot change it.
typedef struct {
  // Null: the call cannot be cancelled.
  const AdCancelToken *cancel;
  // What relative paths start from. Null: the process's working directory.
  const char *directory;
  // The folders that hold every local file that the call may read or write. Null: no limit.
  const char *const *allowed_folders;
  size_t allowed_folder_count;
} AdCaller;

// Gets a request's id and the request, {id, kind, cmd, args, summary, window, url, expires_in_ms}, which lasts
// until it returns. `kind` is "danger", "gesture" or "files". Returns an AdConfirm.
typedef int32_t (*AdConfirmCallback)(void *user_data, uint64_t id, const char *json);

// What to do to an element. A kind reads only the fields that its comment names.
typedef struct {
  // An AdActionKind.
  int32_t kind;
  const char *text;
  // A key or a chord, such as "Enter" or "Control+a".
  const char *key;
  // In CSS pixels; positive is right and down.
  int32_t scroll_dx;
  int32_t scroll_dy;
  // A ref, or any other target.
  const char *drag_to;
} AdAction;

typedef struct {
  bool menu;
  bool menu_closed;
  // A new live-region message or web notification.
  bool notification;
} AdWaitSurfaces;

typedef struct {
  // 0: the default of 30,000.
  uint64_t timeout_ms;
  // An id or part of a title. Null: the current window.
  const char *window;
} AdWaitScope;

// Set exactly one of `pause`, `element`, `window`, `text` and the members of `surfaces`.
typedef struct {
  // In milliseconds.
  uint64_t pause;
  // A ref.
  const char *element;
  // For `element`: "exists", "enabled", "visible", "actionable" or "value".
  const char *predicate;
  // For the predicate "value".
  const char *value;
  // Part of the title of any window.
  const char *window;
  // Text in the page, whatever its case and spacing.
  const char *text;
  // With `has_count`, exactly how many elements show `text`; 0 waits for it to go.
  uint32_t count;
  bool has_count;
  AdWaitSurfaces surfaces;
  AdWaitScope scope;
} AdWaitArgs;

// A window and the web process that shows it. As an input only `id` and `process_generation` are read. Once
// that process has ended it is refused with AD_RESULT_ERR_WINDOW_NOT_FOUND, whatever the window shows by then.
typedef struct {
  const char *id;
  uint64_t process_generation;
  const char *title;
  const char *url;
  bool is_current;
  AdOwner *owner;
} AdExactWindowInfo;

// In CSS pixels from the viewport's top left corner; for a display, in the desktop's coordinates.
typedef struct {
  double x;
  double y;
  double width;
  double height;
} AdRect;

// An open dialog, menu, popover or alert.
typedef struct {
  // The ref of its element, or "dialog" for a script's dialog, which the `dialog` command answers.
  const char *id;
  // An AdSnapshotSurface.
  int32_t kind;
  const char *role;
  const char *name;
  AdRect bounds;
} AdExactSurfaceInfo;

typedef struct {
  // An AdSnapshotSurface.
  int32_t surface;
  // 0: no limit.
  uint8_t max_depth;
  bool include_bounds;
  bool interactive_only;
  bool compact;
} AdTreeOptions;

typedef struct {
  // An ARIA role, or "text".
  const char *role;
  // This and the next two are null where the node has none.
  const char *name;
  const char *value;
  const char *description;
  const char *const *states;
  size_t state_count;
  AdRect bounds;
  bool has_bounds;
  // -1 for the root.
  int32_t parent_index;
  // Its children are nodes[child_start] to nodes[child_start + child_count - 1].
  uint32_t child_start;
  uint32_t child_count;
} AdNode;

typedef struct {
  // Breadth first, from the root.
  const AdNode *nodes;
  size_t count;
  // False when a limit on depth, nodes or time left something out.
  bool complete;
  AdOwner *owner;
} AdNodeTree;

// An element must pass every filter that is not null.
typedef struct {
  // An ARIA role.
  const char *role;
  // Part of the accessible name, in any case.
  const char *name;
  // Part of the visible text, in any case.
  const char *text;
  const char *css;
  // Which match to take, from 1. With 0, several matches are AD_RESULT_ERR_AMBIGUOUS_TARGET.
  uint32_t nth;
} AdFindQuery;

// An element, valid only with the adapter and on the thread that got it. Unlike a ref it outlasts any number
// of snapshots; like one, it is stale once the element's role, name or row changes.
typedef struct {
  void *ptr;
} AdNativeHandle;

// An element as a snapshot or a tree showed it.
typedef struct {
  const AdExactWindowInfo *window;
  // Null: the one visible element with exactly this role and name.
  const char *ref_id;
  // With a ref these may be null; otherwise they must be the ref's.
  const char *role;
  const char *name;
} AdExactRefEntry;

typedef struct {
  const char *role;
  const char *name;
  // Null where it has none.
  const char *value;
  const char *const *states;
  size_t state_count;
} AdElementState;

typedef struct {
  const char *label;
  // "succeeded", "skipped" (there was nothing to do) or "stopped" (the page never saw it).
  const char *outcome;
  // An AdStepMechanism.
  int32_t mechanism;
  bool has_mechanism;
  bool verified;
  bool has_verified;
} AdActionStep;

typedef struct {
  // An AdDeliveryDisposition.
  int32_t delivery;
  // An AdRetryDisposition.
  int32_t retry;
} AdDeliverySemantics;

typedef struct {
  const char *action;
  // The element afterwards. Null if it has gone or could not be read.
  const AdElementState *post_state;
  const AdActionStep *steps;
  size_t step_count;
  AdDeliverySemantics disposition;
  // A JSON array of the navigations, popups, dialogs, downloads and page errors that followed.
  const char *effects_json;
  AdOwner *owner;
} AdActionResult;

typedef struct {
  // An AdScreenshotKind.
  int32_t kind;
  // An AdImageFormat.
  int32_t format;
  // An id or part of a title. Null: the current window.
  const char *window;
  // For AD_SCREENSHOT_KIND_ELEMENT: a ref, or any other target.
  const char *element;
  // For AD_SCREENSHOT_KIND_SCREEN: a position in the list of ad_list_displays.
  uint32_t screen_index;
  // A wider picture is scaled down to this. 0: no limit.
  uint32_t max_width;
} AdScreenshotTarget;

typedef struct {
  // Stays the same while the display is connected.
  const char *id;
  AdRect bounds;
  bool is_primary;
  // Device pixels for each unit of `bounds`.
  double scale;
} AdDisplayInfo;

// Gets a level, from 1 (error) to 5 (trace), and a JSON object that lasts until it returns.
typedef void (*AdLogCallback)(int32_t level, const char *json);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The ABI version of the library that was loaded.
uint32_t ad_abi_version(void);

// Checks that the library matches the header: pass AD_ABI_VERSION_MAJOR. It starts nothing.
AdResult ad_init(uint32_t expected_major);

// Writes an envelope whose data is {version, commands, session_options}, without starting the browser.
// A command is {name, description, effect, positional, arguments, result}. `arguments`, `result` and
// `session_options` are JSON Schemas.
AdResult ad_describe(char **out);

// Frees a string that the library wrote to a `char **`.
void ad_free_string(char *string);

// Opens a fresh anonymous session. Returns null on failure. Free it with ad_adapter_destroy.
AdAdapter *ad_adapter_create(void);

// Opens or joins the session with this id: 1 to 64 of A-Z a-z 0-9 _ -. Null or "" is ad_adapter_create.
AdAdapter *ad_adapter_create_with_session(const char *session_id);

// Opens or joins a session with options such as {"session": "a", "viewport": {"width": 800, "height": 600}}.
// ad_describe lists them. Null means the defaults.
AdAdapter *ad_adapter_create_with_options(const char *options_json);

// Frees an adapter. Freeing a session's last adapter closes the session, and its calls in progress on other
// threads fail promptly. A second destroy does nothing. A process may exit without destroying its adapters.
void ad_adapter_destroy(AdAdapter *adapter);

// Runs any command that ad_describe lists, such as "click" with {"target": "Sign in"}, and writes an
// envelope. Null `args_json` means no arguments.
AdResult ad_call(const AdAdapter *adapter, const char *command, const char *args_json, char **out);

// ad_call with a cancel token, a working directory or a limit on local files. Null `caller` is ad_call.
AdResult ad_call_as(const AdAdapter *adapter,
                    const AdCaller *caller,
                    const char *command,
                    const char *args_json,
                    char **out);

// The library's sizeof(AdCaller).
size_t ad_caller_size(void);

// Loads a page in the current window and writes an envelope whose data is {url, title, status, window}.
// It takes what people type: "localhost:3000", a full URL or the path of an HTML file.
AdResult ad_open(const AdAdapter *adapter, const char *url, char **out);

// Makes a token for AdCaller. Free it with ad_cancel_token_free.
AdCancelToken *ad_cancel_token_create(void);

// Makes a token that Ctrl-C cancels, for a host whose SIGINT handler cannot end a call by itself. During a
// call that has this token, SIGINT runs the host's handler and then cancels the call. Later calls start
// afresh. Where SIGINT has no handler, nothing changes. Free it with ad_cancel_token_free.
AdCancelToken *ad_cancel_token_create_for_sigint(void);

// Makes the calls that were given this token, now or later, stop waiting and fail with
// AD_RESULT_ERR_CANCELLED. It takes a lock, so it is not for signal handlers.
AdResult ad_cancel_token_cancel(const AdCancelToken *token);

// Frees a token. A call that is using it goes on.
void ad_cancel_token_free(AdCancelToken *token);

// Writes an envelope whose data is {tools}, without starting the browser. A tool is
// {name, description, input_schema, read_only}. Together they reach every command.
AdResult ad_tools(char **out);

// Runs a model's call of a tool, and writes an envelope whose data is {text, image?, is_error}, to pass on to
// the model. `image` is {mime_type, base64}. A tool that fails gives AD_RESULT_OK with `is_error`. `caller` may
// be null. Without its `allowed_folders`, the model can use only files in the working directory.
AdResult ad_call_tool(const AdAdapter *adapter,
                      const AdCaller *caller,
                      const char *name,
                      const char *args_json,
                      char **out);

// Turns an envelope into the short text that the command line prints, and writes an envelope whose data is
// {text, suggestion?, file?}. `file` is {mime_type, base64}: a picture or PDF that the reply held.
AdResult ad_render(const char *envelope, char **out);

// Sets whom this adapter's calls ask before a page_exec command that needs approval; null is nobody, which
// denies. The callback runs on the thread of the call, for one request of the session at a time, oldest first.
// It may call any function. An answer after the call's timeout counts as none. A call keeps the callback that it
// began with, so `user_data` must last until those calls have returned.
AdResult ad_set_confirm_callback(const AdAdapter *adapter,
                                 AdConfirmCallback callback,
                                 void *user_data);

// Writes an envelope whose data is {confirmations}: the session's requests that wait for an answer, oldest first.
AdResult ad_list_confirmations(const AdAdapter *adapter,
                               char **out);

// Answers a request, from its callback or later, with {approve, dangerAutoOkMs?, files?}. For `dangerAutoOkMs`,
// an approval also covers the session's other "danger" requests. `files` are the paths for a "files" request.
// The first answer counts: a request that no longer waits is AD_RESULT_ERR_ACTION_FAILED.
AdResult ad_answer_confirmation(const AdAdapter *adapter,
                                uint64_t id,
                                const char *answer_json);

// Reads a window as a tree of {role, name, ref_id, ..., children} and writes an envelope that has it in
// data.tree. `window` is an id or part of a title; null is the current window. `surface` is an
// AdSnapshotSurface. `max_depth` counts emitted nodes; 0 is no limit. A tree that was cut short has
// data.complete false.
AdResult ad_snapshot(const AdAdapter *adapter,
                     const char *window,
                     int32_t surface,
                     uint8_t max_depth,
                     bool interactive_only,
                     bool compact,
                     char **out);

// Acts on the element that a snapshot showed as `ref_id` ("@s8f3k2p9:e5"), and writes an envelope whose data
// is the action's result. It waits up to 5,000 ms for the element to become actionable. An element that is
// no longer what was shown is AD_RESULT_ERR_STALE_REF. `policy` is an AdPolicyKind.
AdResult ad_execute_by_ref(const AdAdapter *adapter,
                           const char *ref_id,
                           const AdAction *action,
                           int32_t policy,
                           char **out);

// ad_execute_by_ref with a time limit. -1 is the default, and 0 is one attempt.
AdResult ad_execute_by_ref_timeout(const AdAdapter *adapter,
                                   const char *ref_id,
                                   const AdAction *action,
                                   int32_t policy,
                                   int64_t timeout_ms,
                                   char **out);

// The library's sizeof(AdAction).
size_t ad_action_size(void);

// Waits, and writes an envelope with what was found. Expiry is AD_RESULT_ERR_TIMEOUT, with what was last seen.
AdResult ad_wait(const AdAdapter *adapter,
                 const AdWaitArgs *args,
                 char **out);

// The library's sizeof(AdWaitArgs).
size_t ad_wait_args_size(void);

// Opens a URL in a new window, which becomes the current one. Free `out` with ad_release_exact_window_fields.
AdResult ad_launch_app_exact(const AdAdapter *adapter, const char *url, AdExactWindowInfo *out);

// Frees the strings of a window from ad_launch_app_exact, and zeroes it. The window stays open.
void ad_release_exact_window_fields(AdExactWindowInfo *window);

// The library's sizeof(AdExactWindowInfo).
size_t ad_exact_window_info_size(void);

// Lists the windows whose title or URL contains `filter`, in any case; null lists all. Free the list with
// ad_exact_window_list_free.
AdResult ad_list_windows_exact(const AdAdapter *adapter, const char *filter, AdExactWindowList **out);

size_t ad_exact_window_list_count(const AdExactWindowList *list);

// The item belongs to the list. Null past the end.
const AdExactWindowInfo *ad_exact_window_list_get(const AdExactWindowList *list, size_t index);

void ad_exact_window_list_free(AdExactWindowList *list);

// Lists what is open over a window's page. Free the list with ad_exact_surface_list_free.
AdResult ad_list_surfaces_exact(const AdAdapter *adapter,
                                const AdExactWindowInfo *window,
                                AdExactSurfaceList **out);

size_t ad_exact_surface_list_count(const AdExactSurfaceList *list);

// The item belongs to the list. Null past the end.
const AdExactSurfaceInfo *ad_exact_surface_list_get(const AdExactSurfaceList *list, size_t index);

// The kinds that could not be read, as a JSON array such as ["menu"] that belongs to the list, or null if all
// were. A script's dialog stops the page from answering, for example.
const char *ad_exact_surface_list_unclassified(const AdExactSurfaceList *list);

void ad_exact_surface_list_free(AdExactSurfaceList *list);

// Reads a window's tree. It hands out no refs, and the session keeps nothing of it. Free `out` with
// ad_free_tree.
AdResult ad_get_tree_exact(const AdAdapter *adapter,
                           const AdExactWindowInfo *window,
                           const AdTreeOptions *options,
                           AdNodeTree *out);

// Frees a tree's nodes and zeroes it.
void ad_free_tree(AdNodeTree *tree);

// The library's sizeof(AdTreeOptions).
size_t ad_tree_options_size(void);

// Finds one element of a window, without waiting for it. Free `out` with ad_free_handle.
AdResult ad_find_exact(const AdAdapter *adapter,
                       const AdExactWindowInfo *window,
                       const AdFindQuery *query,
                       AdNativeHandle *out);

// Gets a handle on an element that is still as it was shown. Free `out` with ad_free_handle.
AdResult ad_resolve_element_exact(const AdAdapter *adapter,
                                  const AdExactRefEntry *entry,
                                  AdNativeHandle *out);

// Frees a handle and zeroes `ptr`, so a second free does nothing. Call it on the handle's thread, with its
// adapter, which may have been destroyed by then.
AdResult ad_free_handle(const AdAdapter *adapter, AdNativeHandle *handle);

// The library's sizeof(AdNativeHandle).
size_t ad_native_handle_size(void);

// The library's sizeof(AdFindQuery).
size_t ad_find_query_size(void);

// The library's sizeof(AdExactRefEntry).
size_t ad_exact_ref_entry_size(void);

// Acts on an element without the checks that it is visible, still and uncovered. The policy is
// FOCUS_FALLBACK for PRESS_KEY, and otherwise HEADLESS. Free `out` with ad_free_action_result.
AdResult ad_execute_action(const AdAdapter *adapter,
                           const AdNativeHandle *handle,
                           const AdAction *action,
                           AdActionResult *out);

// ad_execute_action with an AdPolicyKind.
AdResult ad_execute_action_with_policy(const AdAdapter *adapter,
                                       const AdNativeHandle *handle,
                                       const AdAction *action,
                                       int32_t policy,
                                       AdActionResult *out);

// Resolves an entry, waits up to 5,000 ms for its element to become actionable, and acts on it. Free `out`
// with ad_free_action_result.
AdResult ad_execute_ref_action_exact_with_policy(const AdAdapter *adapter,
                                                 const AdExactRefEntry *entry,
                                                 const AdAction *action,
                                                 int32_t policy,
                                                 AdActionResult *out);

// Frees what a result points to, and zeroes it.
void ad_free_action_result(AdActionResult *result);

// Takes a picture. A zeroed `target` is the current window's viewport as PNG. Free the image with
// ad_image_buffer_free.
AdResult ad_screenshot(const AdAdapter *adapter, const AdScreenshotTarget *target, AdImageBuffer **out);

// The library's sizeof(AdScreenshotTarget).
size_t ad_screenshot_target_size(void);

// The bytes of the image file. They belong to the image.
const uint8_t *ad_image_buffer_data(const AdImageBuffer *image);

// In bytes.
size_t ad_image_buffer_size(const AdImageBuffer *image);

uint32_t ad_image_buffer_width(const AdImageBuffer *image);

uint32_t ad_image_buffer_height(const AdImageBuffer *image);

// An AdImageFormat, or -1 on failure.
int32_t ad_image_buffer_format(const AdImageBuffer *image);

void ad_image_buffer_free(AdImageBuffer *image);

// Lists the displays in the order of AdScreenshotTarget's `screen_index`. Without a desktop there is one, the
// library's own. Free the list with ad_display_list_free.
AdResult ad_list_displays(const AdAdapter *adapter, AdDisplayList **out);

size_t ad_display_list_count(const AdDisplayList *list);

// The item belongs to the list. Null past the end.
const AdDisplayInfo *ad_display_list_get(const AdDisplayList *list, size_t index);

void ad_display_list_free(AdDisplayList *list);

// The code of this thread's last failure, or AD_RESULT_OK if it has had none. A success does not clear it.
// The strings of the functions below belong to the library, and last until this thread's next failure.
AdResult ad_last_error_code(void);

// The cause. Null if this thread has had no failure.
const char *ad_last_error_message(void);

// The next step, or null.
const char *ad_last_error_suggestion(void);

// Details as JSON, or null. They may hold page text.
const char *ad_last_error_details(void);

// The whole error as an envelope has it, {code, message, suggestion, details, disposition}, or null.
const char *ad_last_error_json(void);

// Whether the failed action reached the page, and whether a retry is safe. It never changes the last error.
AdResult ad_last_error_delivery_semantics(AdDeliverySemantics *out);

// Sets the process's log callback; null removes it. It runs on the thread of the call that caused the event,
// as that call returns, so several threads may be in it at once. Once this returns, the earlier callback is
// not running and will not run again. A callback may call any function but this one; those calls are not
// logged. Values that could hold page or user text arrive as {"redacted": true}.
AdResult ad_set_log_callback(AdLogCallback callback);

// Keeps events above `max_level` from the log callback: 0 lets none through, and 5, the default, all.
AdResult ad_set_log_level(int32_t max_level);

// Writes a session's manifest, and an envelope whose data is {version, id, trace, started_ms}. With `trace`,
// every process records that session's commands from now on. Null or "" makes up an id.
AdResult ad_session_start(const char *session_id, bool trace, char **out);

// Adds `ended_ms` to a session's manifest, which stops its tracing, and writes an envelope with the manifest.
// The trace and the session's adapters stay. Without a manifest it is AD_RESULT_ERR_APP_NOT_FOUND.
AdResult ad_session_end(const char *session_id, char **out);

// Writes an envelope whose data is {folder, sessions, unreadable?}: every manifest, oldest first.
AdResult ad_session_list(char **out);

// Writes an envelope whose data is {session, events, total, skipped_lines, warnings?}: the latest `limit`
// events (-1: 500; 0: all) of every process whose name starts with `event_prefix` (null: any), oldest first.
AdResult ad_trace_show(const AdAdapter *adapter, int32_t limit, const char *event_prefix, char **out);

// Saves the latest `limit` events (-1 or 0: all) as one standalone HTML file at `path` (null: trace.html beside
// the manifest), and writes an envelope whose data is {path, commands, skipped_lines}.
AdResult ad_trace_export(const AdAdapter *adapter,
                         int32_t limit,
                         const char *path,
                         char **out);

// ad_trace_show by session id, with no adapter and so no browser.
AdResult ad_session_trace_show(const char *session_id, int32_t limit, const char *event_prefix, char **out);

// ad_trace_export by session id, with no adapter and so no browser.
AdResult ad_session_trace_export(const char *session_id, int32_t limit, const char *path, char **out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* AGENT_DOCK_H */
