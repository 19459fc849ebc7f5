import type { Console } from "#reachability";

/** This process's own streams, as the person's side of a recording. */
export function standardConsole(display: NodeJS.WriteStream): Console {
  const { stdin, stderr } = process;
  // A terminal that has been given no size reports zero.
  const size = { columns: display.columns || 80, rows: display.rows || 24 };
  return {
    size: stdin.isTTY ? size : undefined,
    open(onInput) {
      if (stdin.isTTY) {
        stdin.setRawMode(true);
        stderr.write("Recording. Leave the program, or press Ctrl+] to stop it.\n");
      }
      const end = (): void => onInput(undefined);
      stdin.setEncoding("utf8").on("data", onInput).on("end", end).on("error", end);
      return () => {
        if (stdin.isTTY) stdin.setRawMode(false);
        stdin.destroy();
      };
    },
    write: (stream, text) => (stream === "stdout" ? display : stderr).write(text),
  };
}
