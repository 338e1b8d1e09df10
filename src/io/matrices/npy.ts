/** NumPy's .npy: a magic string, a version, a Python dictionary, and the raw numbers (see `numpy.lib.format`). */
import { InputError } from "../../base/errors.js";
import { formatCount, formatValue } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import type { DenseMatrix } from "../../base/matrix.js";
import type { Contents } from "../../base/reading.js";
import { faultOfShape } from "./size.js";

type Read = (view: DataView, at: number, littleEndian: boolean) => number;

const VERSION_AT = 6;
const LENGTH_AT = 8;
/** NumPy reads no longer header either. */
const LONGEST_HEADER = 10_000;

/** By NumPy's code: a letter for the kind, and the bytes of one number. */
const READERS: Record<string, Read> = {
  b1: (view, at) => Number(view.getUint8(at) !== 0),
  i1: (view, at) => view.getInt8(at),
  i2: (view, at, little) => view.getInt16(at, little),
  i4: (view, at, little) => view.getInt32(at, little),
  i8: (view, at, little) => Number(view.getBigInt64(at, little)),
  u1: (view, at) => view.getUint8(at),
  u2: (view, at, little) => view.getUint16(at, little),
  u4: (view, at, little) => view.getUint32(at, little),
  u8: (view, at, little) => Number(view.getBigUint64(at, little)),
  f2: (view, at, little) => halfOf(view.getUint16(at, little)),
  f4: (view, at, little) => view.getFloat32(at, little),
  f8: (view, at, little) => view.getFloat64(at, little),
};

/** A complex number is two floats. */
const PARTS: Record<string, string> = { c8: "f4", c16: "f8" };

const AS_FLOAT = "save array.astype(float) instead";
const REFUSALS: Record<string, string> = {
  c: "complex arrays are read only as eigenvalues, in complex64 or complex128; a matrix must be real",
  O: "object arrays are not supported; save an array of numbers, or a sparse matrix with scipy.sparse.save_npz",
  "[": "structured arrays are not supported; save a plain array of numbers",
  V: `raw bytes, which is how bfloat16 is saved, are not supported; ${AS_FLOAT}`,
  f: `long doubles are not supported; ${AS_FLOAT}`,
  U: `arrays of strings are not supported; ${AS_FLOAT}`,
  S: `arrays of strings are not supported; ${AS_FLOAT}`,
};

interface Header {
  read: Read;
  width: number;
  isComplex: boolean;
  littleEndian: boolean;
  fortranOrder: boolean;
  shape: number[];
  dataAt: number;
}

function halfOf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : ((1 + fraction) * (1 << exponent)) / 2 ** 15);
}

function readHeader(view: DataView, source: string, complex: boolean): Header {
  const refuse = (reason: string): InputError => new InputError(`${source}, header`, reason);
  const cut = refuse("the file ends here; it was cut short");
  if (view.byteLength < LENGTH_AT + 4) throw cut;
  const version = view.getUint8(VERSION_AT);
  if (version < 1 || version > 3) throw refuse(`version ${version} of .npy is not supported; expected 1, 2 or 3`);
  const textAt = LENGTH_AT + (version === 1 ? 2 : 4);
  const length = version === 1 ? view.getUint16(LENGTH_AT, true) : view.getUint32(LENGTH_AT, true);
  if (textAt + length > view.byteLength) throw cut;
  const text = new TextDecoder().decode(
    new Uint8Array(view.buffer, view.byteOffset + textAt, Math.min(length, LONGEST_HEADER)),
  );
  const compact = text.replace(/\s/g, "").replaceAll('"', "'");
  if (compact.includes("'descr':[")) throw refuse(REFUSALS["["]);
  const type = /'descr':'([<>|=]?)([^']+)'/.exec(compact);
  const order = /'fortran_order':(True|False)/.exec(compact);
  // Python 2 wrote an L after a long integer.
  const sides = /'shape':\(((?:\d+L?,)*(?:\d+L?)?)\)/.exec(compact);
  if (!type || !order || !sides)
    throw refuse(`expected descr, fortran_order and shape, got ${formatValue(text.trim())}`);
  const [, byteOrder, given] = type;
  const code = complex && Object.hasOwn(PARTS, given) ? PARTS[given] : given;
  if (!Object.hasOwn(READERS, code))
    throw refuse(REFUSALS[code[0]] ?? `the type ${formatValue(code)} is not supported; ${AS_FLOAT}`);
  const shape = (sides[1].match(/\d+/g) ?? []).map(Number);
  if (shape.length < 1 || shape.length > 3)
    throw refuse(`the array has ${shape.length} dimensions; expected a vector, a matrix or a stack of matrices`);
  const fault = faultOfShape(shape, "dense");
  if (fault) throw refuse(fault);
  if (shape.length === 3 && shape[0] > LIMITS.userMatrices)
    throw refuse(`${formatCount(shape[0])} matrices are past the limit of ${formatCount(LIMITS.userMatrices)}`);
  return {
    read: READERS[code],
    width: Number(given.slice(1)),
    isComplex: code !== given,
    littleEndian: byteOrder !== ">",
    fortranOrder: order[1] === "True",
    shape,
    dataAt: textAt + length,
  };
}

/** A vector is one column. The first of three dimensions counts matrices. */
export function parseNpy(bytes: Uint8Array, source: string, complex = false): Contents & { matrices: DenseMatrix[] } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const { read, width, isComplex, littleEndian, fortranOrder, shape, dataAt } = readHeader(view, source, complex);
  const [count, rows, cols = 1] = shape.length === 3 ? shape : [1, ...shape];
  const [needed, found] = [count * rows * cols * width, bytes.length - dataAt];
  if (found !== needed) {
    throw new InputError(
      source,
      `expected ${formatCount(needed)} bytes of numbers for the shape (${shape.join(", ")}), found ${formatCount(found)}; ` +
        (found < needed ? "the file was cut short" : "save one array to a file, with numpy.stack for several matrices"),
    );
  }
  const [matrixStep, rowStep, columnStep] = fortranOrder ? [1, count, count * rows] : [rows * cols, cols, 1];
  function valuesOf(m: number, start: number): Float64Array {
    const values = new Float64Array(rows * cols);
    for (let i = 0; i < rows; i++) {
      for (let j = 0; j < cols; j++) {
        const value = read(view, start + width * (m * matrixStep + i * rowStep + j * columnStep), littleEndian);
        if (!Number.isFinite(value)) {
          const index = shape.length === 1 ? [i] : [m, i, j].slice(-shape.length);
          throw new InputError(`${source}, entry [${index.join(", ")}]`, `${value} is not a finite number`);
        }
        values[i * cols + j] = value;
      }
    }
    return values;
  }
  return {
    matrices: Array.from({ length: count }, (_, m) => ({ kind: "dense", rows, cols, values: valuesOf(m, dataAt) })),
    ...(isComplex && { imaginary: valuesOf(0, dataAt + width / 2) }),
  };
}
