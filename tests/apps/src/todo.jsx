import { useRef, useState } from "react";
import { createRoot } from "react-dom/client";

function Todos() {
  const [draft, setDraft] = useState("");
  const [items, setItems] = useState([]);
  const nextId = useRef(1);
  // Tests compare this, the app's own state, with what the page shows.
  window.todos = items.map(({ text, done }) => ({ text, done }));

  function add(event) {
    event.preventDefault();
    if (!draft.trim()) return;
    setItems([...items, { id: nextId.current++, text: draft.trim(), done: false }]);
    setDraft("");
  }
  const toggle = (id) =>
    setItems(items.map((item) => (item.id === id ? { ...item, done: !item.done } : item)));
  const remove = (id) => setItems(items.filter((item) => item.id !== id));

  return (
    <main>
      <h1>To do</h1>
      <form onSubmit={add}>
        <label htmlFor="new-item">New item</label>
        <input id="new-item" value={draft} onChange={(event) => setDraft(event.target.value)} />
        <button type="submit">Add</button>
      </form>
      <ul>
        {items.map(({ id, text, done }) => (
          <li key={id}>
            <label>
              <input type="checkbox" checked={done} onChange={() => toggle(id)} />
              {text}
            </label>
            <button type="button" onClick={() => remove(id)}>
              Delete
            </button>
          </li>
        ))}
      </ul>
      <p role="status">
        {items.filter((item) => !item.done).length} of {items.length} left
      </p>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<Todos />);
