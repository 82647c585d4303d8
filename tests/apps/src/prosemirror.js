import { baseKeymap } from "prosemirror-commands";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import "prosemirror-view/style/prosemirror.css";

const block = (type, text) => schema.node(type, null, schema.text(text));
const doc = schema.node("doc", null, [block("heading", "Old title"), block("paragraph", "old line")]);
const view = new EditorView(document.getElementById("root"), {
  state: EditorState.create({ doc, plugins: [keymap(baseKeymap)] }),
});
window.content = () => view.state.doc.textBetween(0, view.state.doc.content.size, "\n");
