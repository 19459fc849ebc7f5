export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function isoTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}
