// Talking to the server. Every address is under the page's own, which holds its token.

export const base = location.pathname.replace(/\/$/, "");
const PAUSES = [300, 1000, 2000, 4000, 8000];
const UNREACHED = "The table cannot be reached. Try again when you are back online: nothing will happen twice.";

export class Refused extends Error {}

async function post(path, options) {
  const response = await fetch(`${base}/${path}`, { method: "POST", ...options });
  if (response.ok) return response;
  // Only onepage refuses in JSON. Anything else is a proxy that cannot reach it.
  if (!response.headers.get("content-type")?.includes("json")) throw new Error(UNREACHED);
  throw new Refused((await response.json()).error);
}

export const messageOf = (error) => (error instanceof Refused ? error.message : UNREACHED);

export function newRequest() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export async function drawn(panel, fields, signal) {
  return (await post(`panel/${panel}`, { body: fields, signal })).text();
}

/** Posts an action until it is answered. Its `request` field lets the server see that a retry is one. */
export async function act(verb, fields) {
  for (const pause of [...PAUSES, null]) {
    try {
      return await (await post(`do/${verb}`, { body: fields, signal: AbortSignal.timeout(10_000) })).json();
    } catch (error) {
      if (error instanceof Refused || pause === null) throw error;
      await new Promise((resume) => setTimeout(resume, pause));
    }
  }
}

/** Sends a file. The answer is lines of JSON: any progress, and then the reply. */
export async function upload(what, file, fields, onProgress) {
  fields.set("filename", file.name);
  const response = await post(`import/${what}?${fields}`, { body: file });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (text + read.value).split("\n");
    text = lines.pop();
    if (lines.length) onProgress(JSON.parse(lines.at(-1)).progress);
  }
  const reply = JSON.parse(text);
  if (reply.error) throw new Refused(reply.error);
  return reply;
}
