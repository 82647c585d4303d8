import * as Dialog from "@radix-ui/react-dialog";
import * as Select from "@radix-ui/react-select";
import { createRoot } from "react-dom/client";

const FLOORS = Array.from({ length: 80 }, (_, at) => `Floor ${at + 1}`);
const PANEL = { background: "white", border: "1px solid" };
window.state = {};

function Choice({ label, options, position }) {
  return (
    <Select.Root onValueChange={(value) => Object.assign(window.state, { [label]: value })}>
      <Select.Trigger aria-label={label}>
        <Select.Value placeholder="Choose" />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content position={position} style={{ ...PANEL, maxHeight: 200 }}>
          <Select.ScrollUpButton>▲</Select.ScrollUpButton>
          <Select.Viewport>
            {options.map((option) => (
              <Select.Item key={option} value={option}>
                <Select.ItemText>{option}</Select.ItemText>
              </Select.Item>
            ))}
          </Select.Viewport>
          <Select.ScrollDownButton>▼</Select.ScrollDownButton>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  );
}

createRoot(document.getElementById("root")).render(
  <main style={{ margin: 100 }}>
    <Choice label="Fruit" options={["Apple", "Pear", "Plum"]} />
    <input aria-label="Search" />
    <Dialog.Root>
      <Dialog.Trigger>Edit</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay style={{ position: "fixed", inset: 0, background: "#0008" }} />
        <Dialog.Content style={{ ...PANEL, position: "fixed", inset: "30%" }}>
          <Dialog.Title>Address</Dialog.Title>
          <Dialog.Description>Where to deliver.</Dialog.Description>
          <input
            aria-label="Street"
            onChange={({ target }) => Object.assign(window.state, { Street: target.value })}
          />
          <Choice label="Floor" options={FLOORS} position="popper" />
          <Dialog.Close>Done</Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  </main>,
);
