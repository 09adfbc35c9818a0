/** One frame of a tone, at a share of full scale. */
export function tone(amplitude: number, hertz = 500): Uint8Array {
  const samples = Int16Array.from({ length: 320 }, (_, at) => {
    return amplitude * 32_767 * Math.sin((2 * Math.PI * hertz * at) / 16_000);
  });
  return new Uint8Array(samples.buffer);
}
