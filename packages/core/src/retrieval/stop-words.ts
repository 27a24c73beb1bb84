function setOf(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}

/** English words that carry grammar and no subject, with what is left of contractions. */
export const STOP_WORDS = setOf(`a about above after again against all also am an and any are aren as at be because
been before being below between both but by can could couldn d did didn do does doesn doing don done down during each
either else ever for from further had hadn has hasn have haven having he her here hers herself him himself his how i if
in into is isn it its itself just ll m many me might more most much must my myself no nor not of off on once only onto
or other our ours out over own re s same shall she should shouldn so some such t than that the their theirs them
themselves then there these they this those through to too under until up upon us ve very was wasn we were weren what
when where whether which while who whom whose why will with would wouldn you your yours yourself`);

/** What people say to steer an agent, whatever the subject. A request with nothing else asks for nothing earlier. */
export const FILLER_WORDS = setOf(`actually agreed ahead alright already another anything awesome back carry continue
cool correct earlier everything excellent fine finish fully get give go going good got great hello hey hi hmm k keep
know let lets lgtm like look looks make maybe mentioned need needed needs new next nice nope now oh ok okay one perfect
please pls possibly probably proceed really remember remind resume retry right said say see seems something sorry sounds
still sure tell thank thanks thing things think thx told try use used wait want well work works y yeah yep yes yup`);
