/** Tells whether the engine takes the kernels' second build, whose multiply-adds are those of relaxed SIMD. */

const section = (id: number, ...bytes: number[]): number[] => [id, bytes.length, ...bytes];
const V128 = 0x7b;
const LOCAL_GET = 0x20;
const RELAXED_MADD = [0xfd, 0x85, 0x02];

export function hasFusedMultiplyAdd(): boolean {
  const body = [0, LOCAL_GET, 0, LOCAL_GET, 0, LOCAL_GET, 0, ...RELAXED_MADD, 0x0b];
  // (module (func (param v128) (result v128) (f32x4.relaxed_madd (local.get 0) (local.get 0) (local.get 0))))
  const module = [
    ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    ...section(1, 1, 0x60, 1, V128, 1, V128),
    ...section(3, 1, 0),
    ...section(10, 1, body.length, ...body),
  ];
  return WebAssembly.validate(Uint8Array.from(module));
}
