// Tries a download until it works, and says so meanwhile.

const RETRY_DELAY_MS = 3000;

type Listener = (message?: string) => void;

const failing = new Set<{ name: string }>();
let listener: Listener | undefined;
let said: string | undefined;

/** It speaks only of a change, so a notice that was dismissed stays away. */
function report(): void {
  const [first] = failing;
  const message = first && `${first.name} could not be downloaded. Passlab keeps trying; if that does not help, reload the page.`;
  if (listener && message !== said) listener((said = message));
}

export function watchFailures(changed: Listener): void {
  listener = changed;
  report();
}

/** `name` starts a sentence. It fails only once the result is no longer wanted. */
export async function keepTrying<T>(name: string, attempt: () => Promise<T>, isWanted = () => true): Promise<T> {
  const entry = { name };
  try {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        console.warn(error);
        if (isWanted()) failing.add(entry);
        report();
        await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY_MS));
        if (!isWanted()) throw error;
      }
    }
  } finally {
    failing.delete(entry);
    report();
  }
}
