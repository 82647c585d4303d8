import { basicSetup, EditorView } from "codemirror";

const view = new EditorView({
  // Far more lines than the editor draws.
  doc: "old line\n".repeat(2000),
  extensions: [basicSetup, EditorView.theme({ "&": { height: "300px" } })],
  parent: document.getElementById("root"),
});
window.content = () => view.state.doc.toString();
