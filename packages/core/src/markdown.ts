/** A run of backticks that nothing in `content` can close. */
export function fenceFor(content: string, least: number): string {
  return "`".repeat(
    (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least),
  );
}

/** One line as inline code, in which no Markdown applies. */
export function codeSpan(line: string): string {
  const fence = fenceFor(line, 1);
  return /^$|^[` ]|[` ]$/.test(line) ? `${fence} ${line} ${fence}` : fence + line + fence;
}
