/** A worker thread, the same in Node and in browsers. Its script finds its end of the channel in `port`. */
export interface Thread {
  post(message: unknown, transfer: ArrayBuffer[]): void;
  /** Whether this thread keeps the process from exiting. */
  keepAlive(alive: boolean): void;
  terminate(): void;
}

export interface ThreadListener {
  message(data: unknown): void;
  failure(error: Error): void;
}
