import type { Repository } from "./repository.js";

/**
 * The last few answers about objects, which never change. A harness judges on every turn, and starting git
 * from a large process costs more than most of its answers.
 */
export class Recent<Answer> {
  readonly #answers = new Map<string, Answer>();

  constructor(private readonly most: number) {}

  /** Only an answer is shared, never a pending question, which its own caller might abort. */
  async get(
    { commonDir }: Repository,
    id: string,
    question: string,
    ask: () => Promise<Answer>,
  ): Promise<Answer> {
    // A name such as HEAD may move.
    if (!/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(id)) return ask();
    const key = `${commonDir}\0${id}\0${question}`;
    const answer = this.#answers.has(key) ? (this.#answers.get(key) as Answer) : await ask();
    this.#answers.delete(key);
    this.#answers.set(key, answer);
    for (const oldest of this.#answers.keys())
      if (this.#answers.size > this.most) this.#answers.delete(oldest);
    return answer;
  }
}
