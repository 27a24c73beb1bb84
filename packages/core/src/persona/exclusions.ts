/**
 * What never counts, whatever the reflecting model calls it. The phrases are English; in another language the model's
 * own label, and the checks that need no language, still apply.
 */

/** At the start of a sentence or a clause. */
const CLAUSE = String.raw`(?:^|[,:;–—]\s*|\s-\s)(?:(?:and|but|so|now|just|ok|okay)\s+)*`;
const ORDERS =
  "always|never|don't|do not|be|become|act|behave|stop|start|keep|use|try|talk|speak|answer|reply|respond|write|make|give|tell|ask|run|add|fix|show|remember|call|let's";

const EXCLUDED = [
  // A request to behave in some way.
  new RegExp(String.raw`${CLAUSE}(?:${ORDERS})\b`, "i"),
  /\b(?:please|from now on|going forward|in (?:the )?future|you (?:should|must|need to|have to|ought to)|i(?: want| need|'d like| would like) you to)\b/i,
  // A hypothesis, a fiction, a dream, or somebody else's words.
  /\b(?:if you|what if|suppose|imagine|hypothetically|pretend|role-?play|in character|dream(?:t|ed)|(?:my|a) dream)\b/i,
  /\b(?:he|she|they|someone|somebody|my \w+) (?:said|says|wrote|writes)\b/i,
  /[?？؟]\s*$/,
];

const PRAISE =
  /\b(?:thanks?|you|very|so|much|really|great|good|nice|perfect|awesome|excellent|amazing|brilliant|cool|well|done|job|work(?:s|ed)?|now|ok(?:ay)?|yes|yep|sure|agreed?|lgtm|looks|love|like|the|best|that|this|it|is|was|are|re|s|i|a|and|all|tests?|pass(?:es|ed)?|did|go|on|ahead|continue)\b/gi;

/** The sentences of a user's own prose that may count. */
export function admissibleSentences(prose: string): string[] {
  return prose
    .split(/(?<=[.!?؟])\s+|(?<=[。！？])|\n+/)
    .map((sentence) => sentence.trim())
    .filter(isAdmissible);
}

function isAdmissible(sentence: string): boolean {
  const plain = sentence.replaceAll("’", "'");
  const isQuotation = /^["“「].*["”」]\W*$/.test(plain);
  return !isQuotation && /\p{L}/u.test(plain.replace(PRAISE, "")) && !EXCLUDED.some((rule) => rule.test(plain));
}
