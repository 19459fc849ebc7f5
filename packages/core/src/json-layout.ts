const LINE_WIDTH = 100;

/** JSON as a person would write it: a value stays on one line if it fits, and the outermost is always spread. */
export function formatJson(value: object): string {
  // The round trip drops `undefined` and calls `toJSON`, so that what is laid out is plain data.
  return spread(JSON.parse(JSON.stringify(value)), "");
}

function spread(value: unknown, indent: string): string {
  const members = membersOf(value);
  if (members.length === 0) return JSON.stringify(value);
  const inner = `${indent}  `;
  const lines = members.map(([label, member]) => {
    const line = `${inner}${label}${inline(member)}`;
    // One column is left for the comma.
    return line.length < LINE_WIDTH ? line : `${inner}${label}${spread(member, inner)}`;
  });
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  return `${open}\n${lines.join(",\n")}\n${indent}${close}`;
}

function inline(value: unknown): string {
  const members = membersOf(value).map(([label, member]) => label + inline(member));
  if (members.length === 0) return JSON.stringify(value);
  return Array.isArray(value) ? `[${members.join(", ")}]` : `{ ${members.join(", ")} }`;
}

/** Each member of an object or an array, after the text that introduces it. */
function membersOf(value: unknown): [label: string, member: unknown][] {
  if (typeof value !== "object" || value === null) return [];
  if (Array.isArray(value)) return value.map((member) => ["", member]);
  return Object.entries(value).map(([key, member]) => [`${JSON.stringify(key)}: `, member]);
}
