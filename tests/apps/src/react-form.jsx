import { useState } from "react";
import { createRoot } from "react-dom/client";

const START = {
  name: "Ann",
  code: "",
  notes: "",
  born: "",
  volume: "10",
  size: "S",
  gift: false,
  pay: "Card",
};

function Form() {
  const [state, setState] = useState(START);
  window.state = state;
  const set = (name, value) => setState((before) => ({ ...before, [name]: value }));
  const bound = (name, tidy = (text) => text) => ({
    value: state[name],
    onChange: (event) => set(name, tidy(event.target.value)),
  });
  return (
    <form>
      <label>
        Name <input {...bound("name")} />
      </label>
      <label>
        Code <input {...bound("code", (text) => text.toUpperCase())} />
      </label>
      <label>
        Fixed <input value="always" onChange={() => {}} />
      </label>
      <label>
        Notes <textarea {...bound("notes")} />
      </label>
      <label>
        Born <input type="date" {...bound("born")} />
      </label>
      <label>
        Volume <input type="range" {...bound("volume")} />
      </label>
      <label>
        Size
        <select {...bound("size")}>
          <option>S</option>
          <option>L</option>
        </select>
      </label>
      <label>
        <input type="checkbox" checked={state.gift} onChange={() => set("gift", !state.gift)} /> Gift
      </label>
      <label>
        <input type="checkbox" checked={false} onChange={() => {}} /> Stuck
      </label>
      {["Card", "Cash"].map((way) => (
        <label key={way}>
          <input type="radio" checked={state.pay === way} onChange={() => set("pay", way)} /> {way}
        </label>
      ))}
    </form>
  );
}

createRoot(document.getElementById("root")).render(<Form />);
