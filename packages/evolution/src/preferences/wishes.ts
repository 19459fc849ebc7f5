// "Always run the tests" is a wish, and "Always the same error" a complaint. Only a command or a request is a wish.

/** An English command starts with a bare verb. Verbs for what happens to one (get, see, fail) are left out. */
const VERBS =
  `accept add address allow alphabetize annotate answer append apologize apply archive ask assume attach avoid
  back be begin bill bold book branch bring build bump buy call cancel cc change charge check choose cite clean clear clone
  close comment commit compare compile compress confirm contact convert copy count cover create debug declare default define
  delete deploy describe disable discuss display do document double-check download draft drop edit email enable encrypt
  end ensure escape estimate exclude execute expand explain export expose favor favour fetch filter finish fix flag follow
  force force-push format forward generate give go greet group guess handle hard-code hardcode hide highlight ignore import
  include indent inform insert install invent keep label leave let limit link lint list load lock log look make mark measure
  mention merge message mock modify move name note number offer omit open order output overwrite pay phrase pick pin place
  plan post prefer prefix prepend present preserve print produce prompt propose provide publish pull push put quote read
  rebase recommend record refactor refer release rely remember remind remove rename repeat replace reply report reset
  respect respond restart retry return reuse reveal review rewrite round run save say scan schedule search send set share
  ship show sign skip sort speak spell split squash start state stay stick stop store strip suggest sync tag take talk tell
  test think throw touch track translate treat trim trust try turn type update upgrade upload use validate wait warn work
  wrap write`.split(/\s+/);

const VERB = String.raw`(?:${VERBS.join("|")}|[a-z]{3,}(?:ize|ify)|[a-z]+(?:it|im|ar|al|or)ise)(?![\w'-])`;
/** Phrases that begin like a command, and report a mishap. */
const MISHAP = String.raw`(?:run(?:s|ning)? into|end up|go wrong|(?:build|compile|test|merge|type|lint|import|install|deploy) (?:error|fail|conflict|problem|issue|break)|\w+ (?:is|was|fails|breaks|crashes)\b)`;
const OPENING = String.raw`(?:(?:please|and|also|so|ok|okay|from now on|going forward|in (?:the )?future|by default|remember to|make sure (?:to|you)|be sure to|you (?:should|must)|I(?: want|'d like| would like) you to|for [^,]+,|when [^,]+,|if [^,]+,)[,:]? )*`;

interface Language {
  /** Its words for "always" and "never". */
  frequency: RegExp;
  wish: RegExp;
}

const ENGLISH_WISH = new RegExp(
  String.raw`^${OPENING}(?:(?:(?:always|never|don't|do not)(?: ever)? )?(?:(?!supply|reply|apply)[a-z]+ly )?(?!${MISHAP})${VERB}|I (?:always |would )*(?:prefer|want|like)\b)`,
  "i",
);

const LANGUAGES: Language[] = [
  {
    frequency: /\b(?:always|never|constantly|every (?:single )?time|(?:you|it) keeps?)\b/i,
    wish: ENGLISH_WISH,
  },
  {
    frequency: /总是|總是|老是|每次|一直|始终|永远|从来|从不/,
    // A word of request comes before the adverb or right after it. Without one, only a bare "always use X" counts.
    wish: /^(?:请(?!问)|麻烦|记得|务必|我希望|我?(?:总是|一直)?更?喜欢|你?(?:必须|应该|不要|别))|^(?:以后|今后)[,，]?(?:你?(?:请|要|都要|必须|不要|别)|每次)|^永远[,，]?请?都?(?:不要|别)|^(?:(?:以后|今后)[,，]?)?(?:总是|始终|永远)(?:用|使用|保持|先)[^,，]*[^,，了啊呢]$/,
  },
  {
    frequency: /いつも|常に|毎回|必ず|決して|絶対|一度も|全然/,
    // A clause with a subject or a reason tells what happens, whatever request follows it.
    wish: /^(?!.*(?:ので|のに|けど|(?<!これ)から|[すたる]が|エラーが)).*(?:[てで](?:ください|下さい|ほしい)|ないで|お願いします)$/,
  },
];

/** "In future, send a PDF" is a command, and "In future, cars will fly" is none. */
export function isEnglishCommand(sentence: string): boolean {
  return ENGLISH_WISH.test(sentence);
}

/** Whether a sentence says "always" or "never" of what happens, and not of what should. */
export function describesHabit(sentence: string): boolean {
  return LANGUAGES.some(({ frequency, wish }) => frequency.test(sentence) && !wish.test(sentence));
}
