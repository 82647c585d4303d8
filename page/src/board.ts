// The watch page. Whatever a session's page or its agent wrote is only ever set as text.

import { Card } from "./board/card";
import { Panel } from "./board/panel";
import { byId, counted, keepInStep, setText } from "./board/parts";
import { type Board, Refused, readBoard, setToken, takeTokenFromAddress, type Waiting } from "./board/server";

const RETRY_MS = 1000;
/** Longer than a double click. */
const SETTLE_MS = 600;

const panels = new Map<string, Panel>();
const cards = new Map<string, Card>();
const signIn = byId<HTMLFormElement>("sign-in");

let settling: number | undefined;

function showCards(waiting: Waiting[]): void {
  const list = byId("cards");
  const before = [...cards.keys()].join();
  keepInStep(
    list,
    cards,
    waiting,
    ({ holder, id }) => `${holder} ${id}`,
    (request) => new Card(request),
  );
  document.title = waiting.length > 0 ? `(${waiting.length}) agent-dock` : "agent-dock";
  if ([...cards.keys()].join() === before) return;
  // A click that was meant for what stood here before must not answer the card that took its place.
  list.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => list.classList.remove("settling"), SETTLE_MS);
}

function show({ sessions, silent }: Board): void {
  keepInStep(
    byId("panels"),
    panels,
    sessions,
    ({ holder, session }) => `${holder} ${session}`,
    (status) => new Panel(status),
  );
  showCards(
    sessions.flatMap(({ holder, session, waiting }) =>
      waiting.map((request) => ({ ...request, holder, session })),
    ),
  );
  const warnings = silent.map((holder) => `process ${holder} does not answer`);
  const asking = cards.size > 0 ? [`${cards.size} waiting for you`] : [];
  setText(byId("summary"), [counted(sessions.length, "session"), ...asking, ...warnings].join(" · "));
  byId("empty").hidden = sessions.length > 0;
}

function tokenGiven(): Promise<unknown> {
  show({ sessions: [], silent: [] });
  setText(byId("summary"), "The token is missing or wrong");
  byId("empty").hidden = true;
  signIn.hidden = false;
  return new Promise((resolve) => {
    window.onhashchange = resolve;
    signIn.onsubmit = (event) => {
      event.preventDefault();
      resolve(setToken(String(new FormData(signIn).get("token"))));
      signIn.reset();
    };
  });
}

async function follow(): Promise<never> {
  for (let paced = false; ; paced = true) {
    try {
      takeTokenFromAddress();
      show(await readBoard(paced));
      signIn.hidden = true;
      document.body.classList.remove("offline");
    } catch (error) {
      document.body.classList.add("offline");
      setText(byId("summary"), "No connection. Trying again…");
      const needsToken = error instanceof Refused && error.status === 401;
      await (needsToken ? tokenGiven() : new Promise((resolve) => setTimeout(resolve, RETRY_MS)));
    }
  }
}

follow();
