/** NumPy's .npz, a zip archive of .npy files: one array, or the parts of a sparse matrix as SciPy's `save_npz` names them. */
import { unzipSync } from "fflate";
import { InputError, messageOf } from "../../base/errors.js";
import { formatCount, formatList, formatValue } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import type { DenseMatrix, SparseMatrix } from "../../base/matrix.js";
import type { Contents } from "../../base/reading.js";
import { compress } from "./compress.js";
import { parseNpy } from "./npy.js";
import { faultOfShape } from "./size.js";

type Arrays = Record<string, Uint8Array>;

export function parseNpz(bytes: Uint8Array, source: string, complex: boolean): Contents {
  const arrays = unzip(bytes, source);
  const names = Object.keys(arrays);
  if (names.includes("format.npy")) return { matrices: [sparseOf(arrays, source)] };
  if (names.length === 1) return parseNpy(arrays[names[0]], `${source}, ${names[0]}`, complex);
  const listed = formatList(names.slice(0, 5).map((name) => formatValue(name.slice(0, -".npy".length))));
  throw new InputError(
    source,
    `holds ${formatCount(names.length)} arrays, such as ${listed}; save one with numpy.save or scipy.sparse.save_npz`,
  );
}

function unzip(bytes: Uint8Array, source: string): Arrays {
  let total = 0;
  // The library inflates into a buffer of the stated size, so a size that is understated costs no memory.
  function filter({ name, originalSize, size }: { name: string; originalSize: number; size: number }): boolean {
    if (!name.endsWith(".npy"))
      throw new InputError(source, "is a zip archive, such as .xlsx, but not an .npz; unpack it, or save it as CSV");
    total += Math.max(originalSize, size);
    if (total <= LIMITS.tableBytes) return true;
    throw new InputError(source, `is larger than the limit of ${LIMITS.tableBytes / 2 ** 20} MiB once unpacked`);
  }
  try {
    return unzipSync(bytes, { filter });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(source, `is an .npz or other zip archive that is damaged: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

function sparseOf(arrays: Arrays, source: string): SparseMatrix {
  const damaged = (reason: string): InputError => new InputError(source, `is a damaged sparse matrix: ${reason}`);
  function part(name: string): DenseMatrix {
    if (!arrays[`${name}.npy`]) throw damaged(`it has no ${name}`);
    return parseNpy(arrays[`${name}.npy`], `${source}, ${name}.npy`).matrices[0];
  }
  // Its three letters end the file, in one byte each or in four.
  const format = String.fromCharCode(...arrays["format.npy"].subarray(-12).filter(Boolean)).slice(-3);
  const shape = [...part("shape").values];
  if (!["csr", "csc", "coo", "dia"].includes(format) || shape.length !== 2) {
    const found = `a sparse array in the form ${formatValue(format)} with ${shape.length} dimensions`;
    throw new InputError(
      source,
      `is ${found}; save a matrix as csr, csc, coo or dia, as with save_npz(file, A.tocsr())`,
    );
  }
  const fault = shape.every(isIndex) ? faultOfShape(shape, "sparse") : `the size ${shape.join(" × ")} is not one`;
  if (fault) throw new InputError(source, fault);
  const [rows, cols] = shape;
  const data = part("data");
  let { values } = data;

  /** The row or column of each entry, from where each of them starts. */
  function expanded(side: number): Float64Array {
    const starts = part("indptr").values;
    const rises = starts.every((start, i) => isIndex(start) && (i === 0 ? start === 0 : start >= starts[i - 1]));
    if (!rises || starts.length !== side + 1 || starts[side] !== values.length)
      throw damaged(
        `indptr must rise from 0 to the ${formatCount(values.length)} entries in ${formatCount(side)} steps`,
      );
    const indices = new Float64Array(values.length);
    for (let i = 0; i < side; i++) indices.fill(i, starts[i], starts[i + 1]);
    return indices;
  }
  let places: Float64Array[];
  if (format === "csr") places = [expanded(rows), part("indices").values];
  else if (format === "csc") places = [part("indices").values, expanded(cols)];
  else if (format === "coo") places = [part("row").values, part("col").values];
  else {
    // A row of data for each diagonal, by column, and padded where it leaves the matrix.
    const offsets = part("offsets").values;
    if (offsets.length !== data.rows) throw damaged("it has not one offset for each diagonal");
    const j = values.map((_, k) => k % data.cols);
    const i = j.map((column, k) => column - offsets[Math.floor(k / data.cols)]);
    [values, ...places] = [values, i, j].map((list) => list.filter((_, k) => i[k] >= 0 && i[k] < rows && j[k] < cols));
  }
  if (
    !places.every((list, axis) => list.length === values.length && list.every((at) => isIndex(at) && at < shape[axis]))
  )
    throw damaged(`its indices do not place each entry within ${formatCount(rows)} × ${formatCount(cols)}`);
  const matrix = compress(
    rows,
    cols,
    { rowOf: new Uint32Array(places[0]), columnOf: new Uint32Array(places[1]), values },
    0,
  );
  if (!matrix.values.every(Number.isFinite))
    throw damaged("the sum of the entries in one place is not a finite number");
  return matrix;
}

function isIndex(value: number): boolean {
  return Number.isInteger(value) && value >= 0;
}
