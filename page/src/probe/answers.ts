// The answers that an action has made the page ask for, other than by a request: a socket's, a worker's or a store's.

import { hook, listenTo, now, quietly } from "./builtins";
import { isBackground } from "./work";

/** Nothing tells whether a socket or a worker is going to answer. */
const LONGEST_WAIT_MS = 700;
/** A page that asks on and on is running a loop. */
const MOST_QUESTIONS = 8;

/** In order. One that has had its answer has no source. */
let questions: { source: EventTarget | undefined; until: number }[] = [];

export function forgetQuestions(): void {
  questions = [];
}

/** Until when the next answer is awaited. */
export function nextAnswer(): number {
  for (let at = 0; at < questions.length; at++) {
    const question = questions[at];
    if (question?.source && question.until > now()) return question.until;
  }
  return Infinity;
}

export function awaitAnswer(source: EventTarget, type: string, failure = "error"): void {
  if (isBackground() || questions.length === MOST_QUESTIONS) return;
  listenTo(source, type, onAnswer);
  listenTo(source, failure, onAnswer);
  questions[questions.length] = { source, until: now() + LONGEST_WAIT_MS };
}

function onAnswer(this: EventTarget): void {
  for (let at = 0; at < questions.length; at++) {
    const question = questions[at];
    if (question?.source === this) question.source = undefined;
  }
}

export function hookQuestions(): void {
  const answeredBy = (type: string) => (native: () => unknown, source: unknown) => {
    quietly(() => awaitAnswer(source as EventTarget, type));
    return native();
  };
  hook(Worker.prototype, "postMessage", answeredBy("message"));
  for (const name of ["readAsArrayBuffer", "readAsDataURL", "readAsText"] as const)
    hook(FileReader.prototype, name, answeredBy("loadend"));
  hook(IDBDatabase.prototype, "transaction", (native) => {
    const transaction = native() as IDBTransaction;
    awaitAnswer(transaction, "complete", "abort");
    return transaction;
  });
}
