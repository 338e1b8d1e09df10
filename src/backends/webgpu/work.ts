/** What a dispatch is charged, in multiply-adds. */

/** GPUs, from integrated ones to the largest cards, do 10 to 30 multiply-adds in the time that they read a byte. */
const BYTE_WORK = 16;

/** The charge for bytes of storage that a kernel reads or writes. On a stored matrix it far outweighs the arithmetic. */
export function trafficWork(bytes: number): number {
  return BYTE_WORK * bytes;
}
