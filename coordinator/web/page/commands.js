// Commands for the reader to copy. They name this coordinator, so that they run as they stand.

import { html } from "./dom.js";

// For a POSIX shell. Names come from workers, and may hold anything.
const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

// `access` is the answer of /api/access. Returns a function that makes a hint, such as
// hint("Go on with", "resume", "3"). There are no hints in a search, which no command can reach.
export function hintsFor(access) {
  return (lead, ...words) => {
    if (!access.port) return null;
    const host = access.host || location.hostname;
    const role = words[0] === "worker" ? "worker" : "operator";
    const line = ["bydiv", ...words, "--coordinator", `${host}:${access.port}`];
    if (access.credentials_folder) line.push("--credentials", `${access.credentials_folder}/${role}.credentials`);
    if (access.insecure) line.push("--insecure");
    return html("span", { class: "note hint" }, `${lead} `, html("code", {}, line.map(quoted).join(" ")));
  };
}
