export const tools = new Map();

tools.set("shout", (text) => text.toUpperCase());
