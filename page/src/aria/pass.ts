// A pass is one synchronous reading of the page. Nothing can change during it, so answers may be kept.

/** The memories in use during the current pass; undefined outside one. */
let used: Map<unknown, unknown>[] | undefined;

export function inOnePass<T>(read: () => T): T {
  if (used) return read();
  used = [];
  try {
    return read();
  } finally {
    for (const answers of used) answers.clear();
    used = undefined;
  }
}

/** `compute`, answering from memory for the rest of the pass. Outside a pass it always computes. */
export function perPass<K, V>(compute: (key: K) => V): (key: K) => V {
  const answers = new Map<K, V>();
  return (key) => {
    if (!used) return compute(key);
    let answer = answers.get(key);
    if (answer === undefined && !answers.has(key)) {
      answer = compute(key);
      if (answers.size === 0) used.push(answers);
      answers.set(key, answer);
    }
    return answer as V;
  };
}
