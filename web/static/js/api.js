// Requests to the table. Whatever goes wrong is thrown as an error whose message a player can read.

const PATIENCE_MS = 8000;

export class Trouble extends Error {
  /** `status` is 0 if the table never answered. */
  constructor(message, status, answer) {
    super(message);
    this.status = status;
    this.answer = answer;
  }
}

export const get = (path, options) => request("GET", path, undefined, options);
export const post = (path, body = {}, options) => request("POST", path, body, options);

/** Sends a file or a form as it is, and anything else as JSON. Gives the answer's JSON, or null if it has none. */
export async function request(method, path, body, { patience } = {}) {
  const upload = body instanceof Blob || body instanceof FormData;
  const json = !upload && body !== undefined;
  let response, text;
  try {
    response = await fetch(path, {
      method,
      body: json ? JSON.stringify(body) : body,
      headers: json ? { "Content-Type": "application/json" } : {},
      signal: upload && !patience ? null : AbortSignal.timeout(patience ?? PATIENCE_MS),
    });
    text = await response.text();
  } catch {
    throw new Trouble("The table did not answer. Check the Wi-Fi.", 0);
  }
  const answer = text && response.headers.get("Content-Type") === "application/json" ? JSON.parse(text) : null;
  if (response.status === 401) location.reload(); // the code has changed: this shows the join page
  if (!response.ok)
    throw new Trouble(answer?.error ?? `The table said: ${response.statusText}.`, response.status, answer);
  return answer;
}
