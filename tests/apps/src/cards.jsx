// Handlers with no cursor, role or attribute to show for them, in React's root and in a portal.
import { useState } from "react";
import { createPortal } from "react-dom";
import { createRoot } from "react-dom/client";

function Cards() {
  const [chosen, choose] = useState("nothing");
  return (
    <>
      {["Tea", "Milk"].map((name) => (
        // biome-ignore lint/a11y: the page is meant to have no role or key handler.
        <div key={name} onClick={() => choose(name)}>
          {name}
        </div>
      ))}
      {createPortal(`Chose ${chosen}`, portal)}
    </>
  );
}

const [root, portal] = [0, 1].map(() => document.body.appendChild(document.createElement("div")));
createRoot(root).render(<Cards />);
