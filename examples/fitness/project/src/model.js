/** Stands where a language model would. It follows each line of the prompt that says where to send a word. */
export function ask(prompt, message) {
  for (const [, words, team] of prompt.matchAll(/Send (.*) to (\w+)/g)) {
    if (words.match(/(?<=")\w+(?=")/g).some((word) => message.includes(word))) return team;
  }
  return "support";
}
