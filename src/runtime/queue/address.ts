/** A Redis URL. No message repeats it, since even a malformed one may hold a password. */
import { InputError, messageOf } from "../../base/errors.js";

export interface Address {
  /** Without the user and the password. */
  name: string;
  options: { host: string; port: number; db: number; username: string; password: string; tls?: object };
  /** An error's message without the password, which a server may echo. The error itself holds the command: drop it. */
  explain(error: unknown): string;
}

const DEFAULT_PORT = 6379;

function malformed(): never {
  throw new InputError(
    "queue",
    "expected a URL such as redis://host:6379, with rediss for TLS; user:password@ may precede the host, " +
      "percent-encoded, and /database may follow the port",
  );
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return malformed();
  }
}

export function addressOf(given: unknown): Address {
  const url = typeof given === "string" && URL.canParse(given) ? new URL(given) : malformed();
  // A bare /, ? or # in a password would end the host early, and leave the rest of it in these parts.
  const rest = url.pathname + url.search + url.hash;
  if (!/^rediss?:$/.test(url.protocol) || !url.hostname || !/^(\/\d{0,9})?$/.test(rest)) malformed();
  const [username, password] = [url.username, url.password].map(decoded);
  const [host, port, db] = [
    url.hostname.replace(/^\[|\]$/g, ""),
    Number(url.port || DEFAULT_PORT),
    Number(rest.slice(1)),
  ];
  return {
    name: `${url.protocol}//${url.hostname}:${port}${db ? `/${db}` : ""}`,
    options: { host, port, db, username, password, ...(url.protocol === "rediss:" && { tls: {} }) },
    explain(error): string {
      // Node tries each address of a host, and gathers the failures under an empty message.
      const message = messageOf(error instanceof AggregateError ? error.errors[0] : error);
      return password ? message.replaceAll(password, "***") : message;
    },
  };
}
