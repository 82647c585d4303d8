// A pass is one synchronous reading of the page. Nothing can change during it, so answers may be kept.

let kept: Map<unknown, Map<unknown, unknown>> | undefined;

export function inOnePass<T>(read: () => T): T {
  if (kept) return read();
  kept = new Map();
  try {
    return read();
  } finally {
    kept = undefined;
  }
}

/** `compute`, answering from memory for the rest of the pass. Outside a pass it always computes. */
export function perPass<K, V>(compute: (key: K) => V): (key: K) => V {
  return (key) => {
    if (!kept) return compute(key);
    let answers = kept.get(compute) as Map<K, V> | undefined;
    if (!answers) {
      answers = new Map();
      kept.set(compute, answers);
    }
    let answer = answers.get(key);
    if (answer === undefined && !answers.has(key)) {
      answer = compute(key);
      answers.set(key, answer);
    }
    return answer as V;
  };
}
