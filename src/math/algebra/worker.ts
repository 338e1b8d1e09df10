/** The script of a thread that does one of the operations. */
import { OPERATIONS, type Operation } from "./operations.js";

declare const port: MessagePort;

port.onmessage = ({ data: [operation, rows] }: MessageEvent<[Operation, Float64Array[]]>): void =>
  port.postMessage(OPERATIONS[operation](rows));
