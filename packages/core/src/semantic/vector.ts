/** Of length 1, or all zeros for a text that its model can say nothing about. */
export type Vector = Float32Array;

export function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] as number);
  return sum;
}

export function isBlank(vector: Vector): boolean {
  return vector.every((value) => value === 0);
}

/** Scales `values` in place. */
export function unit(values: Float32Array): Vector {
  const length = Math.sqrt(dot(values, values));
  if (!Number.isFinite(length)) throw new Error("The model gave a vector that is not all numbers.");
  if (length > 0)
    for (let index = 0; index < values.length; index++) values[index] = (values[index] as number) / length;
  return values;
}
