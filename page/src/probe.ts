// The probe: runs in the page's own world of every frame, for what no other world can see.
// It holds nothing that reaches the host, only a port to the page agent that carries `ProbeReport`s.

import { forgetQuestions, hookQuestions, nextAnswer } from "./probe/answers";
import { defineProperty, getPrototypeOf, keepSourceTexts } from "./probe/builtins";
import { hearRejections, hookConsole } from "./probe/console";
import { hookDevices } from "./probe/devices";
import { answerQuestions } from "./probe/element";
import { hookHandlers } from "./probe/handlers";
import { hookInternals } from "./probe/internals";
import { hookRequests, setCapture } from "./probe/network";
import { connect, describe, send } from "./probe/port";
import type { Settings } from "./probe/protocol";
import { runOrder } from "./probe/script";
import { type Script, settle } from "./probe/settle";
import { hookSockets } from "./probe/sockets";
import { keepEffects, reportEffects } from "./probe/transfer";
import { offerViewTransitions } from "./probe/view-transitions";
import { beginAction, hookWork, pendingWork } from "./probe/work";

connect((order) => {
  if (order.type === "start") start();
  else if (order.type === "capture") setCapture(order);
  else if (order.type === "listen") hearRejections();
  else if (order.type === "act") beginAnother();
  else if (order.type === "work") send({ type: "work", ...pendingWork(nextAnswer()) });
  else if (order.type === "effects") reportEffects(order.changes);
  else void runOrder(order);
});

function beginAnother(): void {
  beginAction();
  forgetQuestions();
}

/** Once for each window, though `document.open()` runs this script again. */
function start(): void {
  keepSourceTexts();
  hookConsole();
  hookRequests();
  hookSockets();
  hookWork();
  hookQuestions();
  hookDevices();
  offerViewTransitions();
  answerQuestions();
  hookHandlers();
  hookInternals();
  keepEffects();
  hearRejections();
  // The host's scripts reach this by syntax alone, and no list of the page's globals shows it.
  const holder = getPrototypeOf(async function* () {}) as object;
  defineProperty(holder, "agentDockSettle", {
    value: (script: Script, settings: Settings) => settle(script, settings, describe),
  });
}
