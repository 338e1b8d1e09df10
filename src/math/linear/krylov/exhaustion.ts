/** When a Krylov space counts as exhausted. Every back end, `fit` and `solve` take their thresholds from here. */

const ROUNDOFF = { f32: 2 ** -24, f64: 2 ** -53 } as const;
export type Arithmetic = keyof typeof ROUNDOFF;

/** A new direction is rounding noise once the earlier ones leave less than this many roundoffs of its length. */
export const NOISE_ROUNDOFFS = 64;
/**
 * Rounding gives a kernel eigenvalues of up to this many roundoffs, of either sign. Going on would remove the error
 * along a positive one, and blow it up along a negative one.
 */
export const BLUR_ROUNDOFFS = 32;

/** The share of a length that is noise. */
export function noiseIn(arithmetic: Arithmetic): number {
  return NOISE_ROUNDOFFS * ROUNDOFF[arithmetic];
}

/** The share of an operator's size below which an eigenvalue may be a kernel's. */
export function blurIn(arithmetic: Arithmetic): number {
  return BLUR_ROUNDOFFS * ROUNDOFF[arithmetic];
}
