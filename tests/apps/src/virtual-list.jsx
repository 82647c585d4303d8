import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef } from "react";
import { createRoot } from "react-dom/client";

window.called = [];

function People() {
  const box = useRef();
  const list = useVirtualizer({ count: 5000, getScrollElement: () => box.current, estimateSize: () => 40 });
  return (
    <div id="box" ref={box} style={{ height: 400, overflow: "auto" }}>
      <div style={{ height: list.getTotalSize(), position: "relative" }}>
        {list.getVirtualItems().map(({ index, start }, slot) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: each node goes from one person to the next
          <div key={slot} style={{ position: "absolute", top: start }}>
            <span>Person {index}</span>
            <button type="button" onClick={() => window.called.push(index)}>
              Call
            </button>
          </div>
        ))}
      </div>
    </div>
  );
}

createRoot(document.getElementById("root")).render(<People />);
